package keyword

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
)

// Examples is the document's first window, which has its title and most of its abstract, and a sample of the others.
// Those teach less for their cost, so the sample grows only with the root of their number.
func (h *Head) Examples(c *model.Corpus, doc int, random *rand.Rand) []model.Example {
	windows := h.network.Windows(h.network.Read(c.Docs[doc], c.Style), doc, c.Style)
	if len(windows) == 0 {
		return nil
	}
	later := windows[1:]
	random.Shuffle(len(later), func(i, j int) { later[i], later[j] = later[j], later[i] })
	sample := int(math.Sqrt(float64(len(later)))/3 + random.Float64())
	return model.EachAlone(slices.Clone(windows[:1+sample]))
}

// unlistedShare is the share of windows that a multilingual encoder learns without their stop words. From those it
// learns that no keyword starts or ends with a function word, which it needs for the languages that have no list.
const unlistedShare = 0.3

// AddLoss teaches a document's terms as a list, in which each has the logit of its best mention.
func (h *Head) AddLoss(s *model.States, c *model.Corpus) {
	for i, w := range s.Windows {
		doc := c.Docs[w.Doc]
		l := languageOf(w.Reading)
		if w.Multilingual && s.Graph.Random().Float64() < unlistedShare {
			l = unlisted
		}
		x, gold := newIndex(w.Reading, doc.Text, l), stems(doc.Keywords)
		here := x.startingIn(w.Core)
		mentions := x.mentions[here.Lo:here.Hi]
		logits := h.logits(s, i, x, mentions)

		var best []nn.Range // each term's row
		var targets []float32
		placeOf := map[int32]int{}
		for j, m := range mentions {
			place, seen := placeOf[m.term]
			if !seen {
				place = len(best)
				placeOf[m.term] = place
				best, targets = append(best, nn.At(j)), append(targets, 0)
			}
			if logits.Data[j] > logits.Data[best[place].Lo] {
				best[place] = nn.At(j)
			}
			if slices.Contains(gold, Stem(x.Form(m.tokens))) {
				targets[place] = 1
			}
		}
		terms := s.Graph.Pick(logits, best)
		s.Graph.SigmoidLoss(terms, targets, 4.0/model.BatchRows)
		s.Graph.ListLoss(terms, targets, []nn.Range{{Hi: len(best)}}, 0.1)
	}
}

// Judge returns the F1@10.
func (h *Head) Judge(ctx context.Context, c *model.Corpus) (float64, error) {
	docs := slices.Clone(c.Docs)
	if err := h.Extract(ctx, docs, Selection{}); err != nil {
		return 0, err
	}
	e, err := Evaluate(c.Docs, docs)
	return e.At(DefaultTop).F1(), err
}
