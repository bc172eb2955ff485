package server

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

const (
	stressed = `.word[aria-pressed="true"] .letters`
	lastWord = "#words > :last-child .word"
	marks    = "#passage mark"
	terms    = "#terms .link"
	abstract = "👩🏽\u200d🔬 <img src=x> Our zinc oxide films grown by atomic layer deposition (ALD) on bare silicon: zinc oxide suits gas sensing."
)

func TestPage(t *testing.T) {
	b := chromium(t)
	b.run("emphasis", Config{}, testEmphasisTab)
	b.run("keyphrases", Config{}, testKeyphrasesTab)
	b.run("files", Config{}, testFiles)
	b.run("token and errors", Config{Token: "sesame"}, testTokenAndErrors)
	if faults := b.faults.String(); faults != "" {
		t.Errorf("the console shows:\n%s", faults)
	}
}

// labels reads a downloaded line as `salient train` does.
func labels(b tab, job text.Job, line string) text.Document {
	rec := jsonl.Unmarshal([]byte(line), format.ReadOptions{Marks: jobs.Of(job).Marks, Labels: true})
	check(b.t, rec.Err)
	return rec.Document
}

func testEmphasisTab(b tab, _ *running) {
	b.reads(stressed, "remarkable")
	b.click("#emphasis-examples button:last-child")
	b.reads(stressed, "arrives")

	b.enter("#emphasis-text", "🎉 Cafe\u0301 <i> opens tonight")
	b.reads(stressed, "tonight")
	b.sees("🎉 Cafe\u0301 <i> opens tonight", `$("#words").textContent.replace(/\d\.\d\d/g, "")`)
	b.reads(lastWord+" .meter", "0.44")
	b.enter("#top", "2")
	b.reads(stressed, "Cafe\u0301", "tonight")

	b.click(lastWord)
	b.reads(stressed, "Cafe\u0301")
	b.do(chromedp.KeyEvent(kb.ArrowLeft + " "))
	b.reads(stressed, "Cafe\u0301", "opens")
	b.sees("true", `$("#card").alt.endsWith(%s) && $("#card").naturalWidth > 0`, "Cafe\u0301, opens")
	b.click(`#sizes [value="wide"]`)
	b.sees("true", `$("#card").naturalWidth > $("#card").naturalHeight`)
	b.click(`[data-save="png"]`)
	b.wantIn(b.downloaded("card.png"), "\x89PNG")
	b.click(`[data-copy="ssml"]`)
	b.sees("true", `$("#snippet").textContent.includes(%s) && $("#toast").textContent.startsWith("SSML")`, "opens</emphasis> tonight")

	b.enter("#emphasis-text", "🚀🚀 🎉 Cafe\u0301 <i> opens tonight")
	b.reads(".overridden .letters", "opens", "tonight")
	b.sees("true", `/^The font lacks [^-+]*🚀[^-+]*$/u.test($("#card-notice").textContent)`) // names no flag and no code point

	b.do(chromedp.Reload())
	b.reads("#corrections-count", "1 corrected text")
	b.click("#corrections-save")
	var got string
	for _, w := range labels(b, text.Emphasis, b.downloaded("emphasis-corrections.jsonl")).Words {
		got += fmt.Sprint(w.Text, "=", w.Score, " ")
	}
	b.wantIn(got, "Cafe\u0301=1 ", "opens=1 tonight=0")

	b.enter("#emphasis-text", "🎉 Cafe\u0301 <i> opens tonight") // a corrected text comes back as it was left
	b.reads(stressed, "Cafe\u0301", "opens")
	b.click("#emphasis-reset")
	b.reads(stressed, "tonight")
	b.reads("#corrections-count", "Your corrections")
	for _, want := range []string{"1 corrected text", "Your corrections"} { // a click that is taken back teaches nothing
		b.click(lastWord)
		b.reads("#corrections-count", want)
	}
}

