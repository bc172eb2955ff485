package study

import (
	"strconv"

	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// Metric is how one job's predictions are judged. Its functions compare each prediction with the gold document at the
// same index.
type Metric struct {
	Job text.Job
	// Evaluate keeps each text's result, for comparisons and folds.
	Evaluate func(gold, predicted []text.Document) (Evaluation, error)
	// Score gives what eval prints. The seed is for the intervals.
	Score func(gold, predicted []text.Document, seed uint64) (Scores, error)
	// Analyse shows where predictions go wrong. They must have passed Evaluate.
	Analyse func(gold, predicted []text.Document) []report.Section
	// Labelled reports whether a document has any label to score against.
	Labelled func(gold text.Document) bool
	// Caveat, if there is one, may return a warning about what the scores mean on these labels.
	Caveat func(gold []text.Document) string
	// NeedsEveryText says that a text without a prediction cannot count as one in which nothing was found.
	NeedsEveryText bool

	inStyle func(text.Style, []text.Document) Metric
}

// For returns the metric that suits these labels, if the job has several. The style may be empty.
func (m Metric) For(style text.Style, gold []text.Document) Metric {
	if m.inStyle == nil {
		return m
	}
	return m.inStyle(style, gold)
}

// Scores is a result that is written as JSON, or as tables.
type Scores interface {
	Tables() []Table
}

// Table is rows of cells, of which the first row is the header and the first column holds names.
type Table [][]string

func decimal(score float64) string { return strconv.FormatFloat(score, 'f', 3, 64) }

func between(interval *[2]float64) string {
	if interval == nil {
		return ""
	}
	return decimal(interval[0]) + " to " + decimal(interval[1])
}
