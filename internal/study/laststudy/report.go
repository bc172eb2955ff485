package laststudy

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/emphasis/last"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// results are the evaluations of each row and other system, by name.
type results struct {
	*Study
	folded, onDev map[string]study.Evaluation
}

// Report sets out the results, once the plan has run.
func (s *Study) Report() (_ *report.Report, err error) {
	r := results{s, map[string]study.Evaluation{}, map[string]study.Evaluation{}}
	gold := slices.Concat(s.Train, s.Dev)
	evaluate := func(gold, predicted []text.Document) study.Evaluation {
		e, failed := study.Emphasis.Evaluate(gold, predicted)
		err = cmp.Or(err, failed)
		return e
	}
	for name, predictions := range s.outOfFold {
		r.folded[name] = evaluate(gold, last.Scored(s.whole.learnt, predictions()))
	}
	for name, o := range s.dev {
		r.onDev[name] = evaluate(s.Dev, last.Scored(s.train.asked, o.Predictions))
	}
	withOthers := slices.Clone(table2)
	for i, other := range s.Others {
		withOthers = append(withOthers, row{name: other.Name})
		r.onDev[other.Name] = evaluate(s.Dev, *s.others[i])
	}
	if err != nil {
		return nil, err
	}

	extended := last.Scored(s.whole.learnt, s.outOfFold[fullExtended]())
	analyses := study.Emphasis.Analyse(gold, extended)
	analyses[0].Title = "Figure 2: true and predicted scores of the extended system, in cross-validation"
	return &report.Report{
		Title: "LAST, reproduced",
		Lead: "Boosted trees on precomputed embeddings choose the words to stress (Bestgen, SemEval-2020 Task 10). " +
			"All scores are Match_m.",
		Caveats: s.caveats(),
		Sections: append([]report.Section{
			{ID: "findings", Title: "The paper’s findings", Findings: r.findings(gold, extended)},
			{ID: "table-1", Title: "Table 1: the base system", Tables: []report.Table{r.table(table1)}},
			{ID: "table-2", Title: "Table 2: the extended system", Tables: []report.Table{r.table(withOthers)}},
			r.figure1(),
		}, analyses...),
		Facts: []report.Fact{
			{Name: "BERT", Value: s.used.BERT},
			{Name: "ELMo", Value: cmp.Or(s.used.StandIn, s.Inputs.ELMo)},
			{Name: "texts", Value: fmt.Sprintf("%d in train, %d in dev", len(s.Train), len(s.Dev))},
			{Name: "seed", Value: fmt.Sprint(s.Seed)},
		},
	}, nil
}

func (s *Study) caveats() (caveats []string) {
	add := func(format string, args ...any) { caveats = append(caveats, fmt.Sprintf(format, args...)) }
	add("The paper’s numbers are on the task’s test set, whose labels were never published. Ours are from 7-fold " +
		"cross-validation on train and dev, and from dev. They show the same effects or fail to, but cannot be " +
		"ranked against the paper’s.")
	if s.Quick {
		add("This is a quick run, on %d training texts with a tenth of the trees. Its scores are too low.",
			len(s.Train))
	}
	if !strings.HasPrefix(s.used.BERT, last.PaperBERT+"@") {
		add("BERT is %s, not the paper’s %s.", withoutRevision(s.used.BERT), last.PaperBERT)
	}
	if s.used.StandIn != "" {
		add("ELMo’s weights were not given. Wherever a row says ELMo, %s stands in.", withoutRevision(s.used.StandIn))
	}
	if s.Inputs.CoNLLU == "" {
		add("Lemmas, tags, governors and entities are from Salient’s own annotator, not from CoreNLP.")
	}
	return caveats
}

func withoutRevision(name string) string {
	name, _, _ = strings.Cut(name, "@")
	return name
}