func testKeyphrasesTab(b tab, _ *running) {
	b.click("#keyphrases-tab")
	b.enter("#keyphrases-text", abstract)
	b.reads("#passage", abstract)
	b.reads(marks, "zinc oxide films", "zinc oxide", "atomic layer deposition", "ALD", "zinc oxide", "gas sensing")
	b.reads("#relations .link", "atomic layer deposition is the same as ALD")
	b.sees("3", `new Set($$(%s).map((m) => getComputedStyle(m).borderBottomStyle)).size`, marks)

	b.enter("#threshold", "0.2") // a phrase that runs out of another
	b.reads(`#passage [data-phrase="2"]`, "films", " grown")
	b.enter("#threshold", "0.65")
	b.reads(terms, "zinc oxide", "atomic layer deposition")
	for _, phrase := range []string{"0", "3"} {
		b.click("#terms tr:first-child")
		b.sees(phrase, `$("#passage .current").dataset.phrase`)
	}

	b.click(`#passage [data-phrase="0"]`)
	b.click("#editor .remove")
	b.reads(marks, "atomic layer deposition", "ALD", "zinc oxide")
	b.do(chromedp.KeyEvent(kb.End + " " + kb.Tab + kb.Tab + kb.Enter)) // retypes the last phrase
	b.sees("zinc oxide, Task, score 1.00", `document.activeElement.ariaLabel`)

	b.eval(`((node) => getSelection().setBaseAndExtent(node, node.data.indexOf("are"), node, node.data.indexOf("con")))($('[data-phrase="2"]').previousSibling)`)
	b.reads("#editor b", "bare silicon")
	b.click("#editor button")
	b.reads(marks, "atomic layer deposition", "ALD", "bare silicon", "zinc oxide")
	b.do(chromedp.SendKeys(chromedp.CSS("#add-text"), "FILMS"+kb.Enter))
	b.reads(marks, "films", "atomic layer deposition", "ALD", "bare silicon", "zinc oxide")

	b.click(`#exports [data-save="csv"]`)
	b.wantIn(b.downloaded("keyphrases.csv"), "bare silicon,Material")
	b.click("#corrections-save")
	doc := labels(b, text.Keyphrases, b.downloaded("keyphrases-corrections.jsonl"))
	b.wantIn(fmt.Sprint(doc.Phrases, doc.Relations), "films Material 1", "ALD Process 1", "bare silicon Material 1", "zinc oxide Task 1", "[{Synonym-of 1 2 1}]")
	b.click("#relations .quiet")
	b.reads("#relations .link")

	b.click("#keyphrases-examples button:last-child")
	b.reads(marks)
	b.enter("#keyphrases-text", abstract) // comes back as it was left, though the threshold is the model's again
	b.reads(marks, "films", "atomic layer deposition", "ALD", "bare silicon", "zinc oxide")
	b.reads("#relations .link")
	b.click("#keyphrases-reset")
	b.reads("#relations .link", "atomic layer deposition is the same as ALD")
	b.reads("#corrections-count", "Your corrections")

	b.do(chromedp.EmulateViewport(320, 640))
	for _, id := range []string{"keyphrases", "emphasis"} {
		b.click("#" + id + "-tab")
		b.sees("true", `$(%s).checkVisibility() && document.documentElement.scrollWidth <= innerWidth`, "#"+id)
	}
	b.do(chromedp.EmulateReset())
}

func testFiles(b tab, _ *running) {
	b.reads(stressed, "remarkable")
	b.drop("talk.srt", "", captionFile)
	b.wantIn(b.downloaded("talk.marked.srt"), "00:00:02,500\r\nKeep on <b>learning</b>\r\n")

	const cyrillic = "1\n00:00:01,000 --> 00:00:02,500\nKeep on learning \xec\xe8\xf0\n"
	b.eval(`((dataTransfer) => {
		dataTransfer.items.add(new File([Uint8Array.from(atob(%s), (c) => c.charCodeAt(0))], "old.srt"));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, base64.StdEncoding.EncodeToString([]byte(cyrillic)))
	b.reads("#caption-notice.error span", "old.srt is not in UTF-8. Which encoding was it saved in?")
	b.eval(`Object.assign($("#caption-notice select"), {value: "windows-1251"}).dispatchEvent(new Event("change"))`)
	b.wantIn(b.downloaded("old.marked.srt"), "<b>learning</b> \xec\xe8\xf0")

	b.drop("notes.txt", "", "No times here")
	b.wantIn(b.downloaded("notes.marked.json"), `"text":"times"`)

	const line = "BT /F 12 Tf 72 700 Td (We found that zinc oxide suits gas sensing in air.) Tj ET"
	b.drop("paper.pdf", "application/pdf", strings.Join([]string{
		"%PDF-1.4",
		"1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj",
		"2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj",
		"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj",
		fmt.Sprintf("4 0 obj <</Length %d>> stream\n%s\nendstream endobj", len(line), line),
		"trailer <</Root 1 0 R>>\n%%EOF",
	}, "\n"))
	b.reads(marks, "zinc oxide", "gas sensing")
	b.enter("#threshold", "0.8")
	b.reads(marks, "zinc oxide")
	b.click(`#exports [data-save="json"]`)
	b.wantIn(b.downloaded("keyphrases.json"), `"text":"zinc oxide"`, `"page":1`)

	b.drop("torn.pdf", "application/pdf", "%PDF-1.4\nno more")
	b.sees("true", `$("#paper-notice.error")?.textContent.startsWith("torn.pdf")`)
}

func testTokenAndErrors(b tab, s *running) {
	b.do(chromedp.SendKeys(chromedp.CSS("#token"), "wrong"+kb.Enter))
	b.reads(".error", "That is not this server's token.")
	b.enter("#token", "sesame")
	b.click("#sign-in button")
	b.reads(stressed, "remarkable")

	b.enter("#emphasis-text", "refuse this")
	b.reads(".error", "The model will not read this")
	b.enter("#emphasis-text", "")
	b.reads(".error, .word, #card")
	_ = s.stop()
	b.enter("#emphasis-text", "Anybody there?")
	b.reads(".error > *", "The server does not answer. Is salient serve still running?", "Try again")
}
