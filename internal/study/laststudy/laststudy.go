// Package laststudy repeats the experiments of the LAST paper: Tables 1 and 2, and Figures 1 and 2.
//
// The paper's test labels were never published. Its columns for training on train and dev are matched here by the
// 7-fold cross-validation on those, and its columns for training on train alone by the score on dev.
package laststudy

import (
	"context"
	"slices"
	"time"

	"github.com/salient/salient/internal/emphasis/last"
	"github.com/salient/salient/internal/lang/syntax"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

// Options say what to run.
type Options struct {
	Train, Dev, Test []text.Document
	Inputs           model.Inputs
	Others           []study.System
	Quick            bool          // a part of train, and a tenth of the trees
	Limit            time.Duration // for the row "Def. 6,000"; zero for none
	Seed             uint64
	Warn             func(message string)
}

const (
	paperFolds = 7
	quickTexts = 700
)

// Study is the planned experiments, and their results once the plan has run.
type Study struct {
	Options
	plan      *steps.Plan
	models    *last.Models
	annotator syntax.Annotator

	whole, train *split                      // asked about the test texts, and about dev
	outOfFold    map[string]func() []float32 // by row, on train and dev
	dev          map[string]*outcome         // by row
	test         *outcome
	others       []*[]text.Document
	used         *modelNames
}

type modelNames struct{ BERT, StandIn string }

// Plan adds the study's steps to a plan.
func Plan(plan *steps.Plan, o Options) (s *Study, err error) {
	if o.Quick {
		o.Train = o.Train[:min(len(o.Train), quickTexts)]
	}
	s = &Study{Options: o, plan: plan, outOfFold: map[string]func() []float32{}, dev: map[string]*outcome{}}
	if s.whole, err = s.newSplit("train and dev", slices.Concat(o.Train, o.Dev), o.Test, paperFolds); err != nil {
		return nil, err
	}
	if s.train, err = s.newSplit("train", o.Train, o.Dev, last.InnerFolds); err != nil {
		return nil, err
	}

	const perText = 75 * time.Millisecond
	cost := time.Duration(len(s.whole.learnt)+len(s.whole.asked)) * perText
	s.used = steps.Add(plan, "embeddings", cost, s.embedAll)
	for _, other := range o.Others {
		s.others = append(s.others, other.Plan(plan, 10*time.Second, o.Dev))
	}
	s.planRows()
	return s, nil
}

func (s *Study) planRows() {
	var longest row
	for _, r := range slices.Concat(table1, table2) {
		if r.name == longDefault {
			longest = r
			continue
		}
		s.dev[r.name] = s.train.ask(r, 0)
		s.outOfFold[r.name] = s.whole.outOfFold(r)
		switch r.name {
		case fullBase:
			s.train.baseOutOfFold = s.train.outOfFold(r)
			s.train.baseAsked = s.dev[r.name]
			s.whole.baseOutOfFold = s.outOfFold[r.name]
			s.whole.baseAsked = s.whole.ask(r, 0)
		case fullExtended:
			s.test = s.whole.ask(r, 0)
		}
	}
	s.dev[longest.name] = s.train.ask(longest, s.Limit) // last, so that a fault in any other row shows first
}

// embedAll fills the cache of embeddings, and returns the names of the models that made them.
func (s *Study) embedAll(ctx context.Context, step steps.Step) (modelNames, error) {
	if _, err := s.embed(ctx, slices.Concat(s.whole.learnt, s.whole.asked), step.Progress); err != nil {
		return modelNames{}, err
	}
	names := modelNames{BERT: s.models.BERT.Name}
	if s.models.StandIn != nil {
		names.StandIn = s.models.StandIn.Name
	}
	return names, nil
}

// Submission returns the test texts as the extended system scores them, having learnt train and dev.
func (s *Study) Submission() []text.Document { return last.Scored(s.whole.asked, s.test.Predictions) }

func (s *Study) embed(ctx context.Context, texts []last.Text, progress func(float64)) (_ last.Embeddings, err error) {
	if s.models == nil {
		if s.models, err = last.OpenModels(ctx, s.Inputs, s.Warn); err != nil {
			return last.Embeddings{}, err
		}
	}
	return s.models.Embed(ctx, texts, s.plan.Path("embeddings"), progress)
}

func (s *Study) annotate(ctx context.Context, texts []last.Text) (_ []last.Item, err error) {
	if s.annotator == nil {
		if s.annotator, _, err = last.OpenAnnotator(ctx, s.Inputs); err != nil {
			return nil, err
		}
	}
	return last.Annotate(ctx, s.annotator, texts)
}
