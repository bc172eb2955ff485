package nn

import (
	"slices"

	"github.com/salient/salient/internal/ml/kernel"
)

// Add returns the sum of two or more tensors of one shape.
func (g *Graph) Add(terms ...*Tensor) *Tensor {
	y := g.New(terms[0].Rows, terms[0].Cols)
	g.step.terms = append(g.step.terms[:0], terms...)
	g.forward(step{y: y}, func(s *step, i int) {
		sum := s.terms[0].Row(i)
		for _, x := range s.terms[1:] {
			kernel.Add(s.y.Row(i), sum, x.Row(i))
			sum = s.y.Row(i)
		}
	})
	if g.records(y, terms...) {
		terms := slices.Clone(terms)
		g.record(y, func(dy kernel.Matrix) {
			for _, x := range terms {
				g.pass(x, dy)
			}
		})
	}
	return y
}

// pass adds dy to x's gradient.
func (g *Graph) pass(x *Tensor, dy kernel.Matrix) {
	switch {
	case !x.learns:
	case x.Grad == nil:
		x.Grad = g.floats(len(x.Data))
		g.rows(x, func(i int) { copy(x.Grad[i*x.Cols:], dy.Row(i)) })
	default:
		dx := g.grad(x)
		g.rows(x, func(i int) { kernel.Add(dx.Row(i), dx.Row(i), dy.Row(i)) })
	}
}

// give is pass for a dy that nothing else will use, which can then become x's gradient without a copy.
func (g *Graph) give(x *Tensor, dy kernel.Matrix) {
	if x.learns && x.Grad == nil {
		x.Grad = dy.Data
		return
	}
	g.pass(x, dy)
}

// GELU applies the activation. Unless a gradient will come back through it, it overwrites x.
func (g *Graph) GELU(x *Tensor) *Tensor {
	y := x
	if g.learns(x) {
		y = g.New(x.Rows, x.Cols)
		y.learns = true
		g.record(y, func(dy kernel.Matrix) {
			dx := g.grad(x)
			g.rows(x, func(i int) { kernel.AddGELUGrad(dx.Row(i), x.Row(i), dy.Row(i)) })
		})
	}
	g.forward(step{y: y, x: x}, func(s *step, i int) { kernel.GELU(s.y.Row(i), s.x.Row(i)) })
	return y
}

// Dropout zeroes a random share p of x in training, and returns x itself otherwise.
func (g *Graph) Dropout(x *Tensor, p float32) *Tensor {
	if !g.training() || p == 0 {
		return x
	}
	y, seed := g.New(x.Rows, x.Cols), g.random.Uint32()
	drop := func(dst, src kernel.Matrix) {
		g.rows(x, func(i int) { kernel.Dropout(dst.Row(i), src.Row(i), p, seed+uint32(i*x.Cols)) })
	}
	drop(y.Matrix, x.Matrix)
	if g.records(y, x) {
		g.record(y, func(dy kernel.Matrix) {
			drop(dy, dy)
			g.give(x, dy)
		})
	}
	return y
}

// Range is the rows from Lo up to Hi.
type Range struct{ Lo, Hi int }

// At is the range of row i alone.
func At(i int) Range { return Range{i, i + 1} }

// Len is the number of rows.
func (r Range) Len() int { return r.Hi - r.Lo }

// Shift moves the range by that many rows.
func (r Range) Shift(by int) Range { return Range{r.Lo + by, r.Hi + by} }

// Has reports whether row i is in the range.
func (r Range) Has(i int) bool { return r.Lo <= i && i < r.Hi }

// Within returns the part of r that is in bounds, which is empty if they do not meet.
func (r Range) Within(bounds Range) Range {
	lo := max(r.Lo, bounds.Lo)
	return Range{lo, max(lo, min(r.Hi, bounds.Hi))}
}
