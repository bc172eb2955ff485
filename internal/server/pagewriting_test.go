package server

import (
	"encoding/base64"

	"github.com/chromedp/chromedp/kb"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/salient/salient/text"
)

func testScriptsWithoutSpaces(b tab, _ *running) {
	b.open(text.Keyphrases)
	b.enter("#keyphrases-text", "我们用CVD在硅片上生长氧化锌，硅片很薄，不用PECVD。")
	b.reads(marks, "氧化锌")
	b.sees("zh", `$("#passage").lang`)
	for _, words := range []string{"硅片", "CVD"} {
		b.enter("#add-text", words)
		b.typeIn("#add-text", kb.Enter)
	}
	b.reads(marks, "CVD", "硅片", "氧化锌", "硅片")

	// A selection is not widened to a dictionary's word.
	b.eval(`((node) => getSelection().setBaseAndExtent(node, 1, node, 3))($("#passage").firstChild)`)
	b.reads("#editor b", "们用")

	b.enter("#keyphrases-text", "酸化亜鉛を直接成長させた。")
	b.sees("ja", `$("#passage").lang`)
}

func testOwnFont(b tab, _ *running) {
	const notice = `$("#card-notice").textContent`
	b.drop("lines.txt", "Dream big\nDream 大\n")
	b.reads("#emphasis-pager span", "lines.txt, text 1 of 2")
	b.click("#emphasis-pager button:last-child")
	b.sees("true", `/^The font lacks '大'.* Choose a font/.test(`+notice+`)`)

	b.drop("latin.txt", "Dream big\nStart small\n")
	b.reads("#emphasis-pager span", "latin.txt, text 1 of 2")
	b.sees("true", `!$("#card").hidden && !$("#card-actions").disabled`)
	b.click(`[data-save="svg"]`)
	usual := b.downloaded("card.svg")

	b.eval(`((files) => {
		files.items.add(new File([Uint8Array.from(atob(%s), (c) => c.charCodeAt(0))], "Go.ttf"));
		Object.assign($("#font"), {files: files.files}).dispatchEvent(new Event("input"));
	})(new DataTransfer())`, base64.StdEncoding.EncodeToString(goregular.TTF))
	b.click(`[data-save="svg"]`)
	if own := b.downloaded("card.svg"); own == usual || own[:4] != usual[:4] {
		b.t.Errorf("the font is not used in %.200s", own)
	}
	b.click(`#emphasis-all [data-save-all="png"]`)
	b.wantIn(b.downloaded("emphasis-all.zip"), ".png")
}

func testRightToLeft(b tab, _ *running) {
	const fromLeft = `$$(".letters").toSorted((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x)
		.map((e) => e.textContent).join("|")`
	b.enter("#emphasis-text", "New York היא עיר גדולה")
	b.sees("גדולה|עיר|היא|New|York", fromLeft)
	b.click("#words .word")
	b.press(kb.ArrowLeft)
	b.sees("York", `document.activeElement.lastChild.textContent`)
	b.enter("#emphasis-text", "We always say בוקר טוב")
	b.sees("We|always|say|טוב|בוקר", fromLeft)

	b.open(text.Keyphrases)
	b.enter("#keyphrases-text", "ALD מגדל תחמוצת אבץ.")
	b.reads(marks, "ALD", "תחמוצת אבץ")
	b.sees("rtl,rtl", `$$("#keyphrases-text, #passage").map((e) => getComputedStyle(e).direction)`)
}
