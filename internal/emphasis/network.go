package emphasis

import (
	"context"
	"encoding/json"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Scorer is what every emphasis model is. It is safe for concurrent use.
type Scorer interface {
	// Score sets the Score of each of the documents' Words, whose spans may cut the text in any way.
	Score(ctx context.Context, docs []text.Document) error
}

// network is a fine-tuned encoder with one logit for each piece. A word's logit is the mean of its pieces'.
type network struct {
	encoder *encoder.Encoder
	shapes  *nn.Tensor // [encoder.Shapes, width]
	logit   *nn.Linear
}

type settings struct{ model.Body }

// cut keeps windows about as long as the posters and quotations that emphasis is learnt from.
var cut = encoder.Cut{Limit: 64, Aim: 14, RunOn: 64}

// LoadNetwork opens what TrainNetwork made.
func LoadNetwork(part model.Part, use nn.Use) (Scorer, error) {
	var s settings
	if err := json.Unmarshal(part.Settings, &s); err != nil {
		return nil, err
	}
	return newNetwork(&nn.Weights{Use: use, From: part.Tensors}, s, part.Pretrained)
}

func newNetwork(w *nn.Weights, s settings, pretrained *model.Pretrained) (*network, error) {
	e, err := s.Build(w, pretrained)
	if err != nil {
		return nil, err
	}
	w.Pace = 5
	n := &network{encoder: e, shapes: w.Embedding("shapes", encoder.Shapes, e.Width), logit: w.Linear("emphasis.logit", 1, e.Width)}
	return n, w.Err
}

// logits returns one for each row of the batch.
func (n *network) logits(g *nn.Graph, b encoder.Batch) *nn.Tensor {
	states := n.encoder.Encode(g, b.IDs, b.Texts, g.Pick(n.shapes, b.Shapes()))
	return g.Linear(n.logit, g.Dropout(states, n.encoder.Dropout))
}

func (n *network) Score(ctx context.Context, docs []text.Document) error {
	readings, windows, err := n.encoder.ReadAll(ctx, docs, cut)
	if err != nil {
		return err
	}
	logits := make([][]float32, len(docs)) // [doc][piece]
	for i, r := range readings {
		logits[i] = make([]float32, r.Len())
	}
	err = n.encoder.Infer(ctx, windows, func(g *nn.Graph, b encoder.Batch, _ int) {
		out := n.logits(g, b).Data
		for i, w := range b.Windows {
			rows := b.Rows(i, w.CorePieces())
			copy(logits[w.Doc][w.CorePieces().Lo:], out[rows.Lo:rows.Hi])
		}
	})
	for i, doc := range docs {
		for j := range doc.Words {
			word := &doc.Words[j]
			word.Score = 0
			if pieces := readings[i].PiecesIn(word.Span); pieces.Len() > 0 {
				word.Score = nn.Sigmoid(kernel.Sum(logits[i][pieces.Lo:pieces.Hi]) / float32(pieces.Len()))
			}
		}
	}
	return err
}
