package nn

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
)

// Linear is the layer x·Wᵀ + b. It holds either floats or, for inference only, packed integers.
type Linear struct {
	out          int
	weight, bias *Tensor // [out,in], [1,out]
	packed       *kernel.Weights
}

// Linear applies the layer to each row of x.
func (g *Graph) Linear(l *Linear, x *Tensor) *Tensor {
	y := g.New(x.Rows, l.out)
	if l.packed != nil {
		g.team.Layer(y.Matrix, x.Matrix, l.packed)
		return y
	}
	g.team.Product(y.Matrix, x.Matrix, l.weight.Matrix, kernel.TransposeB)
	g.rows(y, func(i int) { kernel.Add(y.Row(i), y.Row(i), l.bias.Data) })
	if x.Rows > 0 && g.records(y, x, l.weight) {
		g.record(y, func(dy kernel.Matrix) {
			if x.learns {
				mode := kernel.Accumulate
				if x.Grad == nil {
					x.Grad, mode = g.floats(len(x.Data)), 0
				}
				g.team.Product(g.grad(x), dy, l.weight.Matrix, mode)
			}
			g.team.Product(g.grad(l.weight), dy, x.Matrix, kernel.TransposeA|kernel.Accumulate)
			g.addRows(l.bias, y)
		})
	}
	return y
}

// addRows adds every row of y's gradient to the bias's.
func (g *Graph) addRows(bias, y *Tensor) {
	g.columns(y, func(lo, hi int) {
		sum := bias.Grad[lo:hi]
		for i := range y.Rows {
			kernel.Add(sum, sum, y.Grad[i*y.Cols+lo:])
		}
	})
}

// Norm is layer normalisation.
type Norm struct {
	gain, bias *Tensor // [1,cols]
	epsilon    float32
}

// Norm normalises each row of x + residual.
func (g *Graph) Norm(l *Norm, x, residual *Tensor) *Tensor {
	y := g.New(x.Rows, x.Cols)
	centred, scales, n := y, g.floats(x.Rows), float32(x.Cols)
	if g.training() {
		centred = g.New(x.Rows, x.Cols)
	}
	g.rows(y, func(i int) {
		c := centred.Row(i)
		kernel.Add(c, x.Row(i), residual.Row(i))
		kernel.Affine(c, c, 1, -kernel.Sum(c)/n)
		scales[i] = float32(1 / math.Sqrt(float64(kernel.Dot(c, c)/n+l.epsilon)))
		kernel.MultiplyAdd(y.Row(i), c, l.gain.Data, l.bias.Data, scales[i])
	})
	if g.records(y, x, residual, l.gain) {
		g.record(y, func(dy kernel.Matrix) {
			g.addRows(l.bias, y)
			g.columns(y, func(lo, hi int) {
				sum := l.gain.Grad[lo:hi]
				for i, s := range scales {
					kernel.MultiplyAdd(sum, dy.Row(i)[lo:], centred.Row(i)[lo:], sum, s)
				}
			})
			// With d = dy ⊙ gain: dx = s·(d - mean(d)) - s³·mean(d ⊙ c)·c. It takes dy's place.
			g.rows(y, func(i int) {
				d, c, s := dy.Row(i), centred.Row(i), scales[i]
				kernel.Multiply(d, d, l.gain.Data)
				along := kernel.Dot(d, c) / n
				kernel.Affine(d, d, s, -s*kernel.Sum(d)/n)
				kernel.AddScaled(d, c, -s*s*s*along)
			})
			g.pass(x, dy)
			g.pass(residual, dy)
		})
	}
	return y
}

// Table is an embedding table that training leaves alone. It holds either floats or integers.
type Table struct {
	cols   int
	floats []float32
	ints   []int8
	steps  []float32 // one for each row of ints
}

// AddRow adds the table's row to dst.
func (t *Table) AddRow(dst []float32, row int) {
	if t.ints == nil {
		kernel.Add(dst, dst, t.floats[row*t.cols:][:t.cols])
		return
	}
	step := t.steps[row]
	for i, v := range t.ints[row*t.cols:][:len(dst)] {
		dst[i] += step * float32(v)
	}
}