func (r results) table(rows []row) report.Table {
	measures := []string{"1", "2", "3", "4", "mean"}
	t := report.Table{Columns: slices.Concat(
		report.Columns("cross-validation on train and dev", 3, measures...),
		report.Columns("dev, trained on train", 3, measures...),
	)}
	for _, row := range rows {
		line := report.Row{Name: row.name}
		if row.name == longDefault {
			line.Note = fmt.Sprintf("dev only, with %d trees", r.dev[row.name].Trees)
		}
		for side, e := range []study.Evaluation{r.folded[row.name], r.onDev[row.name]} {
			cells := make([]report.Cell, len(measures))
			for i := range cells {
				if e != nil {
					cells[i] = report.Number(e.Scores()[i])
				}
				if row.paper[side] != nil {
					cells[i] = cells[i].Beside(row.paper[side][i])
				}
			}
			line.Cells = append(line.Cells, cells...)
		}
		t.Rows = append(t.Rows, line)
	}
	return t
}

// compare tests two rows in cross-validation, or on dev if one of them was run only there.
func (r results) compare(a, b string) (c study.Comparison, where string) {
	results, where := r.folded, "cross-validation"
	if results[a] == nil || results[b] == nil {
		results, where = r.onDev, "dev"
	}
	return results[a].Compare(results[b], emphasis.MaxM, study.Permutations, r.Seed), where
}

func (r results) figure1() report.Section {
	paper, ours := figure1[0], figure1[0]
	t := report.Table{Columns: report.Columns("", 3, "on", "difference", "95% from", "to", "p")}
	for i, name := range figure1[1:] {
		c, where := r.compare(figure1[i], name)
		paper = paper + " " + figure1Signs[i] + " " + name
		ours = ours + " " + c.Sign() + " " + name
		t.Rows = append(t.Rows, report.Row{Name: figure1[i] + " against " + name, Cells: []report.Cell{
			{Text: where},
			report.Number(c.Difference),
			report.Number(c.Interval[0]),
			report.Number(c.Interval[1]),
			report.Number(c.PValue),
		}})
	}
	method := fmt.Sprintf("Neighbours are compared by a paired test of %d permutations, at the level %v.",
		study.Permutations, study.Significance)
	return report.Section{
		ID:       "figure-1",
		Title:    "Figure 1: significant differences",
		Text:     []string{method},
		Formulas: []report.Fact{{Name: "the paper", Value: paper}, {Name: "this run", Value: ours}},
		Tables:   []report.Table{t},
	}
}

func (r results) findings(gold, extended []text.Document) []report.Finding {
	// finding holds if every pair of rows has the sign.
	finding := func(claim, sign string, pairs ...[2]string) report.Finding {
		f := report.Finding{Claim: claim, Holds: true}
		for _, pair := range pairs {
			c, where := r.compare(pair[0], pair[1])
			f.Holds = f.Holds && c.Sign() == sign
			evidence := fmt.Sprintf("%s %s %s on %s: %v.", pair[0], c.Sign(), pair[1], where, c)
			f.Evidence = strings.TrimSpace(f.Evidence + " " + evidence)
		}
		return f
	}
	low, high := meanError(gold, extended, 0, 2.5/9), meanError(gold, extended, 7.5/9, 1)
	return []report.Finding{
		finding("The tuned settings beat LightGBM’s defaults.", "<",
			[2]string{shortDefault, fullBase}, [2]string{longDefault, fullBase}),
		finding("With the defaults, 6,000 trees beat 100.", "<", [2]string{shortDefault, longDefault}),
		finding("Embeddings beyond BERT’s layer 22 make no significant difference.", "=",
			[2]string{"B22", "B22 + ELMo"}, [2]string{"B22", "B22 + ELMo + B12"}, [2]string{"B22", fullBase}),
		finding("The extended system is significantly better than the base system.", "<",
			[2]string{fullBase, fullExtended}),
		{
			Claim: "The highest scores are the hardest to predict.",
			Holds: high > low,
			Evidence: fmt.Sprintf("The mean error is %.2f where 8 or 9 raters stressed a token, "+
				"and %.2f where 2 or fewer did.", high, low),
		},
		finding("Weighting the contextual features might help (proposed, not tried).", "<",
			[2]string{fullExtended, weighted}),
	}
}

// meanError is that of the words whose true score is in a range.
func meanError(gold, predicted []text.Document, from, to float64) float64 {
	var sum, n float64
	for i, doc := range gold {
		for j, word := range doc.Words {
			if from <= word.Score && word.Score <= to {
				sum += math.Abs(word.Score - predicted[i].Words[j].Score)
				n++
			}
		}
	}
	return sum / max(n, 1)
}
