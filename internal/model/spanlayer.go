package model

import "github.com/salient/salient/internal/ml/nn"

// SpanLayer gives a span of tokens a state, from those of its first token, its last and all of them, and its length.
// The heads that score spans each have one.
type SpanLayer struct {
	first, last, inside *nn.Linear
	lengths             *nn.Tensor // [longest, width]
	longest             int
	dropout             float32
}

// NewSpanLayer makes a layer of that width, whose tensors' names start with the prefix.
func NewSpanLayer(w *nn.Weights, b *Backbone, prefix string, width, longest int) SpanLayer {
	return SpanLayer{
		first:   w.Linear(prefix+"first", width, b.Width()),
		last:    w.Linear(prefix+"last", width, b.Width()),
		inside:  w.Linear(prefix+"inside", width, b.Width()),
		lengths: w.Embedding(prefix+"lengths", longest, width),
		longest: longest,
		dropout: b.Dropout(),
	}
}

// Forward returns [spans, width] for ranges of rows in States.Tokens. The features, each of that shape, are added
// before the activation.
func (l SpanLayer) Forward(s *States, spans []nn.Range, features ...*nn.Tensor) *nn.Tensor {
	g, n := s.Graph, len(spans)
	firsts := g.Ranges(n, func(i int) nn.Range { return nn.At(spans[i].Lo) })
	lasts := g.Ranges(n, func(i int) nn.Range { return nn.At(spans[i].Hi - 1) })
	lengths := g.Ranges(n, func(i int) nn.Range { return nn.At(min(spans[i].Len(), l.longest) - 1) })
	sum := g.AddPicks(
		nn.Picks{From: s.Projected(l.first), Ranges: firsts},
		nn.Picks{From: s.Projected(l.last), Ranges: lasts},
		nn.Picks{From: l.lengths, Ranges: lengths},
		nn.Picks{From: s.Projected(l.inside), Ranges: spans},
	)
	if len(features) > 0 {
		sum = g.Add(append(features, sum)...)
	}
	return g.Dropout(g.GELU(sum), l.dropout)
}
