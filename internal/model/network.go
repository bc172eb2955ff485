package model

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/sys/parallel"
	"github.com/salient/salient/text"
)

// Network is a backbone and its heads. Once it is trained, it is safe for concurrent use.
type Network struct {
	*Backbone
	Heads []Head
}

// Head is the part of a head that training and storing need. How it predicts is its job's affair; see [Prediction].
type Head interface {
	// Stored returns the head's labels, threshold and settings as they now are.
	Stored() StoredHead
	// Examples cuts the corpus's document with that index for one epoch. The first head that a corpus teaches does this
	// for all.
	Examples(c *Corpus, doc int, random *rand.Rand) []Example
	// AddLoss adds to the graph what a batch of the corpus teaches the head, for about [BatchRows] rows.
	AddLoss(s *States, c *Corpus)
	// Judge scores the head, up to 1, on a corpus that is not learnt.
	Judge(ctx context.Context, c *Corpus) (float64, error)
	// Tune calibrates the trained head and picks its thresholds, on one or more such corpora.
	Tune(ctx context.Context, corpora []*Corpus) error
}

// Example is windows of one document that are learnt in one batch.
type Example []encoder.Window

// EachAlone makes an example of each window.
func EachAlone(windows []encoder.Window) []Example {
	examples := make([]Example, len(windows))
	for i := range windows {
		examples[i] = windows[i : i+1]
	}
	return examples
}

// HeadKind is how one kind of head comes to be.
type HeadKind struct {
	Name string
	Job  text.Job
	// Prepare readies a part for corpora that teach the head. It sets the stored head, with the labels that it is to
	// have, and forgets any tensors that do not suit those.
	Prepare func(part *Part, corpora []*Corpus) error
	// Build makes the head from w. The network has the heads of the kinds that are listed before this one.
	Build func(n *Network, w *nn.Weights, stored StoredHead) (Head, error)
}

// NewNetwork builds a part from w, whose tensors are the part's.
func NewNetwork(w *nn.Weights, part Part, kinds []HeadKind) (*Network, error) {
	if part.Body == nil {
		return nil, errors.New("it has no backbone")
	}
	for _, stored := range part.Heads {
		if !slices.ContainsFunc(kinds, func(k HeadKind) bool { return k.Name == stored.Name && k.Job == stored.Job }) {
			return nil, fmt.Errorf("it has the head %q, which this Salient lacks; install a newer one", stored.Name)
		}
	}
	backbone, err := newBackbone(w, part)
	if err != nil {
		return nil, err
	}
	n := &Network{Backbone: backbone}
	for _, kind := range kinds {
		stored, ok := part.Head(kind.Name)
		if !ok {
			continue
		}
		w.RateScale = HeadRateScale
		head, err := kind.Build(n, w, stored)
		if err != nil {
			return nil, err
		}
		n.Heads = append(n.Heads, head)
	}
	return n, w.Err
}

// HeadOf returns the network's head of that type, or nil.
func HeadOf[H Head](n *Network) (none H) {
	for _, head := range n.Heads {
		if h, ok := head.(H); ok {
			return h
		}
	}
	return none
}

// Prediction is what some heads do for the documents of one call. Each method is called concurrently, and only after
// all calls of the one before it.
type Prediction interface {
	// Start is told how a document was read, and how many windows it has.
	Start(doc int, r *encoder.Reading, windows int)
	// Observe is shown each batch of windows. The states last only for the call.
	Observe(s *States)
	// Finish writes a document's result.
	Finish(doc int)
}

// Predict encodes the documents once, for all the predictions.
func (n *Network) Predict(
	ctx context.Context, docs []text.Document, style text.Style, predictions ...Prediction,
) error {
	windows := make([][]encoder.Window, len(docs))
	err := parallel.Each(ctx, len(docs), func(i int) {
		reading := n.Read(docs[i], style)
		windows[i] = n.Windows(reading, i, style)
		for _, p := range predictions {
			p.Start(i, reading, len(windows[i]))
		}
	})
	if err != nil {
		return err
	}
	err = n.Encoder.Infer(ctx, slices.Concat(windows...), func(g *nn.Graph, b encoder.Batch, _ int) {
		states := n.Encode(g, b, style)
		for _, p := range predictions {
			p.Observe(states)
		}
	})
	if err != nil {
		return err
	}
	return parallel.Each(ctx, len(docs), func(i int) {
		for _, p := range predictions {
			p.Finish(i)
		}
	})
}
