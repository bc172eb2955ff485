package nn

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
)

// Matrix makes the weights of a network that learns from nothing, at the scale of Glorot and Bengio (2010). They
// are floats for every Use, and are stored as integers if they are many.
func (w *Weights) Matrix(name string, out, in int) *Tensor {
	limit := 0
	if out*in >= 1<<16 {
		limit = math.MaxInt8
	}
	return w.param(name, math.Sqrt(2/float64(in+out)), limit, out, in)
}

// Dense makes a layer whose weights are a Matrix.
func (w *Weights) Dense(name string, out, in int) *Linear {
	return &Linear{out: out, in: in, weight: w.Matrix(name+".weight", out, in), bias: w.param(name+".bias", 0, 0, out)}
}

// Project returns x·weightᵀ, which is Linear without a bias.
func (g *Graph) Project(weight, x *Tensor) *Tensor {
	y := g.New(x.Rows, weight.Rows)
	g.team.Product(y.Matrix, x.Matrix, weight.Matrix, kernel.TransposeB)
	if x.Rows > 0 && g.records(y, x, weight) {
		g.record(y, func(dy kernel.Matrix) { g.backThrough((*kernel.Team).Product, weight, x, dy) })
	}
	return y
}

// Concat sets tensors of as many rows side by side.
func (g *Graph) Concat(parts ...*Tensor) *Tensor {
	starts := make([]int, len(parts)+1)
	for i, x := range parts {
		starts[i+1] = starts[i] + x.Cols
	}
	y := g.New(parts[0].Rows, starts[len(parts)])
	for i, x := range parts {
		kernel.Copy(y.Block(0, starts[i], x.Rows, x.Cols), x.Matrix)
	}
	if g.records(y, parts...) {
		g.record(y, func(dy kernel.Matrix) {
			for i, x := range parts {
				g.pass(x, dy.Block(0, starts[i], x.Rows, x.Cols))
			}
		})
	}
	return y
}
