package eelectionstudy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// The paper's numbers, in per cent.
var (
	paperTypes  = []string{text.Material, text.Process, text.Task}
	paperShares = [2][]float64{{40, 44, 16}, {44, 47, 9}}
	// families are in the order in which the ensembles add them. Each has its mean, maximum and minimum, and the same
	// when trained on dev alone.
	families = []struct {
		eelection.Family
		name  string
		paper []float64
	}{
		{eelection.Stacker, "Stackers", []float64{67.11, 68, 65, 61.57, 64, 59}},
		{eelection.CharCNN, "CNNs", []float64{64.08, 65, 60, 58.32, 61, 54}},
		{eelection.ABLSTM, "AB-LSTMs", []float64{59.12, 64, 56}},
	}
	paperMajority  = []float64{69, 69, 68, 63, 63, 62}
	paperByClass   = [][]float64{{76, 71, 46}, {76, 72, 46}, {77, 72, 47, 65.33, 72, 69}} // then macro F1, classify and overall
	paperConfusion = [][]int{{710, 194, 0}, {218, 708, 28}, {22, 105, 67}}
	// paperByVectors has the stackers' mean, the same on dev alone, and the AB-LSTMs' where the paper gives it.
	paperByVectors = map[string][]float64{
		"komninos": {67.77, 63.83}, "levy": {67.61, 62.50, 57.80}, "glove-300": {67.38, 60.80}, "glove-100": {65.77, 59.50, 60.35}, "glove-50": {66.88, 61},
	}
)

// vote returns the test documents with the types that some members agree on.
func (s *Study) vote(voters ...voter) []text.Document {
	docs := withoutRelations(s.Test)
	var v eelection.Vote
	for _, voter := range voters {
		v.Add(*voter.opinion)
	}
	v.Apply(docs, s.types)
	return docs
}

// withoutRelations returns copies. The paper predicted no relations, but its scale counts the gold ones as missed.
func withoutRelations(docs []text.Document) []text.Document {
	docs = slices.Clone(docs)
	for i := range docs {
		docs[i].Phrases, docs[i].Relations = slices.Clone(docs[i].Phrases), nil
	}
	return docs
}

func (s *Study) evaluate(predicted []text.Document) keyphrase.Evaluation {
	e, _ := keyphrase.Evaluate(s.Test, predicted) // it fails only for other texts than the gold ones
	return e
}

func overall(e keyphrase.Evaluation) float64 { return 100 * e.Overall().F1() }

func (s *Study) compare(a, b []text.Document) study.Comparison {
	return study.Compare(s.evaluate(a), s.evaluate(b), func(e keyphrase.Evaluation) float64 { return e.Overall().F1() }, study.Permutations, s.Seed)
}

// scores returns the score of each member that is chosen.
func (s *Study) scores(voters []voter, chosen func(voter) bool) (scores []float64) {
	for _, v := range voters {
		if chosen(v) {
			scores = append(scores, overall(s.evaluate(s.vote(v))))
		}
	}
	return scores
}

func of(family eelection.Family) func(voter) bool {
	return func(v voter) bool { return v.Family == family }
}

// ensembles returns the votes of the stackers, of those and the CNNs, and of all.
func (s *Study) ensembles(voters []voter) (votes [][]text.Document) {
	var chosen []voter
	for _, f := range families {
		chosen = append(chosen, slices.DeleteFunc(slices.Clone(voters), func(v voter) bool { return v.Family != f.Family })...)
		votes = append(votes, s.vote(chosen...))
	}
	return votes
}

// mean is NaN for no values.
func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func spread(values []float64) []float64 {
	return []float64{mean(values), slices.Max(values), slices.Min(values)}
}

// beside makes a row of our numbers, with as many of the paper's as there are.
func beside(name string, ours, paper []float64) report.Row {
	row := report.Row{Name: name}
	for i, value := range ours {
		if row.Cells = append(row.Cells, report.Number(value)); i < len(paper) {
			row.Cells[i] = row.Cells[i].Beside(paper[i])
		}
	}
	return row
}

// Report sets out the results, once the plan has run.
func (s *Study) Report() *report.Report {
	votes := s.ensembles(s.full)
	confusion := study.Confusion(s.Test, votes[2])
	confusion.Caption = "This run"
	return &report.Report{
		Title: "EELECTION, reproduced",
		Lead: "An ensemble types the given keyphrases of ScienceIE’s test set (Eger and others, SemEval-2017 Task 10). Scores are micro F1 in " +
			"per cent, on the paper’s scale unless they say otherwise: “overall”, which counts every gold relation as missed.",
		Caveats: s.caveats(),
		Sections: []report.Section{
			{ID: "findings", Title: "The paper’s findings", Findings: s.findings(votes)},
			{ID: "table-1", Title: "Table 1: the classes’ shares", Tables: []report.Table{s.shares()}},
			{ID: "table-2", Title: "Table 2: members and votes", Tables: []report.Table{s.members(votes)}},
			{ID: "table-3", Title: "Table 3: F1 by class", Tables: []report.Table{s.byClass(votes)}},
			{ID: "table-4", Title: "Table 4: the confusion matrix of the whole ensemble", Matrices: []report.Matrix{
				confusion, {Caption: "The paper", Labels: paperTypes, Counts: paperConfusion},
			}},
			{ID: "vectors", Title: "Results by word vectors", Tables: []report.Table{s.byVectors()}},
			s.section5(),
		},
		Facts: []report.Fact{
			{Name: "members", Value: fmt.Sprintf("%d stackers, %d CNNs and %d AB-LSTMs; the paper had 90, 56 and 20", s.Counts.Stackers, s.Counts.CharCNNs, s.Counts.ABLSTMs)},
			{Name: "paragraphs", Value: fmt.Sprintf("%d in train, %d in dev, %d in test", len(s.Train), len(s.Dev), len(s.Test))},
			{Name: "seed", Value: fmt.Sprint(s.Seed)},
		},
	}
}

