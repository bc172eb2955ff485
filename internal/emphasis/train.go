package emphasis

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// label is a word's pieces and the share of raters who stressed it.
type label struct {
	pieces nn.Range
	share  float32
}

// TrainNetwork fine-tunes an encoder on the Scores of the documents' Words. Cross-entropy makes a score estimate
// the share of raters, and a loss on pairs teaches the order within a text, which is all that Match_m sees.
func TrainNetwork(ctx context.Context, t model.Training) (model.Part, error) {
	const batchRows = 400
	if !slices.ContainsFunc(t.Docs, func(d text.Document) bool {
		return slices.ContainsFunc(d.Words, func(w text.Word) bool { return w.Score > 0 })
	}) {
		return model.Part{}, errors.New("no word in the training data is stressed; mark some **like this**, or give the words scores")
	}
	w, s := t.Weights(), settings{Encoder: t.Base.Config}
	n, err := newNetwork(w, s)
	if err != nil {
		return model.Part{}, err
	}
	n.encoder.Dropout = 0.1
	readings, windows, err := n.encoder.ReadAll(ctx, t.Docs, cut)
	if err != nil {
		return model.Part{}, err
	}
	labels := make([][]label, len(t.Docs))
	for i, doc := range t.Docs {
		for _, word := range doc.Words {
			if pieces := readings[i].PiecesIn(word.Span); pieces.Len() > 0 {
				labels[i] = append(labels[i], label{pieces, float32(word.Score)})
			}
		}
	}

	loss := func(g *nn.Graph, b encoder.Batch) {
		var rows, groups []nn.Range
		var shares []float32
		for i, window := range b.Windows {
			first := len(rows)
			for _, l := range labels[window.Doc] {
				if window.CorePieces().Has(l.pieces.Lo) {
					rows, shares = append(rows, b.Rows(i, l.pieces.Within(window.Pieces()))), append(shares, l.share)
				}
			}
			groups = append(groups, nn.Range{Lo: first, Hi: len(rows)})
		}
		logits := g.Pick(n.logits(g, b), rows)
		g.SigmoidLoss(logits, shares, 1.0/batchRows)
		g.RankLoss(logits, shares, groups, 1.0/batchRows)
	}
	plan := t.PlanOr(4, 2e-4, windows, batchRows)
	err = train.Run(ctx, w.Params, plan, func(random *rand.Rand) []train.Batch {
		return n.encoder.Epoch(windows, batchRows, random, loss)
	})
	if err != nil {
		return model.Part{}, err
	}
	encoded, err := json.Marshal(s)
	return model.Part{Settings: encoded, Tensors: w.Store()}, err
}
