package nn

import "github.com/salient/salient/internal/ml/kernel"

// Multiply returns x ⊙ z.
func (g *Graph) Multiply(x, z *Tensor) *Tensor {
	y := g.New(x.Rows, x.Cols)
	kernel.Multiply(y.Data, x.Data, z.Data)
	if g.records(y, x, z) {
		g.record(y, func(dy kernel.Matrix) {
			for _, pair := range [][2]*Tensor{{x, z}, {z, x}} {
				if factor, other := pair[0], pair[1]; factor.learns {
					d := g.grad(factor).Data
					kernel.MultiplyAdd(d, dy.Data, other.Data, d, 1)
				}
			}
		})
	}
	return y
}

// ReLU applies max(x, 0).
func (g *Graph) ReLU(x *Tensor) *Tensor {
	y := g.New(x.Rows, x.Cols)
	for i, v := range x.Data {
		y.Data[i] = max(v, 0)
	}
	if g.records(y, x) {
		g.record(y, func(dy kernel.Matrix) {
			for i, v := range y.Data {
				if v == 0 {
					dy.Data[i] = 0
				}
			}
			g.give(x, dy)
		})
	}
	return y
}

// Tanh applies the hyperbolic tangent.
func (g *Graph) Tanh(x *Tensor) *Tensor {
	y := g.New(x.Rows, x.Cols)
	for i, v := range x.Data {
		y.Data[i] = tanh(v)
	}
	if g.records(y, x) {
		g.record(y, func(dy kernel.Matrix) {
			for i, v := range y.Data {
				dy.Data[i] *= 1 - v*v
			}
			g.give(x, dy)
		})
	}
	return y
}

// tanh is Lambert's continued fraction, cut after nine terms. It is within 1e-5 of math.Tanh, and needs no exponential.
func tanh(x float32) float32 {
	const reachesOne = 6.29
	switch {
	case x > reachesOne:
		return 1
	case x < -reachesOne:
		return -1
	}
	s := x * x
	return x * (34459425 + s*(4729725+s*(135135+s*(990+s)))) / (34459425 + s*(16216200+s*(945945+s*(13860+s*45))))
}

func sigmoid(x float32) float32 { return 0.5 + 0.5*tanh(0.5*x) }
