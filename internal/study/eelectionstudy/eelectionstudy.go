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
func Plan(plan *steps.Plan, o Options) *Study {
	given := len(o.Train)
	o.Train = slices.DeleteFunc(slices.Clone(o.Train), func(doc text.Document) bool {
		return slices.ContainsFunc(o.Test, func(test text.Document) bool { return test.ID == doc.ID })
	})
	learnt := slices.Concat(o.Train, o.Dev)
	s := &Study{Options: o, plan: plan, leftOut: given - len(o.Train)}
	s.types, s.vectorNames = eelection.Types(learnt), o.Counts.VectorNames(o.Inputs.Vectors)
	s.coverage = steps.Add(plan, "word vectors", 10*time.Second, func(ctx context.Context, _ steps.Step) (covered []coverage, err error) {
		task, err := s.task(ctx)
		words := eelection.Words(eelection.Examples(slices.Concat(learnt, o.Test), nil))
		for _, table := range task.Vectors {
			covered = append(covered, coverage{len(words), eelection.Missing(table, words)})
		}
		return covered, err
	})
	for _, other := range o.Others {
		s.others = append(s.others, steps.Add(plan, other.Name, 30*time.Second, func(ctx context.Context, _ steps.Step) ([]text.Document, error) {
			return other.Predict(ctx, o.Test)
		}))
	}
	numbers := map[eelection.Family]int{}
	for _, m := range o.Counts.Draw(o.Seed, len(s.vectorNames)) {
		numbers[m.Family]++
		name := fmt.Sprint(m.Family, " ", numbers[m.Family])
		full := s.add(name, m, learnt, nil)
		starred := full // the authors' mistake did not touch the AB-LSTMs
		if m.Family != eelection.ABLSTM {
			starred = s.add(name+", on dev alone", m, o.Dev, nil)
		}
		s.full, s.starred = append(s.full, full), append(s.starred, starred)
	}
	first := s.full[0]
	s.ablations = []voter{first, s.add("with tags, relations and entities", first.Member, learnt, s.syntaxFeatures)}
	if len(o.Fields) > 1 {
		s.fields = s.classifyFields(first.Member)
		s.ablations = append(s.ablations, s.add("with the document’s field", first.Member, learnt, s.fieldFeatures))
	}
	return s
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

// extra returns more features for each phrase of train, dev and test, in that order.
type extra func(ctx context.Context) ([][]float32, error)

// add plans the training of a member, and its opinion on the test set. With more features, it must learn train and dev.
func (s *Study) add(name string, m eelection.Member, learnt []text.Document, more extra) voter {
	m = s.scaled(m)
	examples := eelection.Examples(slices.Concat(learnt, s.Test), s.types)
	n := len(examples) - len(eelection.Examples(s.Test, nil))
	return voter{m, name, steps.Add(s.plan, name, m.Cost(n), func(ctx context.Context, step steps.Step) (eelection.Opinion, error) {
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
		return opinion(ctx, m, task, examples[:n], examples[n:], step)
	})}
}

func (s *Study) scaled(m eelection.Member) eelection.Member {
	if s.Quick {
		m.Folds, m.Trees, m.Filters, m.Epochs = min(m.Folds, 3), min(m.Trees, 40), min(m.Filters, 200), min(m.Epochs, 10)
	}
	return m
}

func opinion(ctx context.Context, m eelection.Member, task eelection.Task, learnt, asked []eelection.Example, step steps.Step) (eelection.Opinion, error) {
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
