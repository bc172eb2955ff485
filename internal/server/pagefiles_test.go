package server

import (
	"archive/zip"
	"fmt"
	"image/png"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/salient/salient/text"
)

func testCaptionsComeBack(b tab, _ *running) {
	const cyrillic = "1\n00:00:01,000 --> 00:00:02,500\nKeep on learning \xec\xe8\xf0\n"
	b.drop("old.srt", cyrillic, "talk.srt", captionFile)
	b.wantIn(b.downloaded("talk.marked.srt"), "00:00:02,500\r\nKeep on <b>learning</b>\r\n")
	b.reads(".error span", "old.srt is not in UTF-8. Which encoding was it saved in?")
	b.choose(".error select", "windows-1251")
	b.wantIn(b.downloaded("old.marked.srt"), "<b>learning</b> \xec\xe8\xf0")

	b.click("#short-form summary")
	b.choose("#preset", "bold")
	b.click("#karaoke")
	b.drop("talk.srt", captionFile)
	b.wantIn(b.downloaded("talk.marked.ass"), "PlayResY: 1920", "LEARNING")
	b.reads("#emphasis-files .notice", "Saved as talk.marked.ass. ")
}

func testDeckAndWordFile(b tab, _ *running) {
	const sentence = "We grew zinc oxide carefully"
	deck, report := deckFile(b.t, sentence), wordFile(b.t, sentence)
	b.click("#short-form summary")
	b.choose("#preset", "bold") // is for captions alone
	b.drop("talk.pptx", deck, "report.docx", report)
	b.wantIn(unzipped(b.t, b.downloaded("talk.marked.pptx"), "ppt/slides/slide1.xml"),
		`b="1"/><a:t>oxide carefully<`) // the fake stresses two words of a slide
	b.wantIn(unzipped(b.t, b.downloaded("report.marked.docx"), "word/document.xml"), "<w:b/>", ">carefully<")
	b.reads("#emphasis-files :is(.notice, pre)", "Saved as talk.marked.pptx. ", "Saved as report.marked.docx. ")

	b.open(text.Keywords)
	b.drop("talk.pptx", deck, "report.docx", report)
	b.reads("#keywords-pager [role=status], #keyword-list .link", "talk.pptx, text 1 of 2", "zinc oxide")
}

func testFilesOfRecords(b tab, _ *running) {
	b.drop("slogans.txt", "Never stop learning\nDream bigger\n",
		"quotes.csv", "text,author\nWell done is better,Benjamin Franklin\n")
	b.reads("#emphasis-pager span, "+stressed, "slogans.txt, text 1 of 3", "learning")
	b.click("#emphasis-pager button:last-child")
	b.reads(stressed, "bigger")
	b.click("#emphasis-pager button:last-child")
	b.reads("#emphasis-pager span, "+stressed, "quotes.csv, text 3 of 3", "better")
	b.click(`[data-save="svg"]`)
	b.wantIn(b.downloaded("card.svg"), "Benjamin Franklin")

	b.open(text.Keywords)
	b.drop("notes.csv", "year,first,second\n2024,ALD is slow,zinc oxide lasts\n2025,ALD is dear,gas sensing pays\n")
	b.sees("true", `$(".error input") !== null && !/--|option/.test($("#keywords-files").textContent)`)
	b.choose(".error input", "second")
	b.reads("#keyword-list .link", "zinc oxide")
	b.click("#keywords-pager button:last-child")
	b.reads("#keyword-list .link", "gas sensing")
}

