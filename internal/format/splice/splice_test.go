package splice

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

func span(start, end int) text.Span { return text.Span{Start: start, End: end} }

func TestMarksLandInTheOriginal(t *testing.T) {
	const original = "to  caf&eacute; now|to|link"
	b := NewBuilder(original)
	b.Decode(span(0, 19), Style{}, func(s string) (string, int) { return Entity(s, true) })
	b.Echo(span(20, 22), span(0, 2), Style{})
	b.Space()
	b.Break()
	b.Copy(span(23, 27), Style{Locked: true})
	rec, m := b.Record(format.Input{Name: "a/b.md", Encoding: format.Encoding{BOM: true}}, format.Words)
	if rec.ID != "b" || rec.Text != "to café now\n\nlink" || len(rec.Words) != 3 {
		t.Fatalf("got %+v", rec.Document)
	}
	rec.Words = append(rec.Words, text.Word{Span: span(14, 18)})
	for i := range rec.Words {
		rec.Words[i].Emphasized = true
	}
	var out strings.Builder
	err := m.Save(&out, Wrap(m.Ranges(m.Marks(rec.Document)), func(Range) (string, string) { return "[", "]" }))
	if want := "\ufeff[to]  [caf&eacute; now]|[to]|link"; out.String() != want || err != nil {
		t.Errorf("got %q and %v, want %q", out.String(), err, want)
	}
}

func TestRuns(t *testing.T) {
	var got []string
	for run, marked := range Runs(span(1, 8), []text.Span{span(0, 2), span(4, 5), span(5, 6), span(8, 9)}) {
		part := run.In("abcdefghi")
		if marked {
			part = strings.ToUpper(part)
		}
		got = append(got, part)
	}
	if want := []string{"B", "cd", "E", "F", "gh"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextPastTheLimitIsRefused(t *testing.T) {
	b := NewBuilder("")
	b.Add(text.Span{}, strings.Repeat("a", int(format.MaxText)+1), Style{Locked: true})
	if rec, _ := b.Record(format.Input{}, format.Words); !format.TooLarge(rec.Err) {
		t.Errorf("got %v", rec.Err)
	}
}
