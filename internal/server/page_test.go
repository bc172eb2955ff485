package server

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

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
	abstract = "👩🏽\u200d🔬 <img src=x> Our zinc oxide films grown by atomic layer deposition (ALD) " +
		"on bare silicon: zinc oxide suits gas sensing."
)

func TestPage(t *testing.T) {
	b := openBrowser(t)
	b.run("emphasis", Config{}, testEmphasisTab)
	b.run("keyphrases", Config{}, testKeyphrasesTab)
	b.run("keywords", Config{}, testKeywordsTab)
	b.run("token and errors", Config{Token: "sesame"}, testTokenAndErrors)
	b.run("another token", Config{Token: "sesame"}, testAnotherToken)
	b.run("no stale result", Config{}, testNoStaleResult)
	b.run("table", Config{}, testTableStaysUnderThePointer)
	b.run("fresh text", Config{}, testFreshTextStartsFresh)
	b.run("card", Config{}, testCardLooks)
	b.run("options", Config{Models: []Model{{"other", &fake{}}}}, testModelStyleAndLabels)

	b.run("threshold", Config{}, testThresholdIsOnlyAView)
	b.run("kept slogans", Config{}, testKeptSlogans)
	b.run("rewording", Config{}, testRewordingCarriesCorrections)
	b.run("mentions and relations", Config{}, testMentionsAndRelations)

	b.run("captions", Config{}, testCaptionsComeBack)
	b.run("deck and Word file", Config{}, testDeckAndWordFile)
	b.run("records", Config{}, testFilesOfRecords)
	b.run("export all", Config{}, testExportAll)
	b.run("PDF", Config{}, testPDF)

	b.run("no spaces", Config{}, testScriptsWithoutSpaces)
	b.run("own font", Config{}, testOwnFont)
	b.run("right to left", Config{}, testRightToLeft)
	d := newDownload(t)
	both := Config{Models: englishOnly(t), LazyModels: d.offer("multilingual")}
	b.run("multilingual", both, d.testOneClickToMultilingual)
	b.run("English only", Config{Models: englishOnly(t)}, testNoModelForOtherLanguages)
}

// labels reads a downloaded line as `salient train` does.
func labels(b tab, job text.Job, line string) text.Document {
	rec := jsonl.Unmarshal([]byte(line), format.ReadOptions{Marks: jobs.Of(job).Marks, Labels: true})
	check(b.t, rec.Err)
	return rec.Document
}

// open goes to a job's tab, and waits for its first result.
func (b tab) open(job text.Job) {
	b.t.Helper()
	b.click("#" + string(job) + "-tab")
	b.sees("false", `$(%s).hidden`, "#"+job)
}

// kept downloads a job's corrections, which must be one text.
func (b tab) kept(job text.Job) text.Document {
	b.t.Helper()
	b.reads("#corrections-count", "1 corrected text")
	b.click("#corrections-save")
	return labels(b, job, b.downloaded(string(job)+"-corrections.jsonl"))
}

// shows waits until the passage has these phrases, each given as its text and its type.
func (b tab) shows(want ...string) {
	b.t.Helper()
	b.sees(strings.Join(want, "|"),
		`$$("#passage [role=button]").map((m) => m.ariaLabel.replace(/, (.*), score.*/, " $1")).join("|")`)
}

// phrase is the selector of the first mention of a phrase.
func phrase(words string) string { return `#passage [aria-label^="` + words + `,"]` }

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
	b.press(kb.ArrowLeft + " ")
	b.reads(stressed, "Cafe\u0301", "opens")
	b.sees("true", `$("#card").alt.endsWith(%s) && $("#card").naturalWidth > 0`, "Cafe\u0301, opens")
	b.click(`#sizes [value="wide"]`)
	b.sees("true", `$("#card").naturalWidth > $("#card").naturalHeight`)
	b.click(`[data-save="png"]`)
	b.wantIn(b.downloaded("card.png"), "\x89PNG")
	b.click(`[data-copy="ssml"]`)
	b.sees("true", `$("#snippet").textContent.includes(%s) && $("#toast").textContent.startsWith("SSML")`,
		"opens</emphasis> tonight")

	b.enter("#emphasis-text", "🚀🚀 🎉 Cafe\u0301 <i> opens tonight")
	b.reads(".overridden .letters", "opens", "tonight")
	// The notice names no flag and no code point.
	b.sees("true", `/^The font lacks [^-+]*🚀[^-+]*$/u.test($("#card-notice").textContent)`)

	b.reload()
	b.reads(stressed, "Cafe\u0301", "opens")
	b.reads("#corrections-count", "1 corrected text")
	b.click("#corrections-save")
	var got string
	for _, w := range labels(b, text.Emphasis, b.downloaded("emphasis-corrections.jsonl")).Words {
		got += fmt.Sprint(w.Text, "=", w.Score, " ")
	}
	b.wantIn(got, "Cafe\u0301=1 ", "opens=1 tonight=0")

	b.click("#corrections-keep") // which now forgets it
	b.reads(stressed, "tonight")
	b.reads("#corrections-count", "Your corrections")
	// A click that is taken back teaches nothing.
	for _, want := range []string{"1 corrected text", "Your corrections"} {
		b.click(lastWord)
		b.reads("#corrections-count", want)
	}
}

