package model

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/train"
)

// BatchRows is about how many pieces a batch holds.
const BatchRows = 400

const (
	dropout = 0.1
	// narrow is the width of MiniLM. Wider encoders have a few columns that would use up the levels of an integer, so
	// they learn in floats.
	narrow = 384
	// baseWidth is that of BERT-base.
	baseWidth = 768
	// peakRate is the learning rate of a whole encoder that is narrow.
	peakRate = 3e-4
	// leastSteps gives a small data set more epochs, since learning takes steps and not passes.
	leastSteps = 150
)

// TrainNetwork trains the base's backbone, and the heads that the corpora teach. The base's other heads stay.
func TrainNetwork(ctx context.Context, t Training) (Part, error) {
	part := t.Base.Clone()
	for _, c := range t.Corpora {
		c.Peers = t.Corpora
	}
	for _, kind := range t.Kinds {
		teachers := Teaching(t.Corpora, kind.Name)
		if len(teachers) == 0 {
			continue
		}
		if err := kind.Prepare(&part, teachers); err != nil {
			return Part{}, err
		}
	}
	w := &nn.Weights{Use: nn.Training, From: part.Tensors, Fresh: rand.New(rand.NewPCG(t.Plan.Seed, 0))}
	w.Rounded = part.Body.Encoder.Width <= narrow
	n, err := NewNetwork(w, part, t.Kinds)
	if err != nil {
		return Part{}, err
	}

	plan := t.Plan
	plan.Rate = cmp.Or(plan.Rate, defaultRate(n.Body))
	if plan.Epochs == 0 {
		steps := len(n.epoch(t.Corpora, rand.New(rand.NewPCG(plan.Seed, 0))))
		plan.Epochs = max(t.DefaultEpochs, leastSteps/max(steps, 1))
	}
	if len(t.Validation) > 0 {
		plan.Judge = func() (float64, error) { return n.judge(ctx, t.Validation) }
	}
	err = train.Run(ctx, w.Params, plan, func(random *rand.Rand) []train.Batch { return n.epoch(t.Corpora, random) })
	if err != nil {
		return Part{}, err
	}
	if err := n.Tune(ctx, t.Validation); err != nil {
		return Part{}, err
	}
	part.Tensors, part.Heads = w.Store(), n.StoredHeads()
	return part, nil
}

// defaultRate falls with the square of an encoder's width. Adapters take twice the peak rate, except on a large
// encoder, which a long run at that rate can push into giving every word the same state.
func defaultRate(b Body) float64 {
	switch {
	case b.Adapters != nil && b.Encoder.Width > baseWidth:
		return peakRate
	case b.Adapters != nil:
		return 2 * peakRate
	}
	narrowness := min(1, narrow/float64(b.Encoder.Width))
	return peakRate * narrowness * narrowness
}

// StoredHeads returns the heads as they now are.
func (n *Network) StoredHeads() (heads []StoredHead) {
	for _, head := range n.Heads {
		heads = append(heads, head.Stored())
	}
	return heads
}

// taughtBy returns the heads that the corpus has labels for, in the corpus's order.
func (n *Network) taughtBy(c *Corpus) (heads []Head) {
	for _, name := range c.Heads {
		if i := slices.IndexFunc(n.Heads, func(h Head) bool { return h.Stored().Name == name }); i >= 0 {
			heads = append(heads, n.Heads[i])
		}
	}
	return heads
}

// epoch returns the batches of all the corpora, shuffled. A batch holds examples of one corpus.
func (n *Network) epoch(corpora []*Corpus, random *rand.Rand) (batches []train.Batch) {
	for _, c := range corpora {
		heads := n.taughtBy(c)
		var examples []Example
		for _, doc := range c.draw(random) {
			examples = append(examples, heads[0].Examples(c, doc, random)...)
		}
		shuffle(examples, random)
		for _, windows := range pack(examples) {
			batches = append(batches, func(g *nn.Graph) {
				states := n.Encode(g, n.Encoder.Stack(windows), c.Style)
				for _, head := range heads {
					head.AddLoss(states, c)
				}
			})
		}
	}
	shuffle(batches, random)
	return batches
}

func shuffle[T any](items []T, random *rand.Rand) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// pack joins examples into batches of about BatchRows rows.
func pack(examples []Example) (batches [][]encoder.Window) {
	rows := BatchRows // in the last batch
	for _, example := range examples {
		more := encoder.Rows(example)
		if more == 0 {
			continue
		}
		if rows+more/2 >= BatchRows {
			batches, rows = append(batches, nil), 0
		}
		last := len(batches) - 1
		batches[last] = append(batches[last], example...)
		rows += more
	}
	return batches
}

// judge returns the mean over the corpora of the score of each one's first head.
func (n *Network) judge(ctx context.Context, corpora []*Corpus) (mean float64, err error) {
	for _, c := range corpora {
		score, err := n.taughtBy(c)[0].Judge(ctx, c)
		if err != nil {
			return 0, err
		}
		mean += score / float64(len(corpora))
	}
	return mean, nil
}

// Tune has each head pick its thresholds on the corpora that have labels for it.
func (n *Network) Tune(ctx context.Context, corpora []*Corpus) error {
	for _, head := range n.Heads {
		if labelled := Teaching(corpora, head.Stored().Name); len(labelled) > 0 {
			if err := head.Tune(ctx, labelled); err != nil {
				return err
			}
		}
	}
	return nil
}
