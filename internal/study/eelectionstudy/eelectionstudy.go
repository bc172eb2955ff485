// Package eelectionstudy repeats the experiments of the EELECTION paper: Tables 1 to 4, and the ideas of its section 5.
// Of each member it keeps only the opinion on the test set.
package eelectionstudy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

// Options say what to run.
type Options struct {
	Train, Dev, Test []text.Document
	// Fields has some documents of each of several fields of science. Without two, that experiment is left out.
	Fields [][]text.Document
	Counts eelection.Counts // at least one of each
	Inputs model.Inputs
	Others []study.System
	Quick  bool // smaller members
	Seed   uint64
}

// Study is the planned experiments, and their results once the plan has run.
type Study struct {
	Options
	plan        *steps.Plan
	layout      eelection.Layout
	leftOut     int // paragraphs of train that are also in test
	types       []string
	vectorNames []string
	tables      []*vectors.Table

	coverage      *[]coverage
	full, starred []voter // trained on train and dev, and on dev alone
	fields        *fields
	ablations     []voter
	others        []*[]text.Document
}

type voter struct {
	eelection.Member
	name    string
	opinion *eelection.Opinion
}

// coverage is how many of the words in and around the phrases a set of vectors lacks.
type coverage struct{ Words, Missing int }

// Plan adds the study's steps to a plan.
func Plan(plan *steps.Plan, o Options) (*Study, error) {
	layout, err := layoutOf(plan)
	if err != nil {
		return nil, err
	}
	s := &Study{Options: o, plan: plan, layout: layout}
	s.Train = slices.DeleteFunc(slices.Clone(o.Train), func(doc text.Document) bool {
		return slices.ContainsFunc(o.Test, func(test text.Document) bool { return test.ID == doc.ID })
	})
	s.leftOut = len(o.Train) - len(s.Train)
	s.types = eelection.Types(s.trainAndDev())
	s.vectorNames = o.Counts.VectorNames(o.Inputs.Vectors)

	s.coverage = steps.Add(plan, "word vectors", 10*time.Second, s.measureCoverage)
	for _, other := range o.Others {
		s.others = append(s.others, other.Plan(plan, 30*time.Second, o.Test))
	}
	s.planMembers()
	s.planSection5()
	return s, nil
}

// layoutOf returns the layout that the study began with, since members of two could not be compared. The first release
// noted none.
func layoutOf(plan *steps.Plan) (eelection.Layout, error) {
	first, err := plan.First("layout", "pad before")
	if first == "" {
		return eelection.PadAfter, err
	}
	return eelection.PadBefore, err
}

func (s *Study) trainAndDev() []text.Document { return slices.Concat(s.Train, s.Dev) }

func (s *Study) allDocuments() []text.Document { return slices.Concat(s.Train, s.Dev, s.Test) }

func (s *Study) measureCoverage(ctx context.Context, _ steps.Step) (covered []coverage, err error) {
	task, err := s.task(ctx)
	words := eelection.Words(eelection.Examples(s.allDocuments(), nil))
	for _, table := range task.Vectors {
		covered = append(covered, coverage{len(words), eelection.Missing(table, words)})
	}
	return covered, err
}

func (s *Study) planMembers() {
	numbers := map[eelection.Family]int{}
	for _, m := range s.Counts.Draw(s.Seed, len(s.vectorNames)) {
		m.Layout = s.layout
		numbers[m.Family]++
		name := fmt.Sprint(m.Family, " ", numbers[m.Family])
		full := s.add(name, m, s.trainAndDev(), nil)
		starred := full // the authors trained only the other two families on dev alone
		if m.Family != eelection.ABLSTM {
			starred = s.add(name+", on dev alone", m, s.Dev, nil)
		}
		s.full = append(s.full, full)
		s.starred = append(s.starred, starred)
	}
}

func (s *Study) task(ctx context.Context) (eelection.Task, error) {
	for _, name := range s.vectorNames[len(s.tables):] {
		table, err := vectors.Open(ctx, s.Inputs.Hub, name)
		if err != nil {
			return eelection.Task{}, err
		}
		s.tables = append(s.tables, table)
	}
	return eelection.Task{Classes: len(s.types), Vectors: s.tables}, nil
}

// featureSource returns more features for each phrase of train, dev and test, in that order.
type featureSource func(ctx context.Context) ([][]float32, error)

// add plans the training of a member, and its opinion on the test set. With more features, it must learn train and dev.
func (s *Study) add(name string, m eelection.Member, learnt []text.Document, more featureSource) voter {
	m = s.scaled(m)
	examples := eelection.Examples(slices.Concat(learnt, s.Test), s.types)
	n := len(examples) - len(eelection.Examples(s.Test, nil))
	run := func(ctx context.Context, step steps.Step) (eelection.Opinion, error) {
		task, err := s.task(ctx)
		if err != nil {
			return nil, err
		}
		if more != nil {
			features, err := more(ctx)
			if err != nil {
				return nil, err
			}
			for i := range examples {
				examples[i].Extra = features[i]
			}
		}
		return trainAndClassify(ctx, m, task, examples[:n], examples[n:], step)
	}
	return voter{m, name, steps.Add(s.plan, name, m.Cost(n), run)}
}

func (s *Study) scaled(m eelection.Member) eelection.Member {
	if s.Quick {
		m.Folds = min(m.Folds, 3)
		m.Trees = min(m.Trees, 40)
		m.Filters = min(m.Filters, 200)
		m.Epochs = min(m.Epochs, 10)
	}
	return m
}

func trainAndClassify(
	ctx context.Context, m eelection.Member, task eelection.Task, learnt, asked []eelection.Example, step steps.Step,
) (eelection.Opinion, error) {
	set, err := m.Train(ctx, task, learnt, step.Progress)
	if err != nil {
		return nil, err
	}
	classify, err := m.Load(task, set)
	if err != nil {
		return nil, err
	}
	return classify(ctx, asked)
}
