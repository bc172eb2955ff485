package server

import (
	"github.com/chromedp/chromedp/kb"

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
