package plain

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/text"
)

func TestLinesComeBackAsTheyWere(t *testing.T) {
	const file = "Dream big\r\n\r\n \t\nGo\n"
	got := formattest.Read(t, Format, file, format.ReadOptions{Marks: format.Words})
	if back := formattest.Write(t, Format, format.WriteOptions{Marks: format.Words},
		got.Records...); len(got.Records) != 4 || back != file {
		t.Errorf("%d records, written as %q", len(got.Records), back)
	}
}

func TestAFileIsOneDocumentForKeyphrases(t *testing.T) {
	if got := formattest.Read(t, Format, "We grew films.\r\nAnnealing",
		format.ReadOptions{Marks: format.Spans}); !got.Matches("in|We grew films.\r\nAnnealing") {
		t.Error(got)
	}
}

func TestMarksAreLabels(t *testing.T) {
	got := formattest.Read(t, Format, "Never **stop learning**, 2\\*3 C:\\x\nan **open mark",
		format.ReadOptions{Marks: format.Words, Labels: true})
	if !got.Matches("|Never stop learning, 2*3 C:\\x\n|line 2: a ** is not closed...") {
		t.Fatal(got)
	}
	for _, w := range got.Records[0].Words {
		if want := w.Text == "stop" || w.Text == "learning"; w.Emphasized != want || (w.Score == 1) != want {
			t.Errorf("%+v", w)
		}
	}
}

func TestEmphasisOnATerminal(t *testing.T) {
	rec := format.Record{Document: text.Document{Text: "Go \x1b[2J\u009b*\r",
		Words: []text.Word{{Span: text.Span{End: 2}, Emphasized: true}}}}
	if got := formattest.Write(t, Format, format.WriteOptions{Marks: format.Words, Terminal: true},
		rec); got != "\x1b[1mGo\x1b[0m \\x1b[2J\\u009b*\\x0d\n" {
		t.Errorf("%q", got)
	}
}

func TestKeyphrasesInAPipe(t *testing.T) {
	const want = "p\tProcess\t0.90\tAtomic layer deposition\np\tMaterial\t0.70\tzinc oxide\np\tMaterial\t0.50\tzinc\np\tSynonym-of\t0.95\tAtomic layer deposition\tALD\n"
	if got := formattest.Write(t, Format, format.WriteOptions{Marks: format.Spans}, formattest.Paper()); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestKeyphrasesOnATerminalWithoutColour(t *testing.T) {
	const want = `── p ───────────────────────────────────
🎉 [Atomic layer depo- sition] ([ALD])
of [[zinc] oxide].

  0.90 ━━━━━━━━━  Process   Atomic layer deposition ×2
  0.70 ━━━━━━━    Material  zinc oxide
  0.50 ━━━━━      Material  zinc

  0.95 Atomic layer deposition ‹is the same as› ALD
`
	if got := formattest.Write(t, Format, format.WriteOptions{Marks: format.Spans, Width: 40},
		formattest.Paper()); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestKeyphrasesInColour(t *testing.T) {
	got := formattest.Write(t, Format, format.WriteOptions{Marks: format.Spans, Terminal: true, Width: 80},
		formattest.Paper())
	for _, want := range []string{"(\x1b[1;36mALD\x1b[0m)", "\x1b[1;4;32mzinc\x1b[0m", "\x1b[1;32moxide\x1b[0m.", "\x1b[36m■ Process"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestALongTextIsShownInPartAndSaysSo(t *testing.T) {
	rec := format.Record{Document: text.Document{Text: strings.Repeat("mild weather ", 1000)}}
	got := formattest.Write(t, Format, format.WriteOptions{Marks: format.Spans, Width: 80}, rec)
	if !strings.Contains(got, "more words") {
		t.Errorf("got %s", got)
	}
	for line := range strings.Lines(got) {
		if uniseg.StringWidth(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
}

// FuzzMarks checks that taking the marks out gives the text back, and that no text becomes an escape code.
func FuzzMarks(f *testing.F) {
	for _, s := range []string{`R&D keeps p<0.05 <b>honest</b>: 2*3 "really"works`, `**a** \* \x1b \`, "\x1b]0;t\a\u009b\xff a\r\nb\r"} {
		f.Add(s)
	}
	ours := regexp.MustCompile("\x1b\\[[0-9;]+m|\r\n|[\t\n]")
	f.Fuzz(func(t *testing.T, s string) {
		rec := formattest.Poster(s)
		back, words, err := Unmark(Mark(rec.Document))
		if diff := cmp.Diff(rec.Words, words); back != s || err != nil || diff != "" {
			t.Errorf("%q came back as %q, %v\n%s", s, back, err, diff)
		}
		rec.ID = s
		for i, w := range rec.Words {
			rec.Phrases = append(rec.Phrases, text.Phrase{Span: w.Span, Type: s})
			rec.Summary = append(rec.Summary, text.Term{Text: w.Text, Type: s})
			rec.Relations = append(rec.Relations, text.Relation{Type: s, To: i})
		}
		for _, marks := range Format.Writes.Each() {
			for _, terminal := range []bool{false, true} {
				got := formattest.Write(t, Format, format.WriteOptions{Marks: marks, Terminal: terminal}, rec)
				if strings.ContainsFunc(ours.ReplaceAllString(got, ""), unicode.IsControl) ||
					!terminal && strings.Contains(got, "\x1b") {
					t.Errorf("%s: a control character in %q", marks, got)
				}
			}
		}
	})
}

func TestALongSummaryIsShownInPartAndSaysSo(t *testing.T) {
	got := formattest.Write(t, Format, format.WriteOptions{Marks: format.Spans, Width: 80, Rows: 2}, formattest.Paper())
	if !strings.Contains(got, "zinc oxide\n  … and 1 more; --top 3 shows them.\n") {
		t.Error(got)
	}
}

func TestTextWithoutSpacesIsWrappedAndGainsNone(t *testing.T) {
	got := newReport(format.WriteOptions{Width: 10}).markedText("我们研究气候变化。", nil)
	if want := "我们研究\n气候变化。"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
