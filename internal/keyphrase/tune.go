package keyphrase

import (
	"context"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// thresholds is the number of equal steps from 0 to 1 in which thresholds are tried.
const thresholds = 20

// tune calibrates the phrases' scores on documents that were not learnt, and then picks the thresholds.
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
	if err != nil {
		return err
	}
	if f1 > 0 {
		n.labels.Threshold = threshold
	}
	return n.tuneLinks(ctx, gold)
}

// tuneLinks picks the least probability of a relation, if there are enough relations to tell.
func (n *network) tuneLinks(ctx context.Context, gold []text.Document) error {
	const enough = 30
	docs, trial := slices.Clone(gold), *n
	trial.LinkThreshold = 1.0 / thresholds
	if err := trial.Extract(ctx, docs, Request{SpansGiven: true, TypesGiven: true}); err != nil {
		return err
	}
	threshold, counts, err := sweep(gold, docs, Evaluation.Relations, func(doc *text.Document, least float64) {
		doc.Relations = slices.DeleteFunc(doc.Relations, func(r text.Relation) bool { return r.Score < least })
	})
	if counts.Gold >= enough {
		n.LinkThreshold = threshold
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
	threshold, counts, err := sweep(gold, docs, Evaluation.Classify, func(doc *text.Document, least float64) {
		doc.Relations = nil
		doc.Phrases = slices.DeleteFunc(doc.Phrases, func(p text.Phrase) bool { return p.Score < least })
	})
	return threshold, counts.F1(), err
}

// sweep cuts the documents at rising thresholds, and returns the one with the best F1. With calibrated scores that is
// half the best F1, so it looks no higher than a half.
func sweep(gold, docs []text.Document, measure func(Evaluation) Counts, cut func(*text.Document, float64)) (threshold float64, best Counts, err error) {
	for step := 1; step <= thresholds/2; step++ {
		least := float64(step) / thresholds
		for i := range docs {
			cut(&docs[i], least)
		}
		e, err := Evaluate(gold, docs)
		if err != nil {
			return 0, Counts{}, err
		}
		if counts := measure(e); counts.F1() > best.F1() {
			threshold, best = least, counts
		}
	}
	return threshold, best, nil
}
