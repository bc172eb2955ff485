package laststudy

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/salient/salient/internal/emphasis/last"
	"github.com/salient/salient/internal/ml/trees"
	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

// split is some texts to learn from, cut into folds, and others to be asked about. Nothing of the others reaches the
// trees, not even through the bins or the choice of columns.
type split struct {
	*Study
	name          string
	learnt, asked []last.Text
	labels        []float32
	folds         int
	foldOf        []int

	// The full base system's predictions, which are the extended system's first feature.
	baseOutOfFold func() []float32
	baseAsked     *outcome

	binned map[binning]*trees.Data // of the learnt texts
	raw    map[block]trees.Block   // of the asked texts
}

type binning struct {
	block
	maxBin int
}

// outcome is the result of a step.
type outcome struct {
	Predictions []float32 `json:"predictions"`
	Trees       int       `json:"trees"`
}

func (s *Study) newSplit(name string, learnt, asked []text.Document, k int) (*split, error) {
	foldOf, err := folds.Deal(learnt, k, s.Seed)
	p := &split{Study: s, name: name, learnt: last.Read(learnt), asked: last.Read(asked), folds: k, foldOf: foldOf}
	p.labels = last.Labels(p.learnt)
	p.binned = map[binning]*trees.Data{}
	p.raw = map[block]trees.Block{}
	return p, err
}

// features returns a row's features of the learnt and of the asked texts.
func (s *split) features(ctx context.Context, r row) (*trees.Data, []trees.Block, error) {
	var learnt []*trees.Data
	var asked []trees.Block
	for _, b := range r.blocks {
		key := binning{b, r.params.MaxBin}
		if s.binned[key] == nil {
			add := s.addContext
			if slices.Contains(embeddings, b) {
				add = s.addEmbeddings
			}
			if err := add(ctx, key.maxBin); err != nil {
				return nil, nil, err
			}
		}
		if data := s.binned[key]; data.Columns() > 0 {
			learnt, asked = append(learnt, data), append(asked, s.raw[b])
		}
	}
	joined, err := trees.Join(learnt...)
	return joined, asked, err
}

func (s *split) add(ctx context.Context, maxBin int, names []block, learnt, asked []trees.Block) (err error) {
	for i, name := range names {
		if s.binned[binning{name, maxBin}], err = trees.Bin(ctx, maxBin, learnt[i]); err != nil {
			return err
		}
		s.raw[name] = asked[i]
	}
	return nil
}

func (s *split) addEmbeddings(ctx context.Context, maxBin int) error {
	learnt, err := s.embed(ctx, s.learnt, func(float64) {})
	if err != nil {
		return err
	}
	asked, err := s.embed(ctx, s.asked, func(float64) {})
	if err != nil {
		return err
	}
	return s.add(ctx, maxBin, embeddings, learnt.Blocks(), asked.Blocks())
}

func (s *split) addContext(ctx context.Context, maxBin int) error {
	learntItems, err := s.annotate(ctx, s.learnt)
	if err != nil {
		return err
	}
	askedItems, err := s.annotate(ctx, s.asked)
	if err != nil {
		return err
	}
	learnt := []trees.Block{trees.Dense{Columns: 1, Values: s.baseOutOfFold()}}
	asked := []trees.Block{trees.Dense{Columns: 1, Values: s.baseAsked.Predictions}}
	for _, features := range []last.Features{last.LR, last.REP} {
		columns := features.Columns(learntItems)
		l, a := features.Block(learntItems, columns), features.Block(askedItems, columns)
		learnt = append(learnt, l, last.BM25(l, l))
		asked = append(asked, a, last.BM25(a, l))
	}
	return s.add(ctx, maxBin, []block{predicted, lr, lrBM25, rep, repBM25}, learnt, asked)
}

// scaled returns the row's settings for this run, and about how long they take on a share of the learnt texts.
func (s *split) scaled(r row, share float64) (trees.Params, time.Duration) {
	p := r.params
	p.Seed = s.Seed
	if s.Quick {
		p = last.Shortened(p, max(30, p.NumIterations/10))
	}
	return p, time.Duration(r.cost * float64(p.NumIterations) * share * float64(len(s.labels)))
}

func boosting(step steps.Step) trees.Run {
	progress := func(done, total int) { step.Progress(float64(done) / float64(total)) }
	return trees.Run{Checkpoint: step.Checkpoint, Progress: progress}
}

// outOfFold plans a step for each fold. Once they have run, the function gives a prediction for every learnt token.
func (s *split) outOfFold(r row) func() []float32 {
	params, cost := s.scaled(r, 1-1/float64(s.folds))
	outcomes := make([]*outcome, s.folds)
	rows := make([]last.Fold, s.folds)
	for fold := range s.folds {
		rows[fold] = last.NewFold(s.learnt, s.foldOf, fold)
		name := fmt.Sprintf("%s on %s, fold %d", r.name, s.name, fold+1)
		run := func(ctx context.Context, step steps.Step) (o outcome, err error) {
			data, _, err := s.features(ctx, r)
			if err != nil {
				return o, err
			}
			predictions, err := rows[fold].Predict(ctx, data, s.labels, params, boosting(step))
			return outcome{predictions, params.NumIterations}, err
		}
		outcomes[fold] = steps.Add(s.plan, name, cost, run)
	}
	return func() []float32 {
		all := make([]float32, len(s.labels))
		for fold, o := range outcomes {
			for i, row := range rows[fold].HeldOut {
				all[row] = o.Predictions[i]
			}
		}
		return all
	}
}

// ask plans a step that learns all the texts and predicts the asked ones. With a limit, it makes do with the trees
// that it has grown by then.
func (s *split) ask(r row, limit time.Duration) *outcome {
	params, cost := s.scaled(r, 1)
	if limit > 0 {
		cost = min(cost, limit*time.Duration(runtime.GOMAXPROCS(0)))
	}
	name := r.name + " on " + s.name
	return steps.Add(s.plan, name, cost, func(ctx context.Context, step steps.Step) (o outcome, err error) {
		data, asked, err := s.features(ctx, r)
		if err != nil {
			return o, err
		}
		limited := ctx
		if limit > 0 {
			var cancel context.CancelFunc
			limited, cancel = context.WithTimeout(ctx, limit)
			defer cancel()
		}
		m, err := trees.Boost(limited, data, s.labels, params, boosting(step))
		outOfTime := m != nil && ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded)
		if err != nil && !outOfTime {
			return o, err
		}
		predictions, err := m.Predict(ctx, asked...)
		return outcome{last.Float32s(predictions), m.Iterations()}, err
	})
}
