package nn

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
)

// BatchNorm is batch normalisation (Ioffe and Szegedy, 2015).
type BatchNorm struct {
	gain, bias  *Tensor // [1,cols]; the gain is kept less 1, so that it starts from zero as other vectors do
	mean, scale *Tensor // [1,cols]; what inference takes for a batch's mean and 1/deviation
}

// BatchNorm makes a batch normalisation. It must be settled before inference or Store.
func (w *Weights) BatchNorm(name string, cols int) *BatchNorm {
	l := &BatchNorm{gain: w.param(name+".gain", 0, 0, cols), bias: w.param(name+".bias", 0, 0, cols)}
	learnt := len(w.Params)
	l.mean, l.scale = w.param(name+".mean", 0, 0, cols), w.param(name+".scale", 0, 0, cols)
	w.Params = w.Params[:learnt]
	return l
}

// Settle tells the layer what its inputs are like over the whole training set.
func (l *BatchNorm) Settle(inputs *Tensor) { moments(l.mean.Data, l.scale.Data, inputs) }

// moments sets each column's mean, and the inverse of its standard deviation.
func moments(mean, scale []float32, x *Tensor) {
	const epsilon = 1e-3
	for j := range x.Cols {
		var sum, squares float64
		for i := range x.Rows {
			v := float64(x.Data[i*x.Cols+j])
			sum, squares = sum+v, squares+v*v
		}
		m := sum / float64(x.Rows)
		mean[j], scale[j] = float32(m), float32(1/math.Sqrt(squares/float64(x.Rows)-m*m+epsilon))
	}
}

// BatchNorm normalises each column of x: over its rows in training, and otherwise as the layer was settled.
func (g *Graph) BatchNorm(l *BatchNorm, x *Tensor) *Tensor {
	mean, scale := l.mean.Data, l.scale.Data
	if g.training() {
		mean, scale = g.floats(x.Cols), g.floats(x.Cols)
		moments(mean, scale, x)
	}
	y, normal := g.New(x.Rows, x.Cols), g.New(x.Rows, x.Cols)
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			v = (v - mean[j]) * scale[j]
			normal.Data[i*x.Cols+j], y.Data[i*x.Cols+j] = v, v*(1+l.gain.Data[j])+l.bias.Data[j]
		}
	}
	if !g.records(y, x, l.gain) {
		return y
	}
	// dx = gain·scale·(dy - mean(dy) - normal·mean(dy ⊙ normal)). It takes dy's place.
	g.record(y, func(dy kernel.Matrix) {
		for j := range x.Cols {
			var sum, along float32
			for at := j; at < len(dy.Data); at += x.Cols {
				sum, along = sum+dy.Data[at], along+dy.Data[at]*normal.Data[at]
			}
			if l.gain.learns {
				l.gain.Grad[j] += along
				l.bias.Grad[j] += sum
			}
			for at := j; at < len(dy.Data); at += x.Cols {
				centred := dy.Data[at] - (sum+normal.Data[at]*along)/float32(x.Rows)
				dy.Data[at] = (1 + l.gain.Data[j]) * scale[j] * centred
			}
		}
		g.give(x, dy)
	})
	return y
}
