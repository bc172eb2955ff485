package keyphrase

import (
	"context"
	"errors"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Extractor is what every keyphrase model is. It is safe for concurrent use.
type Extractor interface {
	// Extract sets the documents' Phrases and Relations. Given phrases keep their places.
	Extract(ctx context.Context, docs []text.Document, r Request) error
}

// Request says what is left for an Extractor to do.
type Request struct {
	SpansGiven, TypesGiven bool
	// Threshold is the least score of a phrase that is found. Zero is the model's own.
	Threshold float64
	// Labels, if there are any, name the types. The network must then have [Names].
	Labels []string
	// Along are other predictions for the same pass of a network's encoder.
	Along []model.Prediction
	// Members are other extractors. A network works together with those that give the same types or relations.
	Members []Extractor
}

// finder is a head that finds and types phrases, among a set of types. Its spans are ranges of token rows.
type finder interface {
	types() []string
	threshold() float64
	// nesting is the score from which one phrase may lie inside another.
	nesting() float64
	// scores gives the probability that each span is a phrase. It may give zero for one that is under least.
	scores(s *model.States, spans []nn.Range, least float64) []float64
	// typeLogits is [spans, types].
	typeLogits(s *model.States, spans []nn.Range) *nn.Tensor
}

// NewExtractor returns the Extractor of a network.
func NewExtractor(n *model.Network) Extractor { return networkExtractor{n} }

type networkExtractor struct{ *model.Network }

func (e networkExtractor) Extract(ctx context.Context, docs []text.Document, r Request) error {
	f, err := e.finder(r.Labels)
	if err != nil {
		return err
	}
	p := newPrediction(docs, e.withMembers(f, r), e.linker(r.Members), r)
	return e.Predict(ctx, docs, "", append([]model.Prediction{p}, r.Along...)...)
}

// finder chooses between the network's fixed types and types by name. [DefaultTypes] follows it.
func (e networkExtractor) finder(labels []string) (finder, error) {
	spans, names := model.HeadOf[*Spans](e.Network), model.HeadOf[*Names](e.Network)
	if len(labels) == 0 && names != nil {
		labels = names.stored.Labels
	}
	switch {
	case len(labels) == 0 && spans != nil:
		return spans, nil
	case len(labels) > 0 && names != nil:
		return names.finder(labels), nil
	}
	return nil, errors.New("the model has no head for these types of phrase")
}

// DefaultTypes returns the stored head whose labels are the part's types of phrase, unless a caller names others.
func DefaultTypes(part model.Part) model.StoredHead {
	if names, _ := part.Head(namesName); len(names.Labels) > 0 {
		return names
	}
	spans, _ := part.Head(spansName)
	return spans
}
