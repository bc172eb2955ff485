package server

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/salient/salient/text"
)

const (
	asProcess = "#editor .row > button:nth-child(2)"
	asTask    = "#editor .row > button:nth-child(3)"
)

func testThresholdIsOnlyAView(b tab, _ *running) {
	b.open(text.Keyphrases)
	b.enter("#keyphrases-text", "Our zinc oxide films grown by ALD suit gas sensing.")
	b.shows("zinc oxide films Material", "zinc oxide Material", "ALD Process", "gas sensing Task")
	b.click(phrase("gas sensing"))
	b.click(asProcess)
	b.shows("zinc oxide films Material", "zinc oxide Material", "ALD Process", "gas sensing Process")

	b.enter("#threshold", "0.8")
	b.shows("zinc oxide Material", "gas sensing Process")
	b.reads("#kept-hint", "The threshold hides 2 kept phrases.")
	b.click(phrase("zinc oxide"))
	b.click(asTask)
	b.shows("zinc oxide Task", "gas sensing Process")
	b.enter("#threshold", "0.2")
	b.reads(marks+".faint", "films", " grown")

	want := []string{"zinc oxide films Material", "zinc oxide Task", "ALD Process", "gas sensing Process"}
	b.click("#keyphrases-reset")
	b.reads("#threshold-value", "0.50")
	b.shows(want...)
	b.reload()
	b.shows(want...)
	if doc := b.kept(text.Keyphrases); len(doc.Phrases) != len(want) {
		b.t.Errorf("the kept phrases are %v", doc.Phrases)
	}
}

func (b tab) wantKeptStress(want string) {
	b.t.Helper()
	var got []string
	for _, w := range b.kept(text.Emphasis).Words {
		if w.Score == 1 {
			got = append(got, w.Text)
		}
	}
	if strings.Join(got, " ") != want {
		b.t.Errorf("the kept text stresses %q, want %q", got, want)
	}
}

func testKeptSlogans(b tab, _ *running) {
	const slogan = "We doubled our profit this year"
	b.enter("#emphasis-text", slogan)
	b.reads(stressed, "doubled")
	b.click("#corrections-keep")
	b.reads("#corrections-keep", "Forget this text")
	b.click(lastWord)
	b.reads(stressed, "doubled", "year")
	b.click(lastWord)
	b.wantKeptStress("doubled")

	b.click(lastWord)
	b.enter("#top", "2")
	b.wantKeptStress("doubled profit year")
	b.click("#emphasis-reset")
	b.wantKeptStress("doubled year")

	for end := len(slogan) - 1; end > len(slogan)-9; end-- { // a text that is typed away stays as it was kept
		b.enter("#emphasis-text", slogan[:end])
		b.sees("true", `$("#words").textContent.replace(/\d\.\d\d/g, "") === %s`, slogan[:end])
	}
	b.click("#kept-list summary")
	b.reads("#kept .link", slogan)
	b.click("#kept .link")
	b.reads(stressed, "doubled", "year")

	b.click("#kept .quiet")
	b.reads("#corrections-count, "+stressed, "doubled", "Your corrections")
	b.click("#undo")
	b.reads("#corrections-count, "+stressed, "doubled", "year", "1 corrected text")
}

func testRewordingCarriesCorrections(b tab, _ *running) {
	const (
		typos  = "We grw zinc oxide by atomic layer deposition (ALD) on bare silicn, for gas sensing."
		mended = "We grew zinc oxide by atomic layer deposition (ALD) on bare silicon, for gas sensing."
	)
	b.open(text.Keyphrases)
	b.enter("#keyphrases-text", typos)
	b.reads("#passage", typos)
	b.click("#relations .quiet")
	b.reads("#relations .link")
	b.typeIn("#add-text", "bare silicn"+kb.Enter)
	b.reads(marks, "zinc oxide", "atomic layer deposition", "ALD", "bare silicn", "gas sensing")

	b.enter("#keyphrases-text", mended)
	b.reads(marks, "zinc oxide", "atomic layer deposition", "ALD", "bare silicon", "gas sensing")
	b.reads("#relations .link")
	b.click(phrase("gas sensing"))
	b.click("#editor .remove")
	b.reads(marks, "zinc oxide", "atomic layer deposition", "ALD", "bare silicon")
	if doc := b.kept(text.Keyphrases); doc.Text != mended || len(doc.Phrases) != 4 || len(doc.Relations) != 0 {
		b.t.Errorf("kept %+v", doc)
	}
	b.click("#undo")
	b.reads("#corrections-count", "2 corrected texts")
}

func testMentionsAndRelations(b tab, _ *running) {
	b.open(text.Keyphrases)
	b.enter("#keyphrases-text",
		"For gas sensing, atomic layer deposition (ALD) makes zinc oxide, and zinc oxide lasts.")
	b.shows("gas sensing Task", "atomic layer deposition Process", "ALD Process",
		"zinc oxide Material", "zinc oxide Material")

	b.click(phrase("ALD"))
	b.typeIn("#editor form input", "Method"+kb.Enter)
	b.shows("gas sensing Task", "atomic layer deposition Method", "ALD Method",
		"zinc oxide Material", "zinc oxide Material")
	b.reads("#legend mark", "Material", "Process", "Task", "Method")
	b.click(phrase("zinc oxide"))
	b.click(asTask)
	b.shows("gas sensing Task", "atomic layer deposition Method", "ALD Method", "zinc oxide Task", "zinc oxide Task")
	b.click(phrase("zinc oxide"))
	b.click("#editor .tick input")
	b.click(asProcess)
	b.shows("gas sensing Task", "atomic layer deposition Method", "ALD Method", "zinc oxide Process", "zinc oxide Task")

	b.click(phrase("zinc oxide"))
	b.click("#editor .links button:last-child")
	b.reads("#link-message", "“zinc oxide” is a kind of which phrase? Click it.")
	b.press(kb.Home + kb.Enter)
	b.reads("#relations .link", "atomic layer deposition is the same as ALD", "zinc oxide is a kind of gas sensing")
	b.wantIn(fmt.Sprint(b.kept(text.Keyphrases).Relations), "{Hyponym-of 3 0 1}")
}
