package study

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/salient/salient/internal/study/report"
)

// shown is how many texts illustrate a point.
const shown = 6

// bubbles counts points of the unit square by the nearest ninths, since the emphasis corpus had nine raters.
type bubbles map[[2]float64]int

func (b bubbles) add(truth, predicted float64) {
	b[[2]float64{math.Round(9*truth) / 9, math.Round(9*predicted) / 9}]++
}

func (b bubbles) section(x, explanation string) report.Section {
	plot := &report.Bubbles{X: x, Y: "predicted score"}
	points := slices.SortedFunc(maps.Keys(b), func(p, q [2]float64) int { return slices.Compare(p[:], q[:]) })
	for _, at := range points {
		plot.Bubbles = append(plot.Bubbles, report.Bubble{X: at[0], Y: at[1], Count: b[at]})
	}
	return report.Section{ID: "bubbles", Title: "True and predicted scores", Text: []string{explanation}, Bubbles: plot}
}

// ranked collects items, of which the heaviest are wanted.
type ranked[T any] []weighted[T]

type weighted[T any] struct {
	item   T
	weight float64
}

func (r *ranked[T]) add(item T, weight float64) { *r = append(*r, weighted[T]{item, weight}) }

func (r ranked[T]) top(n int) (items []T) {
	slices.SortStableFunc(r, func(a, b weighted[T]) int { return cmp.Compare(b.weight, a.weight) })
	for _, w := range r[:min(n, len(r))] {
		items = append(items, w.item)
	}
	return items
}

func twinsSection(n int, measure string, agreement float64, passages []report.Passage) report.Section {
	summary := "No text was labelled twice."
	if n > 0 {
		summary = fmt.Sprintf("Texts that were labelled twice: %d. "+
			"Taken as a prediction of the first labels, the second have %s %.3f.", n, measure, agreement)
	}
	if len(passages) > 0 {
		summary += " These differ most."
	}
	return report.Section{
		ID:       "twins",
		Title:    "Texts that were labelled twice",
		Text:     []string{summary},
		Passages: passages,
	}
}