func testExportAll(b tab, _ *running) {
	b.drop("a.txt", "Never stop learning\n", "b.csv", "text,author\nDream bigger,Anonymous\n")
	b.reads("#emphasis-pager span, "+stressed, "a.txt, text 1 of 2", "learning")
	b.click("#words .word")
	b.reads(stressed, "Never", "learning")
	b.click(`#emphasis-all [data-save-all="json"]`)
	const stressedWords = `JSON.parse(%s).map((r) => r.words.filter((w) => w.emphasized).map((w) => w.text)).join("|")`
	b.sees("Never,learning|bigger", stressedWords, b.downloaded("emphasis-all.json"))
	b.click(`#sizes [value="wide"]`)
	b.click(`#emphasis-all [data-save-all="png"]`)
	cards := b.downloaded("emphasis-all.zip")
	archive, err := zip.NewReader(strings.NewReader(cards), int64(len(cards)))
	check(b.t, err)
	card, err := png.DecodeConfig(strings.NewReader(unzipped(b.t, cards, archive.File[0].Name)))
	if err != nil || len(archive.File) != 2 || card.Width != 1920 {
		b.t.Errorf("%d cards, the first %d pixels wide: %v", len(archive.File), card.Width, err)
	}

	const papers = "id,title,abstract\np1,On gas sensing,ALD is slow\np2,Films,zinc oxide suits gas sensing\n"
	b.open(text.Keywords)
	b.drop("papers.csv", papers)
	b.reads("#keyword-list .link", "ALD", "gas sensing")
	b.typeIn("#keyword-add-text", "slow"+kb.Enter)
	b.click("#keywords-pager button:last-child")
	b.enter("#keyword-top", "1")
	b.click(`#keywords-all [data-save-all="json"]`)
	const keywords = `JSON.parse(%s).map((r) => [r.id, r.meta.title, r.keywords.map((k) => k.text)]).join("|")`
	b.sees("p1,On gas sensing,slow,ALD,gas sensing|p2,Films,zinc oxide", keywords, b.downloaded("keywords-all.json"))

	b.open(text.Keyphrases)
	b.drop("papers.csv", papers)
	b.reads(marks, "ALD")
	b.enter("#threshold", "0.6")
	b.click(`#keyphrases-all [data-save-all="csv"]`)
	table := b.downloaded("keyphrases-all.csv")
	b.wantIn(table, "p1,ALD,Process", "p2,zinc oxide,Material")
	if strings.Contains(table, "gas sensing,Task") {
		b.t.Errorf("a phrase below the threshold is in %s", table)
	}
}

// pdfFile has a title, and a line on each page.
func pdfFile(title string, lines ...string) string {
	var kids, objects []string
	for i, line := range lines {
		page, content := 10+2*i, "BT /F 12 Tf 72 400 Td ("+line+") Tj ET"
		if i == 0 {
			content = "BT /F 20 Tf 72 450 Td (" + title + ") Tj ET " + content
		}
		kids = append(kids, fmt.Sprint(page, " 0 R"))
		objects = append(objects,
			fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]"+
				"/Contents %d 0 R/Resources 3 0 R>> endobj", page, page+1),
			fmt.Sprintf("%d 0 obj <</Length %d>> stream\n%s\nendstream endobj", page+1, len(content), content))
	}
	return strings.Join([]string{
		"%PDF-1.4",
		"1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj",
		fmt.Sprintf("2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj", strings.Join(kids, " "), len(lines)),
		"3 0 obj <</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>> endobj",
		strings.Join(objects, "\n"),
		"trailer <</Root 1 0 R>>\n%%EOF",
	}, "\n")
}

func testPDF(b tab, _ *running) {
	const title = "Thin films that smell hydrogen"
	b.drop("paper.pdf",
		pdfFile(title, "We found that zinc oxide is stable in air.", "It suits gas sensing on bare silicon."))
	b.reads(marks, "zinc oxide", "gas sensing")
	b.typeIn("#add-text", "bare silicon"+kb.Enter)
	b.reads(marks, "zinc oxide", "gas sensing", "bare silicon")
	b.enter("#keyphrases-text", "So: "+b.eval(`$("#keyphrases-text").value`))
	b.sees("true", `$("#passage").textContent.startsWith("So:")`)

	b.reload()
	b.reads(marks, "zinc oxide", "gas sensing", "bare silicon")
	b.click(`#keyphrases-exports [data-save="json"]`)
	b.click("#corrections-save")
	for _, name := range []string{"keyphrases.json", "keyphrases-corrections.jsonl"} {
		const summary = `(r) => [r.id.replace(".pdf", ""), r.meta.title, r.phrases.map((p) => p.page)].join("|")`
		b.sees("paper|"+title+"|1,2,2", `[JSON.parse(%s)].flat().map(`+summary+`)`, b.downloaded(name))
	}

	b.drop("torn.pdf", "%PDF-1.4\nno more")
	b.sees("true", `$("#keyphrases-files .error")?.textContent.startsWith("torn.pdf")`)
}
