package keyphrase

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Spans is the head that finds phrases, and gives each one of a fixed set of types.
type Spans struct {
	network *model.Network
	stored  model.StoredHead
	spanSettings

	layer               model.SpanLayer
	found               *nn.Linear
	spanType, tokenType *nn.Linear
}

type spanSettings struct {
	// Calibration gives the probability that a span is a phrase.
	Calibration nn.Calibration `json:"calibration,omitzero"`
}

const (
	spansName = "spans"
	spanWidth = 128
	// priorLogit is where a head starts that scores spans: about one candidate in fifty is a phrase.
	priorLogit = -4
)

// SpansKind makes [Spans].
var SpansKind = model.HeadKind{Name: spansName, Job: text.Keyphrases, Prepare: prepareSpans, Build: buildSpans}

func prepareSpans(part *model.Part, corpora []*model.Corpus) error {
	types := model.Union(corpora, typesOf)
	if len(types) == 0 {
		return errNoPhrases
	}
	before, existed := part.Head(spansName)
	if hasAll(before.Labels, types) { // a few corrections need not show every type
		types = before.Labels
	} else {
		part.Forget("type.")
	}
	if !existed {
		part.Tensors["span.found.bias"] = tensors.Filled(priorLogit, 1)
	}
	for _, c := range corpora {
		warnOfMisfits(c)
		warnOfConflicts(c)
	}
	part.SetHead(model.StoredHead{Name: spansName, Job: text.Keyphrases, Labels: types, Threshold: 0.25})
	return nil
}

func buildSpans(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
	types := len(stored.Labels)
	if types == 0 {
		return nil, errors.New("the model has no types of phrase")
	}
	h := &Spans{
		network:   n,
		stored:    stored,
		layer:     model.NewSpanLayer(w, n.Backbone, "span.", spanWidth, maxTokens),
		found:     w.Linear("span.found", 1, spanWidth),
		spanType:  w.Linear("type.span", types, spanWidth),
		tokenType: w.Linear("type.tokens", types, n.Width()),
	}
	return h, stored.ReadSettings(&h.spanSettings)
}

// Stored is part of [model.Head].
func (h *Spans) Stored() model.StoredHead { return h.stored.WithSettings(h.spanSettings) }

// Logits says of each range of token rows whether it is a phrase: [spans, 1].
func (h *Spans) Logits(s *model.States, rows []nn.Range) *nn.Tensor {
	return s.Graph.Linear(h.found, h.layer.Forward(s, rows))
}

// typeLogits is [spans, types].
func (h *Spans) typeLogits(s *model.States, rows []nn.Range) *nn.Tensor {
	g := s.Graph
	return g.Add(g.Linear(h.spanType, h.layer.Forward(s, rows)), g.Linear(h.tokenType, g.Pick(s.Tokens(), rows)))
}

func (h *Spans) types() []string    { return h.stored.Labels }
func (h *Spans) threshold() float64 { return h.stored.Threshold }
func (h *Spans) nesting() float64   { return 0.6 }

func (h *Spans) scores(s *model.States, rows []nn.Range, _ float64) []float64 {
	scores := make([]float64, len(rows))
	for i, logit := range h.Logits(s, rows).Data {
		scores[i] = h.Calibration.Probability(logit)
	}
	return scores
}

// Examples is part of [model.Head].
func (h *Spans) Examples(c *model.Corpus, doc int, random *rand.Rand) []model.Example {
	return cutAtRandom(h.network, c, doc, random)
}

// AddLoss learns a phrase's score as its probability, so that one model can teach another. Of a span that the corpus
// leaves unmarked, it learns only that the span is of none of the corpus's types.
func (h *Spans) AddLoss(s *model.States, c *model.Corpus) {
	var marked, unmarked, typed []nn.Range
	var scores []float32
	var classes []int
	for i, w := range s.Windows {
		mentions := labelled(w, c)
		for _, span := range candidates(w, w.Core) {
			if here := at(mentions, span); len(here) > 0 {
				marked = append(marked, s.TokenRows(i, span))
				scores = append(scores, float32(here[0].score))
			} else {
				unmarked = append(unmarked, s.TokenRows(i, span))
			}
		}
		for _, m := range likely(startingIn(mentions, w.Core)) {
			typed = append(typed, s.TokenRows(i, m.tokens))
			classes = append(classes, slices.Index(h.types(), c.Docs[w.Doc].Phrases[m.index].Type))
		}
	}
	excluded := make([]bool, len(h.types()))
	for class, name := range h.types() {
		excluded[class] = slices.Contains(c.Types, name)
	}

	g := s.Graph
	g.SigmoidLoss(h.Logits(s, marked), scores, lossWeight)
	g.SoftmaxLoss(h.typeLogits(s, typed), classes, lossWeight)
	if slices.Contains(excluded, false) {
		g.AbsenceLoss(h.Logits(s, unmarked), h.typeLogits(s, unmarked), excluded, lossWeight)
	} else { // the same loss, without the work of typing
		g.SigmoidLoss(h.Logits(s, unmarked), make([]float32, len(unmarked)), lossWeight)
	}
}

// Judge returns the F1 on typed spans at the best threshold.
func (h *Spans) Judge(ctx context.Context, c *model.Corpus) (float64, error) {
	var t trial
	if err := t.add(ctx, h.network, h, c); err != nil {
		return 0, err
	}
	_, f1, err := t.bestThreshold()
	return f1, err
}

// Tune calibrates the phrases' scores, and then picks the threshold.
func (h *Spans) Tune(ctx context.Context, corpora []*model.Corpus) error {
	h.Calibration = nn.Calibration{}
	var t trial
	if err := t.add(ctx, h.network, h, corpora...); err != nil {
		return err
	}
	h.Calibration = calibratePhrases(t.gold, t.found)
	threshold, f1, err := t.bestThreshold()
	if f1 > 0 {
		h.stored.Threshold = threshold
	}
	return err
}