func testKeyphrasesTab(b tab, _ *running) {
	b.open(text.Keyphrases)
	b.enter("#keyphrases-text", abstract)
	b.reads("#passage", abstract)
	b.reads(marks, "zinc oxide films", "zinc oxide", "atomic layer deposition", "ALD", "zinc oxide", "gas sensing")
	b.reads("#relations .link", "atomic layer deposition is the same as ALD")
	b.sees("3", `new Set($$(%s).map((m) => getComputedStyle(m).borderBottomStyle)).size`, marks)

	b.enter("#threshold", "0.2") // a phrase that runs out of another
	b.reads(`#passage [data-phrase="2"]`, "films", " grown")
	b.enter("#threshold", "0.65")
	b.reads(terms, "zinc oxide", "atomic layer deposition")
	for _, index := range []string{"0", "3"} {
		b.click("#terms tr:first-child")
		b.sees(index, `$("#passage .current").dataset.phrase`)
	}

	b.click(`#passage [data-phrase="0"]`)
	b.click("#editor .tick input") // this mention alone
	b.click("#editor .remove")
	b.reads(marks, "atomic layer deposition", "ALD", "zinc oxide")
	b.press(kb.End + " " + kb.Tab + kb.Tab + kb.Enter) // retypes the last phrase
	b.sees("zinc oxide, Task, score 1.00", `document.activeElement.ariaLabel`)

	b.eval(`((node) => getSelection().setBaseAndExtent(node, node.data.indexOf("are"), node, node.data.indexOf("con")))
		($('[data-phrase="2"]').previousSibling)`)
	b.reads("#editor b", "bare silicon")
	b.click("#editor button")
	b.reads(marks, "atomic layer deposition", "ALD", "bare silicon", "zinc oxide")
	b.typeIn("#add-text", "FILMS"+kb.Enter)
	b.reads(marks, "films", "atomic layer deposition", "ALD", "bare silicon", "zinc oxide")

	b.click(`#keyphrases-exports [data-save="csv"]`)
	b.wantIn(b.downloaded("keyphrases.csv"), "bare silicon,Material")
	b.click("#corrections-save")
	doc := labels(b, text.Keyphrases, b.downloaded("keyphrases-corrections.jsonl"))
	b.wantIn(fmt.Sprint(doc.Phrases, doc.Relations),
		"films Material 1", "ALD Process 1", "bare silicon Material 1", "zinc oxide Task 1", "[{Synonym-of 2 3 1}]")
	b.click("#relations .quiet")
	b.reads("#relations .link")

	b.click("#keyphrases-examples button:last-child")
	b.reads(marks)
	b.enter("#keyphrases-text", abstract) // comes back with what the threshold hid
	b.reads(marks,
		"zinc oxide films", "films", "atomic layer deposition", "ALD", "bare silicon", "zinc oxide", "gas sensing")
	b.reads("#relations .link")
	b.click("#corrections-keep")
	b.reads("#relations .link", "atomic layer deposition is the same as ALD")
	b.reads("#corrections-count", "Your corrections")

	b.resize(320, 640)
	for _, id := range []string{"keyphrases", "keywords", "emphasis"} {
		b.click("#" + id + "-tab")
		b.sees("true", `$(%s).checkVisibility() && document.documentElement.scrollWidth <= innerWidth`, "#"+id)
	}
}

func testKeywordsTab(b tab, _ *running) {
	const keywords = "#keyword-list .link"
	b.open(text.Keywords)
	b.reads("#keyword-count", "5 keywords")
	b.enter("#keywords-title", "On gas sensing")
	b.enter("#keywords-text", "🎉 Our zinc oxide was grown by ALD on silicen.")
	b.reads(keywords, "zinc oxide", "ALD", "gas sensing")
	b.reads("#keyword-passage mark", "zinc oxide", "ALD")

	b.click("#keyword-list li:nth-child(2) .quiet")
	b.typeIn("#keyword-add-text", "silicen"+kb.Enter)
	b.reads(keywords, "silicen", "zinc oxide", "gas sensing")
	b.enter("#keywords-text", "🎉 Our zinc oxide was grown by ALD on silicon.")
	b.reads(keywords, "silicon", "zinc oxide", "gas sensing")
	b.enter("#keyword-top", "1")
	b.reads(keywords, "silicon", "zinc oxide")

	b.reload()
	b.reads(keywords, "silicon", "zinc oxide")
	b.click(`#keywords-exports [data-save="csv"]`)
	b.wantIn(b.downloaded("keywords.csv"), "silicon", "On gas sensing")
	doc := b.kept(text.Keywords)
	b.wantIn(fmt.Sprint(doc.Keywords), "silicon", "zinc oxide")
	b.sees("On gas sensing", `JSON.parse(localStorage["salient-keywords"])[0][1].meta.title`)
}

