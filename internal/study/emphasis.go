package study

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/ml/bootstrap"
	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// Emphasis is Match_m, as SemEval-2020 Task 10 defines it. [Metric.For] gives the metrics of other kinds of labels.
var Emphasis = emphasisMetric(&emphasis.Posters)

func emphasisMetric(b *emphasis.Benchmark) Metric {
	m := Metric{
		Job:      text.Emphasis,
		Evaluate: benchmark{b}.evaluate,
		Score:    benchmark{b}.score,
		Analyse:  analyseEmphasis,
		Labelled: func(gold text.Document) bool {
			return slices.ContainsFunc(gold.Words, func(w text.Word) bool { return w.Score != 0 })
		},
		NeedsEveryText: true,
		inStyle: func(style text.Style, gold []text.Document) Metric {
			return emphasisMetric(emphasis.BenchmarkFor(style, gold))
		},
	}
	if b == &emphasis.Posters {
		m.Caveat = fewMarks
	}
	return m
}

type benchmark struct{ *emphasis.Benchmark }

func (b benchmark) evaluate(gold, predicted []text.Document) (Evaluation, error) {
	results, err := emphasis.Evaluate(gold, predicted)
	e := &evaluation[emphasis.Evaluation, emphasis.Overlap]{results: results}
	for _, m := range b.Measures {
		e.add(m.Name, m.Score)
	}
	e.add(b.Overall.Name, b.Overall.Score)
	return e, err
}

// EmphasisScores is the result of eval for emphasis.
type EmphasisScores struct {
	Measure string `json:"measure"` // the name of Score
	emphasisFigures
	Interval [2]float64 `json:"interval"` // of Score
	Texts    int        `json:"texts"`
	// LongestWords has the figures of the trivial rule.
	LongestWords emphasisFigures `json:"longest_words"`

	table Table
}

// emphasisFigures has Match_m even beside a Score of another kind, and then for the m of posters.
type emphasisFigures struct {
	Score float64   `json:"score"`
	Match []float64 `json:"match"`
	Mean  float64   `json:"mean"`
}

func (b benchmark) figures(e emphasis.Evaluation) emphasisFigures {
	matches := b.Benchmark
	if len(matches.Measures) == 0 {
		matches = &emphasis.Posters
	}
	f := emphasisFigures{Score: b.Overall.Score(e), Mean: matches.Overall.Score(e)}
	for _, m := range matches.Measures {
		f.Match = append(f.Match, m.Score(e))
	}
	return f
}

func (b benchmark) score(gold, predicted []text.Document, seed uint64) (Scores, error) {
	e, err := emphasis.Evaluate(gold, predicted)
	if err != nil {
		return nil, err
	}
	trivial, err := emphasis.Evaluate(gold, emphasis.ByLength(gold))
	if err != nil {
		return nil, err
	}
	r := EmphasisScores{
		Measure:         b.Overall.Name,
		emphasisFigures: b.figures(e),
		Interval:        bootstrap.Interval(e, seed, b.Overall.Score),
		Texts:           len(e),
		LongestWords:    b.figures(trivial),
		table:           Table{{"", "score", "95% interval", "texts", "longest words"}},
	}
	row := func(m emphasis.Measure, interval *[2]float64) []string {
		texts := strconv.Itoa(m.Texts(e))
		return []string{m.Name, decimal(m.Score(e)), between(interval), texts, decimal(m.Score(trivial))}
	}
	for _, m := range b.Measures {
		r.table = append(r.table, row(m, nil))
	}
	r.table = append(r.table, row(b.Overall, &r.Interval))
	return r, nil
}

// Tables implements Scores.
func (r EmphasisScores) Tables() []Table { return []Table{r.table} }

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
	return fmt.Sprintf("most texts mark no more than %d of their words, "+
		"so above Match_%[1]d any word counts as right, and the mean is too high", max(1, median))
}

func analyseEmphasis(gold, predicted []text.Document) []report.Section {
	plot, passages := bubbles{}, make([]report.Passage, len(gold))
	var errors, twins ranked[report.Passage]
	for i, doc := range gold {
		truth := report.Scores{Name: "true, " + doc.ID}
		scores, _ := emphasis.Align(doc, predicted[i])
		for j, word := range doc.Words {
			passages[i].Words = append(passages[i].Words, word.In(doc.Text))
			truth.Scores = append(truth.Scores, word.Score)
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
		both := report.Passage{Words: a.Words, Rows: slices.Concat(a.Rows, b.Rows)}
		twins.add(both, widestGap(a.Rows[0].Scores, b.Rows[0].Scores))
		again := gold[group[0]]
		again.Words = slices.Clone(again.Words)
		for j, score := range b.Rows[0].Scores {
			again.Words[j].Score = score
		}
		first, second = append(first, gold[group[0]]), append(second, again)
	}
	agreement, _ := emphasis.Evaluate(first, second)
	return []report.Section{
		plot.section("true score",
			"A bubble’s area is in proportion to its number of tokens. A perfect system would keep to the diagonal."),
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
