package nn

import (
	"github.com/salient/salient/internal/ml/kernel"
)

// addRows adds every row of y's gradient to the bias's.
func (g *Graph) addRows(bias, y *Tensor) {
	if !bias.learns {
		return
	}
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

// Norm normalises each row of x + residual. Unless a gradient will come back through it, it overwrites residual.
func (g *Graph) Norm(l *Norm, x, residual *Tensor) *Tensor {
	s := step{y: residual, centred: residual, x: x, z: residual, norm: l, scales: g.floats(x.Rows)}
	if g.learns(x, residual, l.gain) {
		s.y, s.centred = g.New(x.Rows, x.Cols), g.New(x.Rows, x.Cols)
		s.y.learns = true
		g.recordNorm(s)
	}
	g.forward(s, func(s *step, i int) {
		gain, bias := s.norm.gain.Data, s.norm.bias.Data
		s.scales[i] = kernel.Normalise(s.y.Row(i), s.centred.Row(i), s.x.Row(i), s.z.Row(i), gain, bias, s.norm.epsilon)
	})
	return s.y
}

func (g *Graph) recordNorm(forward step) {
	l := forward.norm
	y := forward.y
	centred := forward.centred
	scales := forward.scales
	g.record(y, func(dy kernel.Matrix) {
		g.addRows(l.bias, y)
		if l.gain.learns {
			g.columns(y, func(lo, hi int) {
				sum := l.gain.Grad[lo:hi]
				for i, s := range scales {
					kernel.MultiplyAdd(sum, dy.Row(i)[lo:], centred.Row(i)[lo:], sum, s)
				}
			})
		}
		// With d = dy ⊙ gain: dx = s·(d - mean(d)) - s³·mean(d ⊙ c)·c. It takes dy's place.
		g.rows(y, func(i int) {
			d := dy.Row(i)
			c := centred.Row(i)
			s := scales[i]
			n := float32(y.Cols)
			kernel.Multiply(d, d, l.gain.Data)
			along := kernel.Dot(d, c) / n
			kernel.Affine(d, d, s, -s*kernel.Sum(d)/n)
			kernel.AddScaled(d, c, -s*s*s*along)
		})
		g.pass(forward.x, dy)
		g.give(forward.z, dy)
	})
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
	kernel.AddIntegers(dst, t.ints[row*t.cols:], t.steps[row])
}
