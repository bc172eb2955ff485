package nn

import "github.com/salient/salient/internal/ml/kernel"

// Linear is the layer x·Wᵀ + b. It holds either floats or packed integers, and only floats can learn.
type Linear struct {
	out, in      int
	weight, bias *Tensor // [out,in], [1,out]
	packed       *kernel.Weights
	transposed   func() (*kernel.Weights, []float32) // of packed; made when a gradient first needs it
	rounded      bool                                // whether training takes its products in integers

	// A low-rank adapter (Hu et al., 2021), if there is one, adds x·downᵀ·up.
	down, up *Tensor // [rank,in], [rank,out]
}

// Centre tells a layer in integers, once, what its inputs are like. That changes only how much is lost in rounding.
func (l *Linear) Centre(sample *Tensor) {
	if l.packed == nil {
		return
	}
	mean := make([]float32, sample.Cols)
	for i := range sample.Rows {
		kernel.AddScaled(mean, sample.Row(i), 1/float32(sample.Rows))
	}
	l.packed.Centre(mean)
}

// Linear applies the layer to each row of x.
func (g *Graph) Linear(l *Linear, x *Tensor) *Tensor {
	y := g.New(x.Rows, l.out)
	if l.packed != nil {
		g.team.Layer(y.Matrix, x.Matrix, l.packed)
		if x.Rows > 0 && g.records(y, x) {
			g.record(y, func(dy kernel.Matrix) { g.backThroughIntegers(l, x, y, dy) })
		}
	} else {
		product := g.productFor(l, x)
		product(g.team, y.Matrix, x.Matrix, l.weight.Matrix, kernel.TransposeB)
		g.forward(step{y: y, x: l.bias}, func(s *step, i int) { kernel.Add(s.y.Row(i), s.y.Row(i), s.x.Data) })
		if x.Rows > 0 && g.records(y, x, l.weight) {
			g.record(y, func(dy kernel.Matrix) {
				g.backThrough(product, l.weight, x, dy)
				g.addRows(l.bias, y)
			})
		}
	}
	if l.down != nil && x.Rows > 0 {
		g.adapt(l, x, y)
	}
	return y
}

// LinearAfterGELU is Linear on GELU(x). In inference with integers, it is one step.
func (g *Graph) LinearAfterGELU(l *Linear, x *Tensor) *Tensor {
	switch {
	case l.packed == nil || g.learns(x) || l.down != nil && g.learns(l.down):
		return g.Linear(l, g.GELU(x))
	case l.down != nil: // the adapter needs it whole
		g.forward(step{y: x}, func(s *step, i int) { kernel.RoughGELU(s.y.Row(i), s.y.Row(i)) })
		return g.Linear(l, x)
	}
	y := g.New(x.Rows, l.out)
	g.team.LayerAfterGELU(y.Matrix, x.Matrix, l.packed)
	return y
}

// product is one of the kernel's products of two matrices.
type product func(team *kernel.Team, dst, a, b kernel.Matrix, mode kernel.Mode)

// productFor chooses integers where there are enough rows to repay rounding the weights. The gradient then passes
// straight through the rounding, so the layer also learns to work as it will be stored.
func (g *Graph) productFor(l *Linear, x *Tensor) product {
	const leastRows = 64
	if l.rounded && g.training() && x.Rows >= leastRows {
		return (*kernel.Team).RoundedProduct
	}
	return (*kernel.Team).Product
}

// backThrough is the backward step of x·weightᵀ.
func (g *Graph) backThrough(product product, weight, x *Tensor, dy kernel.Matrix) {
	if x.learns {
		mode := kernel.Accumulate
		if x.Grad == nil {
			x.Grad, mode = g.floats(len(x.Data)), 0
		}
		product(g.team, g.grad(x), dy, weight.Matrix, mode)
	}
	if weight.learns {
		mode := kernel.TransposeA | kernel.Accumulate
		if weight.cleared {
			mode = kernel.TransposeA
		}
		product(g.team, g.grad(weight), dy, x.Matrix, mode)
	}
}

// backThroughIntegers rounds each row of dy to bytes, as the forward pass does with x. The noise is far below that
// of sampling a batch, and the product is several times as fast. It overwrites dy.
func (g *Graph) backThroughIntegers(l *Linear, x, y *Tensor, dy kernel.Matrix) {
	transposed, steps := l.transposed()
	g.rows(y, func(i int) { kernel.Multiply(dy.Row(i), dy.Row(i), steps) })
	dx := g.New(x.Rows, x.Cols)
	g.team.Layer(dx.Matrix, dy, transposed)
	g.give(x, dx.Matrix)
}

// adapt adds the adapter's part to y.
func (g *Graph) adapt(l *Linear, x, y *Tensor) {
	narrow := g.New(x.Rows, l.down.Rows)
	g.team.Product(narrow.Matrix, x.Matrix, l.down.Matrix, kernel.TransposeB)
	g.team.Product(y.Matrix, narrow.Matrix, l.up.Matrix, kernel.Accumulate)
	if g.records(y, x, l.down) {
		g.record(y, func(dy kernel.Matrix) {
			g.team.Product(g.grad(l.up), narrow.Matrix, dy, kernel.TransposeA|kernel.Accumulate)
			g.team.Product(narrow.Matrix, dy, l.up.Matrix, kernel.TransposeB) // its gradient takes its place
			g.backThrough((*kernel.Team).Product, l.down, x, narrow.Matrix)
		})
	}
}
