package nn

import "github.com/salient/salient/internal/ml/kernel"

// Add returns the sum of two or more tensors of one shape.
func (g *Graph) Add(terms ...*Tensor) *Tensor {
	y := g.New(terms[0].Rows, terms[0].Cols)
	g.rows(y, func(i int) {
		sum := terms[0].Row(i)
		for _, x := range terms[1:] {
			kernel.Add(y.Row(i), sum, x.Row(i))
			sum = y.Row(i)
		}
	})
	if g.records(y, terms...) {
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
	if x.learns {
		dx := g.grad(x)
		g.rows(x, func(i int) { kernel.Add(dx.Row(i), dx.Row(i), dy.Row(i)) })
	}
}

// GELU applies the activation. In inference it overwrites x.
func (g *Graph) GELU(x *Tensor) *Tensor {
	y := x
	if g.training() {
		y = g.New(x.Rows, x.Cols)
	}
	g.rows(x, func(i int) { kernel.GELU(y.Row(i), x.Row(i)) })
	if g.records(y, x) {
		g.record(y, func(dy kernel.Matrix) {
			dx := g.grad(x)
			g.rows(x, func(i int) { kernel.AddGELUGrad(dx.Row(i), x.Row(i), dy.Row(i)) })
		})
	}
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
			g.pass(x, dy)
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

// Mean returns n rows, of which row i is the mean of x over the range of(i), or zeros if that is empty.
// With ranges of one row, it is a look-up.
func (g *Graph) Mean(x *Tensor, n int, of func(i int) Range) *Tensor {
	y := g.New(n, x.Cols)
	g.rows(y, func(i int) {
		r, row := of(i), y.Row(i)
		if r.Len() == 1 {
			copy(row, x.Row(r.Lo))
			return
		}
		clear(row)
		for j := r.Lo; j < r.Hi; j++ {
			kernel.AddScaled(row, x.Row(j), 1/float32(r.Len()))
		}
	})
	if g.records(y, x) {
		g.record(y, func(dy kernel.Matrix) {
			dx := g.grad(x)
			for i := range n {
				for r, j := of(i), 0; j < r.Len(); j++ {
					kernel.AddScaled(dx.Row(r.Lo+j), dy.Row(i), 1/float32(r.Len()))
				}
			}
		})
	}
	return y
}

// Pick is Mean over a list of ranges.
func (g *Graph) Pick(x *Tensor, ranges []Range) *Tensor {
	return g.Mean(x, len(ranges), func(i int) Range { return ranges[i] })
}
