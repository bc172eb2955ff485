package registry

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption/ass"
	"github.com/salient/salient/internal/format/caption/srt"
	"github.com/salient/salient/internal/format/caption/whisper"
	"github.com/salient/salient/internal/format/document/markdown"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/format/document/ssml"
	"github.com/salient/salient/internal/format/splice/splicetest"
	"github.com/salient/salient/text"
)

const chinese = "我们研究了气候变化对农业的影响，"

func TestALongSegmentWithoutSpacesIsCutIntoCuesAndGainsNone(t *testing.T) {
	for _, clause := range []string{chinese, "私は毎朝コーヒーを飲む。", "ฉันชอบกินข้าวที่บ้าน"} {
		said := strings.Repeat(clause, 8)
		rec := splicetest.Read(t, whisper.Format, format.Words, `{"segments":[{"start":0,"end":28,"text":"`+said+`"}]}`)
		if rec.Text != said {
			t.Errorf("the text is %q", rec.Text)
		}
		shown := ""
		for cue := range strings.SplitSeq(strings.TrimSpace(splicetest.Write(t, srt.Format, format.WriteOptions{}, rec)), "\n\n") {
			lines := strings.Split(cue, "\n")[2:]
			for _, line := range lines {
				if len(lines) > 2 || uniseg.StringWidth(line) > 42 || strings.IndexAny(line, "，。") == 0 {
					t.Errorf("a cue is %q", cue)
				}
				shown += line
			}
		}
		if shown != said {
			t.Errorf("the cues show %q", shown)
		}
	}
}

func TestAListOfChineseWordsGainsNoSpaces(t *testing.T) {
	const file = `{"words":[{"word":"气候","start":0,"end":1},{"word":"变化","start":1,"end":2}]}`
	if got := splicetest.Read(t, whisper.Format, format.Words, file).Text; got != "气候变化" {
		t.Errorf("the text is %q", got)
	}
}

func TestShortFormCaptionsStressAWordAndNotItsClause(t *testing.T) {
	rec := splicetest.Read(t, srt.Format, format.Words, "1\n00:00:00,000 --> 00:00:05,000\n"+chinese+"\n")
	opts := format.WriteOptions{Preset: "bold", Color: "red"}
	events, _, _ := strings.Cut(splicetest.Write(t, ass.Format, opts, splicetest.Stress(rec, "气候")), "[Fonts]")
	_, stressed, _ := strings.Cut(events, `\c&H0000FF&}`)
	if end := strings.IndexAny(stressed, "{\\\n"); end < 0 || stressed[:end] != "气候" {
		t.Errorf("the events are %s", events)
	}
	if strings.Count(events, "Dialogue:") < 2 {
		t.Errorf("the clause is one cue: %s", events)
	}
}

func TestMarkdownWithoutSpacesRenders(t *testing.T) {
	for file, want := range map[string]string{
		"我们研究气候变化的影响。":      "我们研究**气候**变化的**影响**。",
		"研究“气候”的**变化**":     "研究“**气候**”的**变化**",
		"我们 **研究，气候。我们研究气候": "我们 **研究，**气候**。我们研究<strong>气候</strong>",
	} {
		got := splicetest.Emphasize(t, markdown.Format, format.WriteOptions{}, file, "气候", "影响")
		var page strings.Builder
		if err := goldmark.New(
			goldmark.WithRendererOptions(html.WithUnsafe()),
		).Convert(
			[]byte(got),
			&page,
		); err != nil {
			t.Fatal(err)
		}
		if got != want || strings.Count(page.String(), "<strong>气候</strong>") != strings.Count(file, "气候") {
			t.Errorf("%s became %s, which renders as %s", file, got, page.String())
		}
	}
}

func TestAChineseArticleWithRulesIsNoDeck(t *testing.T) {
	file := strings.Repeat(strings.Repeat(chinese, 12)+"\n\n---\n\n", 3)
	if style := splicetest.Read(t, markdown.Format, format.Words, file).Style; style != text.Prose {
		t.Errorf("the style is %v", style)
	}
}

func TestStressedWordsThatTouchShareTheirMarks(t *testing.T) {
	rec := splicetest.Stress(splicetest.Plain("研究气候变化"), "气候", "变化")
	if got := plain.Mark(rec.Document); got != "研究**气候变化**" {
		t.Errorf("got %s", got)
	}
}

func TestSSMLNamesTheLanguageThatAScriptTells(t *testing.T) {
	for content, want := range map[string]string{
		chinese:      "zh-CN",
		"用Python写代码": "zh-CN",
		"私はコーヒーを飲む":  "ja-JP",
		"ฉันชอบกินข้าว":          "th-TH",
		"한국어는 쉽다":                "ko-KR",
		"The city's name is 東京.": "en-US",
	} {
		got := splicetest.Write(t, ssml.Format, format.WriteOptions{}, splicetest.Plain(content))
		if !strings.Contains(got, `xml:lang="`+want+`"`) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}
