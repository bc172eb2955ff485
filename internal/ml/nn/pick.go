package nn

import (
	"slices"

	"github.com/salient/salient/internal/ml/kernel"
)

// Picks stands for a tensor with a row for each range: the mean of From over it, or zeros if it is empty. With ranges
// of one row, it is a look-up.
type Picks struct {
	From   *Tensor
	Ranges []Range
}

// Ranges returns the n ranges that a function gives, in memory that lasts until Reset.
func (g *Graph) Ranges(n int, of func(i int) Range) []Range {
	first := len(g.ranges)
	for i := range n {
		g.ranges = append(g.ranges, of(i))
	}
	return slices.Clip(g.ranges[first:])
}

// Pick returns the tensor that Picks of x stand for.
func (g *Graph) Pick(x *Tensor, ranges []Range) *Tensor { return g.AddPicks(Picks{x, ranges}) }

// Mean is Pick for the n ranges that a function gives.
func (g *Graph) Mean(x *Tensor, n int, of func(i int) Range) *Tensor {
	return g.Pick(x, g.Ranges(n, of))
}

// AddPicks returns the sum of Picks of one shape, without storing any of them.
func (g *Graph) AddPicks(terms ...Picks) *Tensor {
	y := g.New(len(terms[0].Ranges), terms[0].From.Cols)
	g.step.picks = append(g.step.picks[:0], terms...)
	g.forward(step{y: y}, func(s *step, i int) {
		row := s.y.Row(i)
		clear(row)
		for _, p := range s.picks {
			r := p.Ranges[i]
			for j := r.Lo; j < r.Hi; j++ {
				kernel.AddScaled(row, p.From.Row(j), 1/float32(r.Len()))
			}
		}
	})
	if g.training() {
		g.recordPicks(y, slices.DeleteFunc(slices.Clone(terms), func(p Picks) bool { return !p.From.learns }))
	}
	return y
}

func (g *Graph) recordPicks(y *Tensor, learning []Picks) {
	if y.learns = len(learning) > 0; !y.learns {
		return
	}
	g.record(y, func(dy kernel.Matrix) {
		for _, p := range learning {
			dx := g.grad(p.From)
			for i, r := range p.Ranges {
				for j := r.Lo; j < r.Hi; j++ {
					kernel.AddScaled(dx.Row(j), dy.Row(i), 1/float32(r.Len()))
				}
			}
		}
	})
}
