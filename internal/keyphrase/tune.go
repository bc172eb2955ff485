package keyphrase

import (
	"context"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// thresholds is the number of equal steps from 0 to 1 in which thresholds are tried.
const thresholds = 20

// trial is labelled documents, and copies of them with the phrases that pass the lowest threshold.
type trial struct{ gold, found []text.Document }

// add tries a finder on the corpora. It leaves out the phrases of types that a corpus does not annotate, of which
// nobody can say that they are wrong.
func (t *trial) add(ctx context.Context, n *model.Network, f finder, corpora ...*model.Corpus) error {
	for _, c := range corpora {
		found := slices.Clone(c.Docs)
		prediction := newPrediction(found, f, nil, Request{Threshold: 1.0 / thresholds})
		if err := n.Predict(ctx, found, c.Style, prediction); err != nil {
			return err
		}
		annotated := func(doc text.Document) text.Document {
			unannotated := func(p text.Phrase) bool { return !slices.Contains(c.Types, p.Type) }
			doc.Phrases = slices.DeleteFunc(slices.Clone(doc.Phrases), unannotated)
			doc.Relations = nil
			return doc
		}
		for i := range found {
			t.gold = append(t.gold, annotated(c.Docs[i]))
			t.found = append(t.found, annotated(found[i]))
		}
	}
	return nil
}

// calibratePhrases fits the predicted phrases' scores to how often their spans are right, and rewrites them so.
func calibratePhrases(gold, predicted []text.Document) nn.Calibration {
	var scores, outcomes []float64
	for i, doc := range predicted {
		right := map[text.Span]float64{}
		for _, p := range gold[i].Phrases {
			right[p.Span] = 1
		}
		for _, p := range doc.Phrases {
			scores = append(scores, p.Score)
			outcomes = append(outcomes, right[p.Span])
		}
	}
	calibration := nn.Calibrate(scores, outcomes)
	for _, doc := range predicted {
		for i, p := range doc.Phrases {
			doc.Phrases[i].Score = calibration.Apply(p.Score)
		}
	}
	return calibration
}

// calibrateRelations fits the predicted relations' scores to how often they are right, and rewrites them so.
func calibrateRelations(gold, predicted []text.Document) nn.Calibration {
	type triple struct {
		from, to relationEnd
		relation string
	}
	tripleOf := func(doc text.Document, r text.Relation) triple {
		if r.Type == text.SynonymOf && doc.Phrases[r.From].Start > doc.Phrases[r.To].Start {
			r.From, r.To = r.To, r.From
		}
		from, to := doc.Phrases[r.From], doc.Phrases[r.To]
		return triple{relationEnd{from.Span, from.Type}, relationEnd{to.Span, to.Type}, r.Type}
	}
	var scores, outcomes []float64
	for i, doc := range predicted {
		right := map[triple]float64{}
		for _, r := range gold[i].Relations {
			right[tripleOf(gold[i], r)] = 1
		}
		for _, r := range doc.Relations {
			scores = append(scores, r.Score)
			outcomes = append(outcomes, right[tripleOf(doc, r)])
		}
	}
	calibration := nn.Calibrate(scores, outcomes)
	for _, doc := range predicted {
		for i, r := range doc.Relations {
			doc.Relations[i].Score = calibration.Apply(r.Score)
		}
	}
	return calibration
}

// bestThreshold finds the threshold with the best F1 on typed spans. Since choose takes the best spans first, the
// phrases at any threshold are among those at the lowest, and one pass serves for all.
func (t *trial) bestThreshold() (threshold, f1 float64, err error) {
	return sweep(t.gold, t.found, Evaluation.Classify, func(doc *text.Document, least float64) {
		doc.Phrases = slices.DeleteFunc(doc.Phrases, func(p text.Phrase) bool { return p.Score < least })
	})
}

// sweep cuts the documents at rising thresholds, and returns the one with the best F1. With calibrated scores that is
// half the best F1, so it looks no higher than a half.
func sweep(
	gold, docs []text.Document, measure func(Evaluation) Counts, cut func(*text.Document, float64),
) (threshold, f1 float64, err error) {
	threshold = 0.5
	for step := 1; step <= thresholds/2; step++ {
		least := float64(step) / thresholds
		for i := range docs {
			cut(&docs[i], least)
		}
		e, err := Evaluate(gold, docs)
		if err != nil {
			return 0, 0, err
		}
		if score := measure(e).F1(); score > f1 {
			threshold, f1 = least, score
		}
	}
	return threshold, f1, nil
}
