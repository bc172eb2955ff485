package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// Keywords is micro F1 over the best five and the best ten, against all gold keywords, by their stems.
var Keywords = Metric{
	Job:      text.Keywords,
	Evaluate: evaluateKeywords,
	Score:    scoreKeywords,
	Analyse:  analyseKeywords,
	Labelled: hasKeywords,
	Caveat:   textsWithoutKeywords,
}

func hasKeywords(doc text.Document) bool { return len(doc.Keywords) > 0 }

// matchKeywords leaves out what is predicted for a text without gold keywords: in an export, many authors gave none.
func matchKeywords(gold, predicted []text.Document) (keyword.Evaluation, error) {
	e, err := keyword.Evaluate(gold, predicted)
	for i := range e {
		if !hasKeywords(gold[i]) {
			e[i] = keyword.Agreement{}
		}
	}
	return e, err
}

func evaluateKeywords(gold, predicted []text.Document) (Evaluation, error) {
	results, err := matchKeywords(gold, predicted)
	e := &evaluation[keyword.Evaluation, keyword.Agreement]{results: results}
	e.add("f1_at_5", func(results keyword.Evaluation) float64 { return results.At(5).F1() })
	e.add("f1_at_10", func(results keyword.Evaluation) float64 { return results.At(10).F1() })
	return e, err
}

// KeywordScores is the result of eval for keywords.
type KeywordScores struct {
	F1At5  float64 `json:"f1_at_5"`
	F1At10 float64 `json:"f1_at_10"`
	At5    measure `json:"at_5"`
	At10   measure `json:"at_10"`
	Texts  int     `json:"texts"`
}

func scoreKeywords(gold, predicted []text.Document, seed uint64) (Scores, error) {
	e, err := matchKeywords(gold, predicted)
	if err != nil {
		return nil, err
	}
	at := func(k int) measure { return newMeasure(e.At(k), new(e.Interval(k, seed))) }
	r := KeywordScores{At5: at(5), At10: at(10), Texts: len(e)}
	r.F1At5, r.F1At10 = r.At5.F1, r.At10.F1
	return r, nil
}

// Tables implements Scores.
func (r KeywordScores) Tables() []Table {
	return []Table{{measureHeader, r.At5.row("best 5"), r.At10.row("best 10")}}
}

func textsWithoutKeywords(gold []text.Document) string {
	without := len(slices.DeleteFunc(slices.Clone(gold), hasKeywords))
	if without == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d texts have no keywords, and count in no score", without, len(gold))
}

// analyseKeywords shows the texts that lose most, and how many gold keywords no method that picks from the text
// can find.
func analyseKeywords(gold, predicted []text.Document) []report.Section {
	e, _ := matchKeywords(gold, predicted)
	var worst ranked[report.Row]
	all, present := 0, 0
	for i, doc := range gold {
		stems := " " + keyword.Stem(doc.Title+"\n"+doc.Text) + " "
		for _, k := range doc.Keywords {
			all++
			if strings.Contains(stems, " "+keyword.Stem(k.Text)+" ") {
				present++
			}
		}
		counts := e[i : i+1].At(10)
		cells := []report.Cell{listCell(doc.Keywords), listCell(predicted[i].Keywords), report.Number(counts.F1())}
		if hasKeywords(doc) {
			worst.add(report.Row{Name: doc.ID, Note: doc.Title, Cells: cells}, -counts.F1())
		}
	}
	ceiling := fmt.Sprintf("Of the %d gold keywords, %d stand in their title or text. "+
		"The others count too, and cannot be found.", all, present)
	errors := report.Table{Columns: report.Columns("", 2, "gold", "predicted", "F1 at 10"), Rows: worst.top(2 * shown)}
	return []report.Section{
		{ID: "present", Title: "What can be found", Text: []string{ceiling}},
		{ID: "errors", Title: "The texts with the lowest scores", Tables: []report.Table{errors}},
	}
}

func listCell(keywords []text.Keyword) report.Cell {
	var texts []string
	for _, k := range keywords {
		texts = append(texts, k.Text)
	}
	return report.Cell{Text: strings.Join(texts, "; ")}
}
