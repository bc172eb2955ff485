package study

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// Emphasis is Match_m, as SemEval-2020 Task 10 defines it.
var Emphasis = Metric{
	Job:      text.Emphasis,
	Evaluate: evaluateEmphasis,
	Score:    scoreEmphasis,
	Analyse:  analyseEmphasis,
	Labelled: func(gold text.Document) bool {
		return slices.ContainsFunc(gold.Words, func(w text.Word) bool { return w.Score != 0 })
	},
	Caveat:         fewMarks,
	NeedsEveryText: true,
}

func evaluateEmphasis(gold, predicted []text.Document) (Evaluation, error) {
	results, err := emphasis.Evaluate(gold, predicted)
	e := &evaluation[emphasis.Evaluation, emphasis.Overlap]{results: results}
	for m := 1; m <= emphasis.MaxM; m++ {
		e.add(fmt.Sprint("Match_", m), func(results emphasis.Evaluation) float64 {
			score, _ := results.Match(m)
			return score
		})
	}
	e.add("mean", emphasis.Evaluation.Mean)
	return e, err
}

// EmphasisScores is the result of eval for emphasis.
type EmphasisScores struct {
	Match    [emphasis.MaxM]float64 `json:"match"`
	Mean     float64                `json:"mean"`
	Interval [2]float64             `json:"interval"`
	Texts    int                    `json:"texts"`

	longEnough [emphasis.MaxM]int
}

func scoreEmphasis(gold, predicted []text.Document, seed uint64) (Scores, error) {
	e, err := emphasis.Evaluate(gold, predicted)
	if err != nil {
		return nil, err
	}
	r := EmphasisScores{Mean: e.Mean(), Interval: e.Interval(seed), Texts: len(e)}
	for i := range r.Match {
		r.Match[i], r.longEnough[i] = e.Match(i + 1)
	}
	return r, nil
}

// Tables implements Scores.
func (r EmphasisScores) Tables() []Table {
	rows := Table{{"", "score", "95% interval", "texts"}}
	for i, score := range r.Match {
		rows = append(rows, []string{fmt.Sprint("Match_", i+1), decimal(score), "", strconv.Itoa(r.longEnough[i])})
	}
	rows = append(rows, []string{"mean", decimal(r.Mean), between(&r.Interval), strconv.Itoa(r.Texts)})
	return []Table{rows}
}

// fewMarks says when Match_m flatters: past the number of marked words, every word ties for a place.
func fewMarks(gold []text.Document) string {
	marks := make([]int, len(gold))
	for i, doc := range gold {
		for _, w := range doc.Words {
			if w.Score > 0 {
				marks[i]++
			}
		}
	}
	slices.Sort(marks)
	median := marks[len(marks)/2]
	if median >= emphasis.MaxM {
		return ""
	}
	return fmt.Sprintf("most texts mark no more than %d of their words, so above Match_%[1]d any word counts as right, "+
		"and the mean is too high", max(1, median))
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