func (s *Study) caveats() (caveats []string) {
	if s.Quick {
		caveats = append(caveats, "This is a quick run, with few and small members. Its scores are too low.")
	}
	var run []string
	for _, set := range vectors.Sets() {
		if slices.Contains(s.vectorNames, set.Name) {
			run = append(run, set.Name)
		}
	}
	if len(run) < len(vectors.Sets()) {
		caveats = append(caveats, fmt.Sprintf("Of the paper’s five sets of word vectors, this run had %s.", cmp.Or(strings.Join(run, ", "), "none")))
	}
	if s.fields == nil {
		caveats = append(caveats, "No documents of known fields were given, so that experiment of section 5 is left out.")
	}
	if s.leftOut > 0 {
		caveats = append(caveats, fmt.Sprintf("%d paragraphs of the test set also stand in the training set. They were not learnt here.", s.leftOut))
	}
	return caveats
}

func (s *Study) shares() report.Table {
	t := report.Table{Columns: report.Columns("", 0, paperTypes...)}
	for i, docs := range [][]text.Document{slices.Concat(s.Train, s.Dev), s.Test} {
		examples, shares := eelection.Examples(docs, paperTypes), make([]float64, len(paperTypes))
		for _, e := range examples {
			if e.Class >= 0 {
				shares[e.Class] += 100 / float64(len(examples))
			}
		}
		t.Rows = append(t.Rows, beside([]string{"train and dev", "test"}[i], shares, paperShares[i]))
	}
	return t
}

func (s *Study) members(votes [][]text.Document) report.Table {
	measures := []string{"mean", "max", "min"}
	t := report.Table{Columns: slices.Concat(report.Columns("trained on train and dev", 1, measures...), report.Columns("on dev alone (*)", 1, measures...))}
	for _, f := range families {
		ours := slices.Concat(spread(s.scores(s.full, of(f.Family))), spread(s.scores(s.starred, of(f.Family))))
		t.Rows = append(t.Rows, beside(f.name, ours[:len(f.paper)], f.paper))
	}
	var full, starred []float64
	for i, vote := range s.ensembles(s.starred) {
		full, starred = append(full, overall(s.evaluate(votes[i]))), append(starred, overall(s.evaluate(vote)))
	}
	majority := beside("Majority", slices.Concat(spread(full), spread(starred)), paperMajority)
	majority.Note = "the three ensembles of Table 3"
	t.Rows = append(t.Rows, majority)
	return t
}

// classScores returns the F1 of each class, their mean, and the scores on both scales.
func (s *Study) classScores(predicted []text.Document) (scores []float64) {
	e := s.evaluate(predicted)
	for _, class := range paperTypes {
		scores = append(scores, 100*e.ByClass()[class].F1())
	}
	return append(scores, mean(scores), 100*e.Classify().F1(), overall(e))
}

var classColumns = report.Columns("", 1, slices.Concat(paperTypes, []string{"macro F1", "classify", "overall"})...)

func (s *Study) byClass(votes [][]text.Document) report.Table {
	t := report.Table{Columns: classColumns}
	var names []string
	for i, f := range families {
		names = append(names, f.name)
		t.Rows = append(t.Rows, beside(strings.Join(names, " + "), s.classScores(votes[i]), paperByClass[i]))
	}
	for i, other := range s.Others {
		t.Rows = append(t.Rows, beside(other.Name, s.classScores(withoutRelations(*s.others[i])), nil))
	}
	return t
}

func (s *Study) byVectors() report.Table {
	t := report.Table{Columns: report.Columns("", 1, "stackers", "stackers on dev alone", "AB-LSTMs", "% of words without a vector")}
	for i, name := range s.vectorNames {
		with := func(family eelection.Family) func(voter) bool {
			return func(v voter) bool { return v.Family == family && v.Vectors == i }
		}
		covered := (*s.coverage)[i]
		t.Rows = append(t.Rows, beside(filepath.Base(name), []float64{
			mean(s.scores(s.full, with(eelection.Stacker))), mean(s.scores(s.starred, with(eelection.Stacker))),
			mean(s.scores(s.full, with(eelection.ABLSTM))), 100 * float64(covered.Missing) / float64(covered.Words),
		}, paperByVectors[name]))
	}
	return t
}

func (s *Study) section5() report.Section {
	section := report.Section{ID: "section-5", Title: "Section 5: more than words", Tables: []report.Table{{Columns: classColumns}},
		Text: []string{"The first stacker was trained again with more features."}}
	if s.fields != nil {
		section.Text[0] += fmt.Sprintf(" A document’s field comes from another stacker on its mean word vector, which is right for %.0f%% of "+
			"held-out documents of %d fields. The paper’s was right for about 87%%.", 100*s.fields.Accuracy, len(s.Fields))
	}
	for _, v := range s.ablations {
		section.Tables[0].Rows = append(section.Tables[0].Rows, beside(v.name, s.classScores(s.vote(v)), nil))
	}
	return section
}
