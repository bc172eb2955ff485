package study

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// shown is how many texts illustrate a point.
const shown = 6

// Analyse shows where predictions go wrong: true scores against predicted ones, the largest errors, and the texts
// that were labelled twice. The predictions must have passed Evaluate.
func Analyse(job text.Job, gold, predicted []text.Document) []report.Section {
	if job == text.Emphasis {
		return analyseEmphasis(gold, predicted)
	}
	return analyseKeyphrases(gold, predicted)
}

// bubbles counts points of the unit square by the nearest ninths, since the emphasis corpus had nine raters.
type bubbles map[[2]float64]int

func (b bubbles) add(truth, predicted float64) {
	b[[2]float64{math.Round(9*truth) / 9, math.Round(9*predicted) / 9}]++
}

func (b bubbles) section(x, explanation string) report.Section {
	plot := &report.Bubbles{X: x, Y: "predicted score"}
	for _, at := range slices.SortedFunc(maps.Keys(b), func(p, q [2]float64) int { return slices.Compare(p[:], q[:]) }) {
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

func analyseEmphasis(gold, predicted []text.Document) []report.Section {
	plot, passages := bubbles{}, make([]report.Passage, len(gold))
	var errors, twins ranked[report.Passage]
	for i, doc := range gold {
		truth := report.Scores{Name: "true, " + doc.ID}
		scores, _ := emphasis.Align(doc, predicted[i])
		for j, word := range doc.Words {
			passages[i].Words, truth.Scores = append(passages[i].Words, word.In(doc.Text)), append(truth.Scores, word.Score)
			plot.add(word.Score, scores[j])
		}
		passages[i].Rows = []report.Scores{truth, {Name: "predicted", Scores: scores}}
		errors.add(passages[i], widestGap(truth.Scores, scores))
	}
	var first, second []text.Document
	for _, group := range folds.Twins(gold) {
		if len(group) < 2 || len(gold[group[0]].Words) != len(gold[group[1]].Words) {
			continue
		}
		a, b := passages[group[0]], passages[group[1]]
		twins.add(report.Passage{Words: a.Words, Rows: slices.Concat(a.Rows, b.Rows)}, widestGap(a.Rows[0].Scores, b.Rows[0].Scores))
		again := gold[group[0]]
		again.Words = slices.Clone(again.Words)
		for j, score := range b.Rows[0].Scores {
			again.Words[j].Score = score
		}
		first, second = append(first, gold[group[0]]), append(second, again)
	}
	agreement, _ := emphasis.Evaluate(first, second)
	return []report.Section{
		plot.section("true score", "A bubble’s area is in proportion to its number of tokens. A perfect system would keep to the diagonal."),
		{ID: "errors", Title: "The largest errors", Passages: errors.top(shown)},
		twinsSection(len(twins), "Match_m", agreement.Mean(), twins.top(shown)),
	}
}

func widestGap(a, b []float64) (gap float64) {
	for i := range a {
		gap = max(gap, math.Abs(a[i]-b[i]))
	}
	return gap
}

func twinsSection(n int, measure string, agreement float64, passages []report.Passage) report.Section {
	summary := "No text was labelled twice."
	if n > 0 {
		summary = fmt.Sprintf("Texts that were labelled twice: %d. Taken as a prediction of the first labels, the second have %s %.3f.", n, measure, agreement)
	}
	if len(passages) > 0 {
		summary += " These differ most."
	}
	return report.Section{ID: "twins", Title: "Texts that were labelled twice", Text: []string{summary}, Passages: passages}
}

func analyseKeyphrases(gold, predicted []text.Document) []report.Section {
	plot := bubbles{}
	var errors ranked[report.Row]
	for i, doc := range gold {
		truth := keyphrase.TypesBySpan(doc)
		for _, p := range predicted[i].Phrases {
			if truth[p.Span] == p.Type {
				plot.add(1, p.Score)
				continue
			}
			plot.add(0, p.Score)
			cells := []report.Cell{{Text: p.Type}, {Text: cmp.Or(truth[p.Span], "no phrase")}, report.Number(p.Score)}
			errors.add(report.Row{Name: text.Tidy(p.In(doc.Text)), Note: doc.ID, Cells: cells}, p.Score)
		}
	}
	var first, second []text.Document
	for _, group := range folds.Twins(gold) {
		if len(group) > 1 && gold[group[0]].Text == gold[group[1]].Text {
			first, second = append(first, gold[group[0]]), append(second, gold[group[1]])
		}
	}
	agreement, _ := keyphrase.Evaluate(first, second)
	return []report.Section{
		{ID: "confusion", Title: "Types that are confused", Matrices: []report.Matrix{Confusion(gold, predicted)}},
		plot.section("1 if span and type are right", "A bubble’s area is in proportion to its number of predicted phrases."),
		{ID: "errors", Title: "The most confident errors", Tables: []report.Table{
			{Columns: report.Columns("", 2, "predicted", "gold", "score"), Rows: errors.top(3 * shown)},
		}},
		twinsSection(len(first), "an overall F1 of", agreement.Overall().F1(), nil),
	}
}
