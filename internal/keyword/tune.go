package keyword

import (
	"context"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// leastToTune is the number of documents below which the best of many rankings would be the luckiest.
const leastToTune = 200

// trial is a corpus with the evidence for each of its documents.
type trial struct {
	gold     []text.Document
	evidence []*evidence
}

// Tune picks the ranking with the best F1 at 5 and 10, in the mean over the corpora, and calibrates its scores.
func (h *Head) Tune(ctx context.Context, corpora []*model.Corpus) error {
	if len(model.Documents(corpora)) < leastToTune {
		return nil
	}
	trials := make([]trial, len(corpora))
	for i, c := range corpora {
		trials[i] = trial{gold: c.Docs, evidence: make([]*evidence, len(c.Docs))}
		keep := func(doc int, e *evidence) { trials[i].evidence[doc] = e }
		if err := h.network.Predict(ctx, c.Docs, c.Style, h.observe(c.Docs, keep)); err != nil {
			return err
		}
	}
	best := -1.0
	for _, r := range rankingsToTry() {
		score := 0.0
		for _, t := range trials {
			e, _ := t.evaluate(r)
			score += e.At(DefaultTop/2).F1() + e.At(DefaultTop).F1()
		}
		if score > best {
			best, h.ranking = score, r
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	h.ranking.Calibration = calibrate(h.ranking, trials)
	return nil
}

func rankingsToTry() (rankings []ranking) {
	for _, mean := range []float32{0, 0.5} {
		for _, phrase := range []float32{0, 0.2, 0.4, 0.6} {
			for _, compound := range []float32{0, 0.5, 1, 1.5} {
				rankings = append(rankings, ranking{Mean: mean, Phrase: phrase, Compound: compound})
			}
		}
	}
	return rankings
}

func (t trial) evaluate(r ranking) (Evaluation, []text.Document) {
	predicted := make([]text.Document, len(t.gold))
	for i, e := range t.evidence {
		predicted[i].Keywords = r.keywords(e, Selection{})
	}
	evaluation, _ := Evaluate(t.gold, predicted) // they are as many
	return evaluation, predicted
}

func calibrate(r ranking, trials []trial) nn.Calibration {
	var scores, outcomes []float64
	for _, t := range trials {
		_, predicted := t.evaluate(r)
		for i, doc := range predicted {
			gold := stems(t.gold[i].Keywords)
			for _, k := range doc.Keywords {
				outcome := 0.0
				if slices.Contains(gold, Stem(k.Text)) {
					outcome = 1
				}
				scores, outcomes = append(scores, k.Score), append(outcomes, outcome)
			}
		}
	}
	return nn.Calibrate(scores, outcomes)
}
