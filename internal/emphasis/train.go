package emphasis

import (
	"context"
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

const batchRows = 400

// CheckLabels makes sure that there is something to learn from the documents.
func CheckLabels(docs []text.Document) error {
	if !slices.ContainsFunc(docs, func(d text.Document) bool {
		return slices.ContainsFunc(d.Words, func(w text.Word) bool { return w.Score > 0 })
	}) {
		return errors.New("no word in the training data is stressed; mark some **like this**, or give the words scores")
	}
	return nil
}

// TrainNetwork trains an encoder on the Scores of the documents' Words. Cross-entropy makes a score estimate the
// share of raters, and a loss on pairs teaches the order within a text, which is all that Match_m sees.
func TrainNetwork(ctx context.Context, t model.Training) (model.Part, error) {
	if err := CheckLabels(t.Docs); err != nil {
		return model.Part{}, err
	}
	w, s := t.Weights(), settings{t.Base.Body}
	n, err := newNetwork(w, s, t.Base.Pretrained)
	if err != nil {
		return model.Part{}, err
	}
	n.encoder.Dropout = 0.1
	docs := inThreeCases(t.Docs)
	readings, windows, err := n.encoder.ReadAll(ctx, docs, cut)
	if err != nil {
		return model.Part{}, err
	}
	labels := make([][]label, len(docs))
	for i, doc := range docs {
		for _, word := range doc.Words {
			if pieces := readings[i].PiecesIn(word.Span); pieces.Len() > 0 {
				labels[i] = append(labels[i], label{pieces, float32(word.Score)})
			}
		}
	}

	plan := t.PlanOr(6, 3e-4, windows[:len(windows)/3], batchRows)
	if len(t.Validation) > 0 {
		plan.Judge = func() (float64, error) { return n.match(ctx, t.Validation) }
	}
	err = train.Run(ctx, w.Params, plan, func(random *rand.Rand) []train.Batch {
		chosen := make([]int, len(t.Docs)) // the case of each text in this epoch
		for i := range chosen {
			if draw := random.IntN(12); draw < 3 {
				chosen[i] = draw
			}
		}
		epoch := slices.DeleteFunc(slices.Clone(windows), func(w encoder.Window) bool {
			return w.Doc/len(chosen) != chosen[w.Doc%len(chosen)]
		})
		return n.encoder.Epoch(epoch, batchRows, random, func(g *nn.Graph, b encoder.Batch) { n.addLosses(g, b, labels) })
	})
	if err != nil {
		return model.Part{}, err
	}
	return t.Part(w, s, model.Labels{})
}

// inThreeCases returns the documents, then the same in capitals, and then in lower case, as posters and captions
// often come. Only ASCII letters change, so that the offsets hold.
func inThreeCases(docs []text.Document) []text.Document {
	all := slices.Clone(docs)
	for _, from := range []byte{'a', 'A'} {
		for _, doc := range docs {
			letters := []byte(doc.Text)
			for i, c := range letters {
				if from <= c && c < from+26 {
					letters[i] ^= 'a' ^ 'A'
				}
			}
			doc.Text = string(letters)
			all = append(all, doc)
		}
	}
	return all
}

func (n *network) addLosses(g *nn.Graph, b encoder.Batch, labels [][]label) {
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
	g.RankLoss(logits, shares, groups, 2.0/batchRows)
}

// match returns the network's mean Match_m.
func (n *network) match(ctx context.Context, gold []text.Document) (float64, error) {
	docs := slices.Clone(gold)
	for i := range docs {
		docs[i].Words = slices.Clone(docs[i].Words)
	}
	if err := n.Score(ctx, docs); err != nil {
		return 0, err
	}
	e, err := Evaluate(gold, docs)
	return e.Mean(), err
}
