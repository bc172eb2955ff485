package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/study"
	studyreport "github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// report is the result of eval or compare. It is written as JSON, or as tables.
type report interface{ write(io.Writer) error }

func newReport(job text.Job, gold, predicted []text.Document, seed uint64) (report, error) {
	if job == text.Emphasis {
		return newEmphasisReport(gold, predicted, seed)
	}
	return newKeyphraseReport(gold, predicted, seed)
}

type emphasisReport struct {
	Match    [emphasis.MaxM]float64 `json:"match"`
	Mean     float64                `json:"mean"`
	Interval [2]float64             `json:"interval"`
	Texts    int                    `json:"texts"`

	longEnough [emphasis.MaxM]int
}

func newEmphasisReport(gold, predicted []text.Document, seed uint64) (report, error) {
	e, err := emphasis.Evaluate(gold, predicted)
	if err != nil {
		return nil, err
	}
	r := emphasisReport{Mean: e.Mean(), Interval: e.Interval(seed), Texts: len(e)}
	for i := range r.Match {
		r.Match[i], r.longEnough[i] = e.Match(i + 1)
	}
	return r, nil
}

func (r emphasisReport) write(w io.Writer) error {
	rows := [][]string{{"", "score", "95% interval", "texts"}}
	for i, score := range r.Match {
		rows = append(rows, []string{fmt.Sprint("Match_", i+1), decimal(score), "", strconv.Itoa(r.longEnough[i])})
	}
	return writeTable(w, append(rows, []string{"mean", decimal(r.Mean), between(&r.Interval), strconv.Itoa(r.Texts)}))
}

type keyphraseReport struct {
	Identify  measure            `json:"identify"`
	Classify  measure            `json:"classify"`
	Relations measure            `json:"relations"`
	Overall   measure            `json:"overall"`
	Classes   map[string]measure `json:"classes"`
	Confusion studyreport.Matrix `json:"confusion"`
	Texts     int                `json:"texts"`
}

type measure struct {
	Precision float64     `json:"precision"`
	Recall    float64     `json:"recall"`
	F1        float64     `json:"f1"`
	Interval  *[2]float64 `json:"interval,omitempty"`
	Correct   int         `json:"correct"`
	Predicted int         `json:"predicted"`
	Gold      int         `json:"gold"`
}

func newMeasure(c keyphrase.Counts, interval *[2]float64) measure {
	return measure{c.Precision(), c.Recall(), c.F1(), interval, c.Correct, c.Predicted, c.Gold}
}

func newKeyphraseReport(gold, predicted []text.Document, seed uint64) (report, error) {
	e, err := keyphrase.Evaluate(gold, predicted)
	if err != nil {
		return nil, err
	}
	by := func(count func(keyphrase.Evaluation) keyphrase.Counts) measure {
		return newMeasure(count(e), new(e.Interval(count, seed)))
	}
	r := keyphraseReport{
		Identify:  by(keyphrase.Evaluation.Identify),
		Classify:  by(keyphrase.Evaluation.Classify),
		Relations: by(keyphrase.Evaluation.Relations),
		Overall:   by(keyphrase.Evaluation.Overall),
		Classes:   map[string]measure{},
		Confusion: study.Confusion(gold, predicted),
		Texts:     len(e),
	}
	for class, counts := range e.ByClass() {
		r.Classes[class] = newMeasure(counts, nil)
	}
	return r, nil
}

func (r keyphraseReport) write(w io.Writer) error {
	rows := [][]string{
		{"", "precision", "recall", "F1", "95% interval", "predicted", "gold"},
		r.Identify.row("identify"), r.Classify.row("classify"), r.Relations.row("relations"), r.Overall.row("overall"),
		{},
	}
	if r.Relations.Predicted+r.Relations.Gold == 0 { // a row of zeros would look like a failure
		rows = slices.Delete(rows, 3, 4)
	}
	classes := slices.Sorted(maps.Keys(r.Classes))
	for _, relations := range []bool{false, true} { // the types of phrases first
		for _, class := range classes {
			if (class == text.SynonymOf || class == text.HyponymOf) == relations {
				rows = append(rows, r.Classes[class].row(plain.Printable(class)))
			}
		}
	}
	if err := writeTable(w, rows); err != nil || len(r.Confusion.Labels) == 0 {
		return err
	}
	matrix := [][]string{{"gold \\ predicted"}}
	for i, label := range r.Confusion.Labels {
		row := []string{plain.Printable(label)}
		matrix[0] = append(matrix[0], row[0])
		for _, count := range r.Confusion.Counts[i] {
			row = append(row, strconv.Itoa(count))
		}
		matrix = append(matrix, row)
	}
	fmt.Fprintln(w)
	return writeTable(w, matrix)
}

func (m measure) row(name string) []string {
	return []string{name, decimal(m.Precision), decimal(m.Recall), decimal(m.F1), between(m.Interval), strconv.Itoa(m.Predicted), strconv.Itoa(m.Gold)}
}

func decimal(score float64) string { return strconv.FormatFloat(score, 'f', 3, 64) }

func between(interval *[2]float64) string {
	if interval == nil {
		return ""
	}
	return decimal(interval[0]) + " to " + decimal(interval[1])
}

// writeTable sets the first column to the left and the others to the right. No row is longer than the first.
func writeTable(w io.Writer, rows [][]string) error {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		for i, cell := range row {
			if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); i == 0 {
				out.WriteString(cell + padding)
			} else {
				out.WriteString("  " + padding + cell)
			}
		}
		out.WriteByte('\n')
	}
	_, err := io.WriteString(w, out.String())
	return err
}