func testTokenAndErrors(b tab, s *running) {
	b.typeIn("#token", "wrong"+kb.Enter)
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

func testAnotherToken(b tab, s *running) {
	b.typeIn("#token", "sesame"+kb.Enter)
	b.reads(stressed, "remarkable")

	_ = s.stop()
	config := Config{Token: "changed", Limits: Limits{Grace: time.Millisecond}}
	startOn(b.t, config, func(spare net.Listener) net.Listener {
		check(b.t, spare.Close())
		listener, err := net.Listen("tcp", strings.TrimPrefix(s.url, "http://"))
		check(b.t, err)
		return listener
	})
	b.enter("#emphasis-text", "Anybody there?")
	b.reads("#sign-in label, .error", "This server asks for its token")
	b.typeIn("#token", "changed"+kb.Enter)
	b.reads(stressed, "Anybody")
}

func testNoStaleResult(b tab, s *running) {
	const offered = `$$("[data-save]:enabled, #corrections-keep:enabled").filter((e) => e.checkVisibility()).length`
	for _, job := range []string{"keyphrases", "keywords", "emphasis"} {
		b.click("#" + job + "-tab")
		b.sees("3", `!$(%s).hidden && `+offered, "#"+job)
		b.enter("#"+job+"-text", "hold the zinc oxide")
		<-s.model.held
		if got := b.eval(offered); got != "0" {
			b.t.Errorf("%s: %s buttons work while the answer is slow", job, got)
		}
		b.enter("#"+job+"-text", "refuse this")
		b.reads(".error", "The model will not read this")
		b.sees("0", offered)
		b.reads(".word, #card, .passage mark, #terms tr, #keyword-list li")
	}

	b.enter("#emphasis-text", "Dream big")
	b.sees("true", `$("#card").checkVisibility()`)
	b.enter("#emphasis-text", strings.Repeat("far too long ", 160))
	b.sees("true", `$("#card").hidden && $('[data-save="svg"]').matches(":disabled")`)
	b.click(`[data-copy="markdown"]`)
	b.sees("true", `$("#snippet").textContent.includes("too") && $("#card-notice.error").checkVisibility()`)
}

func testTableStaysUnderThePointer(b tab, _ *running) {
	b.resize(1280, 800)
	b.open(text.Keyphrases)
	filler := strings.Repeat("\nAnd so on.", 30)
	b.enter("#keyphrases-text", "ALD and gas sensing."+filler+" zinc oxide"+filler+" zinc oxide")
	b.reads(marks, "ALD", "gas sensing", "zinc oxide", "zinc oxide")

	b.reads("#terms tr:first-child .link", "zinc oxide")
	x, y := b.middleOf("#terms tr:first-child .link")
	for _, index := range []string{"2", "3"} {
		check(b.t, b.driver.clickAt(x, y))
		b.sees(index+" 0", `$("#passage .current")?.dataset.phrase + " " + scrollY`)
		b.sees("true", `$("#passage .current").getBoundingClientRect().bottom < innerHeight ||
			$("#toast").textContent.includes("on. zinc oxide")`)
	}
}

func testFreshTextStartsFresh(b tab, _ *running) {
	b.enter("#emphasis-text", "We doubled our profit")
	b.reads(stressed, "doubled")
	b.enter("#top", "2")
	b.reads(stressed, "doubled", "profit")
	b.click("#words .word")
	b.reads(stressed, "We", "doubled", "profit")
	b.enter("#emphasis-text", "We love strong coffee beans")
	b.reads(stressed, "strong")
	b.sees("We doubled our profit", `$$("#kept .link").map((e) => e.textContent)`)
}

func testCardLooks(b tab, _ *running) {
	b.enter("#emphasis-text", "Well done is better than well said")
	b.reads(stressed, "better")
	b.click(`#themes [value="paper"]`)
	b.click(`#sizes [value="wide"]`)
	b.click("#card-more summary")
	b.enter("#author", "Benjamin Franklin")
	b.enter("#background", "#fedcba")
	b.enter("#color", "#123456")

	b.reload()
	b.reads(stressed, "better")
	b.sees("wide,paper", `$$(".segments :checked").map((e) => e.value)`)
	b.click(`[data-save="svg"]`)
	b.wantIn(b.downloaded("card.svg"), `width="1920"`, "#fedcba", "#123456", "Benjamin Franklin")

	b.enter("#emphasis-text", "Dream big")
	b.sees("", `$("#author").value`)
}

func testModelStyleAndLabels(b tab, s *running) {
	b.reads(stressed, "remarkable")
	b.sees("fake,other", `$$("#emphasis-model:not([hidden]) option").map((e) => e.value)`)
	b.choose("#emphasis-model", "other")
	b.choose("#style", "slide")
	b.reads(stressed, "remarkable", "places")
	b.reads("#corrections-command",
		"salient train emphasis --data emphasis-corrections.jsonl --style slide --holdout 0 -o mine.safetensors")
	s.get("/metrics").want(http.StatusOK, `job="emphasis",model="other"`)

	b.open(text.Keyphrases)
	b.reads("#legend mark", "Material", "Process", "Task")
	b.enter("#keyphrases-text", "We like ALD.")
	b.choose("#labels", "disease, method, ")
	b.reads("#legend mark", "disease", "method")
	b.shows("ALD method")
}
