package nn

import (
	"math"
	"math/rand/v2"
	"testing"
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
