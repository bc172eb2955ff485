package emphasis

import (
	"math"
	"strings"
	"testing"

	"github.com/salient/salient/text"
)

func TestEachKindOfLabelsHasItsBenchmark(t *testing.T) {
	shares, marks := withScores("a b c d", 0.5, 0.25), withScores("a b c d", 1)
	for i, c := range []struct {
		style text.Style
		gold  text.Document
		want  *Benchmark
	}{
		{"", marks, &Posters},
		{text.Poster, shares, &Posters},
		{text.Slide, shares, &Slides},
		{text.Slide, marks, &Marks},
		{text.Prose, marks, &Marks},
		{text.Speech, marks, &Marks},
		{text.Speech, withScores("a b c d", 1, 0, 1), &Prominence},
	} {
		if got := BenchmarkFor(c.style, []text.Document{c.gold}); got != c.want {
			t.Errorf("case %d: got %s", i, got.Overall.Name)
		}
	}
}

func TestBenchmarks(t *testing.T) {
	eleven := strings.Repeat("a ", 11)
	for _, c := range []struct {
		benchmark       Benchmark
		gold, predicted []text.Document
		want            float64
	}{
		{ // the best is missed, and one of the best five; every word ties for tenth place
			Slides,
			[]text.Document{withScores(eleven, 0.9, 0.8, 0.7, 0.6, 0.5)},
			[]text.Document{withScores(eleven, 0, 0.8, 0.7, 0.6, 0.5, 0.9)},
			(0 + 0.8 + 1) / 3,
		},
		{ // a text without a mark does not count
			Marks,
			[]text.Document{withScores("a b c", 1, 1), withScores("a b", 1), withScores("a b")},
			[]text.Document{withScores("a b c", 0.1, 0.3, 0.2), withScores("a b", 0.1, 0.2), withScores("a b", 1)},
			0.5,
		},
		{
			Prominence,
			[]text.Document{withScores("the long road ran", 0, 1, 0, 1)},
			ByLength([]text.Document{withScores("the long road ran")}),
			0.5,
		},
	} {
		e, err := Evaluate(c.gold, c.predicted)
		if got := c.benchmark.Overall.Score(e); err != nil || math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s is %v (%v), want %v", c.benchmark.Overall.Name, got, err, c.want)
		}
	}
}
