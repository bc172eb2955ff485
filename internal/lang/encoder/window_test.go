package encoder

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/ml/nn"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

func TestWindowsAnswerForEveryTokenOnce(t *testing.T) {
	for _, family := range families {
		e, _ := load("testdata/"+family, nn.Int8)
		bits := rapid.SampledFrom(
			[]string{
				"the ",
				"wafer ",
				"Acid. ",
				"\n\n",
				"🎉",
				"ﬁ",
				"\u00ad",
				"\xff",
				", ",
				strings.Repeat("q-z", 40) + " ",
			},
		)
		rapid.Check(t, func(t *rapid.T) {
			r := e.Read(strings.Join(rapid.SliceOfN(bits, 0, 200).Draw(t, "text"), ""))
			cut := Cut{
				Aim:   rapid.IntRange(1, 200).Draw(t, "aim"),
				Limit: rapid.IntRange(64, 200).Draw(t, "limit"),
				RunOn: 66,
			}
			next := 0
			for _, w := range e.Windows(r, 0, cut) {
				if w.Core.Lo != next || w.Core.Len() < 1 || w.Core.Within(w.Seen) != w.Core ||
					w.Pieces().Len() > min(cut.Limit, e.Positions-2) {
					t.Fatalf("after token %d: core %v, seen %v, %d pieces", next, w.Core, w.Seen, w.Pieces().Len())
				}
				next = w.Core.Hi
			}
			if next != len(r.Tokens) {
				t.Fatalf("the cores end at token %d of %d", next, len(r.Tokens))
			}
		})
	}
}

func TestALongSentenceIsCutIntoWindowsThatOverlap(t *testing.T) {
	e, _ := load("testdata/bert", nn.Int8)
	windows := e.Windows(e.Read(strings.Repeat("a ", 200)), 0, Cut{Aim: 64, Limit: 64, RunOn: 64})
	if w := windows[1]; w.Core != (nn.Range{Lo: 32, Hi: 64}) || w.Seen != (nn.Range{Lo: 16, Hi: 80}) {
		t.Errorf("the second window has the core %v and sees %v", w.Core, w.Seen)
	}
}

func TestPiecesInFindsPartOfAToken(t *testing.T) {
	e, _ := load("testdata/bert", nn.Int8)
	const s = "é  a't !"
	r := e.Read(s)
	for span, want := range map[text.Span]nn.Range{
		{Start: 4, End: 7}: {Lo: 1, Hi: 4}, {Start: 4, End: 5}: {Lo: 1, Hi: 2}, {Start: 5, End: 7}: {Lo: 2, Hi: 4}, {Start: 2, End: 4}: {},
	} {
		if got := r.PiecesIn(span); got != want {
			t.Errorf("%q has the pieces %v, want %v", span.In(s), got, want)
		}
	}
}

func TestBatchesAreEvenAndFillTheCores(t *testing.T) {
	e, _ := load("testdata/bert", nn.Int8)
	window := e.Windows(e.Read(strings.Repeat("the ", 14)), 0, Cut{Aim: 64, Limit: 64, RunOn: 64}) // 16 rows
	for windows, want := range map[int][]int{0: {0}, 1: {0, 1}, 7: {0, 7}, 10: {0, 5, 10}, 20: {0, 5, 10, 15, 20}} {
		if got := evenCuts(slices.Repeat(window, windows), 2); !slices.Equal(got, want) {
			t.Errorf("%d windows of %d rows are cut at %v, want %v", windows, Rows(window), got, want)
		}
	}
}
