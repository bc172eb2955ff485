package study

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// Keyphrases is F1 over spans, types and relations, as ScienceIE defines it.
var Keyphrases = Metric{
	Job:      text.Keyphrases,
	Evaluate: evaluateKeyphrases,
	Score:    scoreKeyphrases,
	Analyse:  analyseKeyphrases,
	Labelled: func(gold text.Document) bool { return len(gold.Phrases) > 0 },
}

func evaluateKeyphrases(gold, predicted []text.Document) (Evaluation, error) {
	results, err := keyphrase.Evaluate(gold, predicted)
	e := &evaluation[keyphrase.Evaluation, keyphrase.Agreement]{results: results}
	e.add("identify", func(results keyphrase.Evaluation) float64 { return results.Identify().F1() })
	e.add("classify", func(results keyphrase.Evaluation) float64 { return results.Classify().F1() })
	e.add("relations", func(results keyphrase.Evaluation) float64 { return results.Relations().F1() })
	e.add("overall", func(results keyphrase.Evaluation) float64 { return results.Overall().F1() })
	return e, err
}

// KeyphraseScores is the result of eval for keyphrases.
type KeyphraseScores struct {
	Identify  measure            `json:"identify"`
	Classify  measure            `json:"classify"`
	Relations measure            `json:"relations"`
	Overall   measure            `json:"overall"`
	Classes   map[string]measure `json:"classes"`
	Confusion report.Matrix      `json:"confusion"`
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

func scoreKeyphrases(gold, predicted []text.Document, seed uint64) (Scores, error) {
	e, err := keyphrase.Evaluate(gold, predicted)
	if err != nil {
		return nil, err
	}
	by := func(count func(keyphrase.Evaluation) keyphrase.Counts) measure {
		return newMeasure(count(e), new(e.Interval(count, seed)))
	}
	r := KeyphraseScores{
		Identify:  by(keyphrase.Evaluation.Identify),
		Classify:  by(keyphrase.Evaluation.Classify),
		Relations: by(keyphrase.Evaluation.Relations),
		Overall:   by(keyphrase.Evaluation.Overall),
		Classes:   map[string]measure{},
		Confusion: Confusion(gold, predicted),
		Texts:     len(e),
	}
	for class, counts := range e.ByClass() {
		r.Classes[class] = newMeasure(counts, nil)
	}
	return r, nil
}

// Tables implements Scores.
func (r KeyphraseScores) Tables() []Table {
	rows := Table{
		measureHeader,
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
	if len(r.Confusion.Labels) == 0 {
		return []Table{rows}
	}
	matrix := Table{{"gold \\ predicted"}}
	for i, label := range r.Confusion.Labels {
		row := []string{plain.Printable(label)}
		matrix[0] = append(matrix[0], row[0])
		for _, count := range r.Confusion.Counts[i] {
			row = append(row, strconv.Itoa(count))
		}
		matrix = append(matrix, row)
	}
	return []Table{rows, matrix}
}

var measureHeader = []string{"", "precision", "recall", "F1", "95% interval", "predicted", "gold"}

func (m measure) row(name string) []string {
	return []string{
		name, decimal(m.Precision), decimal(m.Recall), decimal(m.F1), between(m.Interval),
		strconv.Itoa(m.Predicted), strconv.Itoa(m.Gold),
	}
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
		plot.section("1 if span and type are right",
			"A bubble’s area is in proportion to its number of predicted phrases."),
		{ID: "errors", Title: "The most confident errors", Tables: []report.Table{
			{Columns: report.Columns("", 2, "predicted", "gold", "score"), Rows: errors.top(3 * shown)},
		}},
		twinsSection(len(first), "an overall F1 of", agreement.Overall().F1(), nil),
	}
}

// OnlyTypes returns copies of the documents with only the phrases of the named types, spelt as they are named, and
// without relations. A name matches whatever its case, spaces and underscores.
func OnlyTypes(docs []text.Document, names []string) []text.Document {
	named := map[string]string{}
	for _, name := range slices.Backward(names) {
		named[format.FoldName(name)] = name
	}
	docs = slices.Clone(docs)
	for i, doc := range docs {
		var kept []text.Phrase
		for _, p := range doc.Phrases {
			if name, wanted := named[format.FoldName(p.Type)]; wanted {
				p.Type = name
				kept = append(kept, p)
			}
		}
		docs[i].Phrases = kept
		docs[i].Relations = nil
		docs[i].Summary = nil
	}
	return docs
}
