package eelectionstudy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// beside makes a row of our numbers, with as many of the paper's as there are.
func beside(name string, ours, paper []float64) report.Row {
	row := report.Row{Name: name}
	for i, value := range ours {
		cell := report.Number(value)
		if i < len(paper) {
			cell = cell.Beside(paper[i])
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}

// Report sets out the results, once the plan has run.
func (s *Study) Report() *report.Report {
	votes := s.ensembles(s.full)
	confusion := study.Confusion(s.Test, votes[2])
	confusion.Caption = "This run"
	members := fmt.Sprintf("%d stackers, %d CNNs and %d AB-LSTMs; the paper had 90, 56 and 20",
		s.Counts.Stackers, s.Counts.CharCNNs, s.Counts.ABLSTMs)
	paragraphs := fmt.Sprintf("%d in train, %d in dev, %d in test", len(s.Train), len(s.Dev), len(s.Test))
	return &report.Report{
		Title: "EELECTION, reproduced",
		Lead: "An ensemble types the given keyphrases of ScienceIE’s test set (Eger and others, " +
			"SemEval-2017 Task 10). Scores are micro F1 in per cent, on the paper’s scale unless they say " +
			"otherwise: “overall”, which counts every gold relation as missed.",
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
			{Name: "members", Value: members},
			{Name: "paragraphs", Value: paragraphs},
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
		names := cmp.Or(strings.Join(run, ", "), "none")
		caveats = append(caveats, fmt.Sprintf("Of the paper’s five sets of word vectors, this run had %s.", names))
	}
	if s.layout == eelection.PadAfter {
		caveats = append(caveats, "An earlier Salient began this run, so its members pad a short phrase after its "+
			"words, which lowers their scores. To pad as the authors do, run it again in another folder.")
	}
	if s.fields == nil {
		caveats = append(caveats,
			"No documents of known fields were given, so that experiment of section 5 is left out.")
	}
	if s.leftOut > 0 {
		caveats = append(caveats, fmt.Sprintf(
			"%d paragraphs of the test set also stand in the training set. They were not learnt here.", s.leftOut))
	}
	return caveats
}

func (s *Study) shares() report.Table {
	t := report.Table{Columns: report.Columns("", 0, paperTypes...)}
	for i, docs := range [][]text.Document{s.trainAndDev(), s.Test} {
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
	t := report.Table{Columns: slices.Concat(
		report.Columns("trained on train and dev", 1, measures...),
		report.Columns("on dev alone (*)", 1, measures...),
	)}
	for _, f := range families {
		full := meanMaxMin(s.scores(s.full, inFamily(f.Family)))
		starred := meanMaxMin(s.scores(s.starred, inFamily(f.Family)))
		t.Rows = append(t.Rows, beside(f.name, slices.Concat(full, starred)[:len(f.paper)], f.paper))
	}
	var full, starred []float64
	for i, vote := range s.ensembles(s.starred) {
		full = append(full, overall(s.evaluate(votes[i])))
		starred = append(starred, overall(s.evaluate(vote)))
	}
	majority := beside("Majority", slices.Concat(meanMaxMin(full), meanMaxMin(starred)), paperMajority)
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
	titles := []string{"stackers", "stackers on dev alone", "AB-LSTMs", "% of words without a vector"}
	t := report.Table{Columns: report.Columns("", 1, titles...)}
	for i, name := range s.vectorNames {
		with := func(family eelection.Family) func(voter) bool {
			return func(v voter) bool { return v.Family == family && v.Vectors == i }
		}
		covered := (*s.coverage)[i]
		t.Rows = append(t.Rows, beside(filepath.Base(name), []float64{
			mean(s.scores(s.full, with(eelection.Stacker))),
			mean(s.scores(s.starred, with(eelection.Stacker))),
			mean(s.scores(s.full, with(eelection.ABLSTM))),
			100 * float64(covered.Missing) / float64(covered.Words),
		}, paperByVectors[name]))
	}
	return t
}

func (s *Study) section5() report.Section {
	summary := "The first stacker was trained again with more features."
	if s.fields != nil {
		summary += fmt.Sprintf(" A document’s field comes from another stacker on its mean word vector, which is "+
			"right for %.0f%% of held-out documents of %d fields. The paper’s was right for about 87%%.",
			100*s.fields.Accuracy, len(s.Fields))
	}
	t := report.Table{Columns: classColumns}
	for _, v := range s.ablations {
		t.Rows = append(t.Rows, beside(v.name, s.classScores(s.vote(v)), nil))
	}
	return report.Section{
		ID:     "section-5",
		Title:  "Section 5: more than words",
		Text:   []string{summary},
		Tables: []report.Table{t},
	}
}
