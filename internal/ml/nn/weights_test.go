package nn

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/salient/salient/internal/ml/kernel"
)

func TestAChangeOfLessThanAStepIsStored(t *testing.T) {
	const n, change = 64, 0.2 // of a step
	fresh := &Weights{Use: Training, Fresh: rand.New(rand.NewPCG(1, 0))}
	fresh.Linear("l", n, n)
	w := &Weights{Use: Training, From: fresh.Store()}
	weights, steps := w.Linear("l", n, n).weight.Data, w.floats("l.weight"+stepSuffix, n)
	for i := range weights {
		weights[i] += change * steps[i/n]
	}
	lost := 0.0
	for i, stored := range (&Weights{From: w.Store()}).floats("l.weight", n, n) {
		lost += float64((weights[i]-stored)/steps[i/n]) / (n * n)
	}
	if math.Abs(lost) > change/10 {
		t.Errorf("%.2f of a step was lost on average", lost)
	}
}

func TestRoundedLayersGetTheGradientsOfFloats(t *testing.T) {
	const rows, out, in = 70, 512, 256
	var grads [2][][]float32
	for i, rounded := range []bool{false, true} {
		random := rand.New(rand.NewPCG(1, 2))
		w := &Weights{Use: Training, Fresh: random, Rounded: rounded}
		x, l := w.Embedding("x", rows, in), w.Linear("l", out, in)
		for j := range x.Data {
			x.Data[j] = float32(random.NormFloat64())
		}
		g := NewGraph(2)
		g.Reset(random)
		g.SigmoidLoss(g.Linear(l, x), make([]float32, rows*out), 1)
		g.Backward()
		grads[i] = [][]float32{x.Grad, l.weight.Grad}
	}
	for i, want := range grads[0] {
		got := grads[1][i]
		kernel.AddScaled(got, want, -1)
		if off := math.Sqrt(float64(kernel.Dot(got, got) / kernel.Dot(want, want))); off == 0 || off > 0.03 {
			t.Errorf("gradient %d is off by %.4f of its length, want a little", i, off)
		}
	}
}
