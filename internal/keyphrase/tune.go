package keyphrase

import (
	"context"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// thresholds is the number of equal steps from 0 to 1 in which thresholds are tried.
const thresholds = 20

// tune calibrates the phrases' scores on documents that were not learnt, and then picks the threshold.
func (n *network) tune(ctx context.Context, gold []text.Document) error {
	docs := slices.Clone(gold)
	if err := n.Extract(ctx, docs, Request{Threshold: 1.0 / thresholds}); err != nil {
		return err
	}
	var scores, outcomes []float64
	for i, doc := range docs {
		right := map[text.Span]float64{}
		for _, p := range gold[i].Phrases {
			right[p.Span] = 1
		}
		for _, p := range doc.Phrases {
			scores, outcomes = append(scores, p.Score), append(outcomes, right[p.Span])
		}
	}
	n.Calibration = nn.Calibrate(scores, outcomes)
	threshold, f1, err := n.bestThreshold(ctx, gold)
	if f1 > 0 {
		n.labels.Threshold = threshold
	}
	return err
}

// bestThreshold finds the threshold with the best F1 on typed spans. Since choose takes the best spans first, the
// phrases at any threshold are among those at the lowest, and one pass serves for all.
func (n *network) bestThreshold(ctx context.Context, gold []text.Document) (threshold, f1 float64, err error) {
	docs := slices.Clone(gold)
	if err := n.Extract(ctx, docs, Request{Threshold: 1.0 / thresholds}); err != nil {
		return 0, 0, err
	}
	for step := 1; step <= thresholds/2; step++ { // with calibrated scores, the best is half the best F1
		least := float64(step) / thresholds
		for i := range docs {
			docs[i].Relations = nil
			docs[i].Phrases = slices.DeleteFunc(docs[i].Phrases, func(p text.Phrase) bool { return p.Score < least })
		}
		e, err := Evaluate(gold, docs)
		if err != nil {
			return 0, 0, err
		}
		if e.Classify().F1() > f1 {
			threshold, f1 = least, e.Classify().F1()
		}
	}
	return threshold, f1, nil
}
