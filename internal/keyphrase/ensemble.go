package keyphrase

import (
	"slices"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
)

// ensemble is the mean of several networks' finders, which have the same types. The first network cuts the windows,
// and each of the others reads those again.
type ensemble []member

type member struct {
	finder
	backbone *model.Backbone
}

// withMembers joins to a network's finder those of the request's other networks that give the same types.
func (e networkExtractor) withMembers(own finder, r Request) finder {
	all := ensemble{{own, e.Backbone}}
	for _, other := range networksAmong(r.Members) {
		if f, err := other.finder(r.Labels); err == nil && slices.Equal(f.types(), own.types()) {
			all = append(all, member{f, other.Backbone})
		}
	}
	if len(all) == 1 {
		return own
	}
	return all
}

func (e ensemble) types() []string  { return e[0].types() }
func (e ensemble) nesting() float64 { return e[0].nesting() }

func (e ensemble) threshold() (mean float64) {
	for _, m := range e {
		mean += m.threshold() / float64(len(e))
	}
	return mean
}

// leastOfMember is the score under which a member may give zero. It is fixed, so that no score depends on the
// threshold.
const leastOfMember = 0.01

func (e ensemble) scores(s *model.States, spans []nn.Range, _ float64) []float64 {
	means := make([]float64, len(spans))
	for _, m := range e {
		for i, score := range m.scores(m.backbone.Reread(s), spans, leastOfMember) {
			means[i] += score / float64(len(e))
		}
	}
	return means
}

func (e ensemble) typeLogits(s *model.States, spans []nn.Range) *nn.Tensor {
	means := s.Graph.Zeros(len(spans), len(e.types()))
	for _, m := range e {
		kernel.AddScaled(means.Data, m.typeLogits(m.backbone.Reread(s), spans).Data, 1/float32(len(e)))
	}
	return means
}

func networksAmong(extractors []Extractor) (networks []networkExtractor) {
	for _, extractor := range extractors {
		if network, ok := extractor.(networkExtractor); ok {
			networks = append(networks, network)
		}
	}
	return networks
}
