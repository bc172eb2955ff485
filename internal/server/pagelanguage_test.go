package server

import (
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

const frenchSlogan = "Le chat dort tranquillement sur le canapé de la maison."

// englishOnly is the built-in model, which is used here only for the texts that it refuses.
func englishOnly(t *testing.T) []Model {
	small, err := salient.Load(t.Context(), salient.Small)
	check(t, err)
	return []Model{{Name: salient.Small, Engine: small}}
}

func (d *download) testOneClickToMultilingual(b tab, _ *running) {
	const notice = "#emphasis-notice > *"
	b.choose("#emphasis-model", "small")
	b.enter("#emphasis-text", frenchSlogan)
	b.reads(notice,
		"This text is not in English, and small knows only English.", "Use multilingual (downloads 470 MB once)")
	if d.attempts.Load() != 0 {
		b.t.Error("the download began before the user asked for it")
	}

	b.click("#emphasis-notice button")
	until(b.t, "the download's progress", func() bool {
		return strings.HasSuffix(b.eval(`$(%s).textContent`, notice), "multilingual (25% of 470 MB)…")
	})
	d.outcomes <- nil
	b.reads(notice+", "+stressed, "tranquillement")
	b.sees("multilingual", `$("#emphasis-model :checked").textContent`)
	b.sees("true", `$("#corrections-command").textContent.includes("--encoder multilingual")`)

	b.choose("#emphasis-model", "small")
	b.enter("#emphasis-text", "Dream big")
	b.drop("chat.srt", "1\n00:00:01,000 --> 00:00:02,000\n"+frenchSlogan+"\n")
	b.reads("#emphasis-files .error span", "chat.srt is not in English, and small knows only English.")
	b.click("#emphasis-files button")
	b.wantIn(b.downloaded("chat.marked.srt"), "<b>tranquillement</b>")

	b.open(text.Keywords)
	b.choose("#keywords-model", "small")
	b.drop("mixed.csv", "text\n"+frenchSlogan+"\nThe cat sleeps.\n")
	b.reads("#keywords-files .error > *",
		"1 text of mixed.csv is not in English, and small knows only English.", "Use multilingual")
	b.reads("#keyword-passage", "The cat sleeps.")
	b.click("#keywords-files button")
	b.reads("#keywords-pager span, .error", "mixed.csv, text 2 of 2")
}

func testNoModelForOtherLanguages(b tab, _ *running) {
	b.choose("#emphasis-model", "small")
	b.enter("#emphasis-text", frenchSlogan)
	b.reads("#emphasis-notice > *", "This text is not in English, and small knows only English. "+
		"Ask whoever runs this server to add the model multilingual.")
}
