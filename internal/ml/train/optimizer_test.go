package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/salient/salient/internal/ml/nn"
)

// Each optimiser is held to its paper's formula, worked in float64 on a loss whose slope is Sigmoid(x) - target.
func TestOptimizersFollowTheirFormulas(t *testing.T) {
	const n, steps, rate = 19, 300, 0.05 // a whole vector and a rest
	target := func(step, i int) float32 { return float32((step*7+i*3)%10) / 12 }
	type state struct{ mean, size float64 }
	for optimizer, change := range map[Optimizer]func(s *state, g float64, step int) float64{
		Adagrad: func(s *state, g float64, _ int) float64 {
			s.size += g * g
			return rate * g / (math.Sqrt(s.size) + 1e-8)
		},
		Adamax: func(s *state, g float64, step int) float64 {
			s.mean, s.size = 0.9*s.mean+0.1*g, max(0.999*s.size, math.Abs(g))
			return rate / (1 - math.Pow(0.9, float64(step+1))) * s.mean / (s.size + 1e-8)
		},
	} {
		w := &nn.Weights{Use: nn.Training, Fresh: rand.New(rand.NewPCG(1, 0)), RateScale: 1}
		x, step := w.Embedding("x", 1, n), 0
		err := Run(
			t.Context(),
			w.Params,
			Plan{Epochs: steps, Rate: rate, Optimizer: optimizer},
			func(*rand.Rand) []Batch {
				targets := make([]float32, n)
				for i := range targets {
					targets[i] = target(step, i)
				}
				step++
				return []Batch{func(g *nn.Graph) { g.SigmoidLoss(x, targets, 1) }}
			},
		)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range x.Data {
			want, s := 0.0, state{}
			for step := range steps {
				want -= change(&s, nn.Sigmoid(float32(want))-float64(target(step, i)), step)
			}
			if !(math.Abs(float64(got)-want) < 1e-4) {
				t.Errorf("optimiser %d took weight %d to %v, want %v", optimizer, i, got, want)
			}
		}
	}
}

func TestAPatientRunSeesEveryEpoch(t *testing.T) {
	scores := []float64{0.5, 0.1, 0.1, 0.1, 0.9, 0.1}
	w := &nn.Weights{Use: nn.Training, Fresh: rand.New(rand.NewPCG(1, 0)), RateScale: 1}
	x := w.Embedding("x", 1, 1)
	var judged []float32
	plan := Plan{Epochs: len(scores), Rate: 0.1, Optimizer: Adamax, Patient: true, Judge: func() (float64, error) {
		judged = append(judged, x.Data[0])
		return scores[len(judged)-1], nil
	}}
	err := Run(t.Context(), w.Params, plan, func(*rand.Rand) []Batch {
		return []Batch{func(g *nn.Graph) { g.SigmoidLoss(x, []float32{1}, 1) }}
	})
	if err != nil || len(judged) != len(scores) || x.Data[0] != judged[4] {
		t.Errorf("ended with %v after %v (%v)", x.Data[0], judged, err)
	}
}
