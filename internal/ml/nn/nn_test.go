package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/tensors"
)

// TestGradients holds every operation's backward step to central differences. Each case is followed by a loss with
// random targets, so that every element of its output gets a different gradient.
func TestGradients(t *testing.T) {
	const rows, cols = 7, 18 // a whole vector and a rest
	texts := []Range{{0, 4}, {4, 5}, {5, 7}}
	shares := []float32{0.1, 0.9, 0.4, 0.4, 1, 0, 0.7}
	type layers struct {
		x, y                    *Tensor
		square, single, adapted *Linear
		norm                    *Norm
	}
	for name, op := range map[string]func(g *Graph, l layers) *Tensor{
		"Linear": func(g *Graph, l layers) *Tensor { return g.Linear(l.square, g.Linear(l.square, l.x)) },
		"Linear, fanned": func(g *Graph, l layers) *Tensor {
			x := g.GELU(l.x)
			return g.Add(g.Linear(l.square, x), x, g.Linear(l.square, x))
		},
		"Linear, adapted": func(g *Graph, l layers) *Tensor { return g.Linear(l.adapted, g.Linear(l.adapted, l.x)) },
		"Add":             func(g *Graph, l layers) *Tensor { return g.Add(l.x, l.y, l.x) },
		"GELU":            func(g *Graph, l layers) *Tensor { return g.GELU(l.x) },
		"Dropout":         func(g *Graph, l layers) *Tensor { return g.Dropout(l.x, 0.3) },
		"Norm":            func(g *Graph, l layers) *Tensor { return g.Norm(l.norm, l.x, l.y) },
		"Mean":            func(g *Graph, l layers) *Tensor { return g.Pick(l.x, []Range{{0, 3}, At(2), {}, {1, 7}}) },
		"AddPicks": func(g *Graph, l layers) *Tensor {
			return g.AddPicks(Picks{l.x, []Range{{0, 3}, At(2)}}, Picks{l.y, []Range{{}, {1, 7}}}, Picks{l.x, []Range{At(1), At(1)}})
		},
		"Attention":          func(g *Graph, l layers) *Tensor { return g.Attention(l.x, texts, 2, 0) },
		"Attention, dropped": func(g *Graph, l layers) *Tensor { return g.Attention(l.x, texts, 2, 0.3) },
		"SoftmaxLoss":        func(g *Graph, l layers) *Tensor { g.SoftmaxLoss(l.x, []int{0, 17, 3, 3, 5, 16, 1}, 0.7); return l.y },
		"SoftmaxSetLoss": func(g *Graph, l layers) *Tensor {
			g.SoftmaxSetLoss(l.x, func(row, class int) bool { return class%(row+2) == 1 }, 0.7)
			return l.y
		},
		"AbsenceLoss": func(g *Graph, l layers) *Tensor {
			g.AbsenceLoss(g.Linear(l.single, l.x), l.x, slices.Repeat([]bool{true, true, false}, cols/3), 2)
			return l.y
		},
		"NoneLoss": func(g *Graph, l layers) *Tensor {
			g.NoneLoss(g.Linear(l.single, l.x), g.Linear(l.single, l.y), 2)
			g.NoneLoss(g.Linear(l.single, l.y), l.x, 0.5)
			return l.y
		},
		"ListLoss": func(g *Graph, l layers) *Tensor {
			g.ListLoss(g.Linear(l.single, l.x), shares, texts, 2)
			return l.y
		},
		"RankLoss": func(g *Graph, l layers) *Tensor { g.RankLoss(g.Linear(l.single, l.x), shares, texts, 3); return l.y },
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			w := &Weights{Use: Training, Fresh: random}
			fixed := (&Weights{Use: Float32, Fresh: random}).Linear("fixed", cols, cols)
			l := layers{
				w.Embedding("x", rows, cols), w.Embedding("y", rows, cols),
				w.Linear("a", cols, cols), w.Linear("b", 1, cols), w.Adapt("c", fixed, 3), w.Norm("n", cols, 1e-5),
			}
			for _, p := range w.Params {
				for i := range p.Data {
					p.Data[i] = float32(random.NormFloat64() / 2)
				}
			}
			g := NewGraph(2)
			loss := func() float64 {
				g.Reset(rand.New(rand.NewPCG(3, 4)))
				y := op(g, l)
				targets := make([]float32, len(y.Data))
				for i := range targets {
					targets[i] = g.random.Float32()
				}
				g.SigmoidLoss(y, targets, 0.5)
				return g.Loss()
			}
			loss()
			g.Backward()
			if !slices.ContainsFunc(l.x.Grad, func(v float32) bool { return math.Abs(float64(v)) > 0.01 }) {
				t.Fatal("hardly any gradient reached the input")
			}
			for _, p := range w.Params {
				for i, v := range p.Data {
					const h = 1.0 / 128
					p.Data[i] = v + h
					above := loss()
					p.Data[i] = v - h
					want := (above - loss()) / (2 * h)
					p.Data[i] = v
					if !(math.Abs(float64(p.Grad[i])-want) < 5e-4+2e-3*math.Abs(want)) {
						t.Fatalf("%s[%d] has the gradient %v, want %v", p.Name, i, p.Grad[i], want)
					}
				}
			}
		})
	}
}

// Rounding has no derivative to hold integers to, so they are held to the floats that they stand for.
func TestAGradientComesBackThroughIntegers(t *testing.T) {
	const rows, out, in = 5, 80, 48
	base := &Weights{Use: Float32, Fresh: rand.New(rand.NewPCG(1, 2))}
	base.Linear("a", out, in)
	var grads [][]float32
	for _, use := range []Use{Float32, Int8} {
		random := rand.New(rand.NewPCG(3, 4))
		w := &Weights{Use: Training, Fresh: random}
		x, l := w.Embedding(
			"x",
			rows,
			in,
		), w.Adapt(
			"a",
			(&Weights{Use: use, From: base.Store()}).Linear("a", out, in),
			4,
		)
		for _, p := range w.Params {
			for i := range p.Data {
				p.Data[i] = float32(random.NormFloat64() / 8)
			}
		}
		g := NewGraph(2)
		g.Reset(random)
		g.SoftmaxLoss(g.Linear(l, x), []int{0, 79, 3, 3, 40}, 1)
		g.Backward()
		grads = append(grads, slices.Concat(x.Grad, l.down.Grad, l.up.Grad))
	}
	size := kernel.Dot(grads[0], grads[0])
	kernel.AddScaled(grads[1], grads[0], -1)
	if off := math.Sqrt(float64(kernel.Dot(grads[1], grads[1]) / size)); !(off < 0.01) {
		t.Errorf("the gradients differ by %.3f of their length", off)
	}
}

func TestCalibrationUndoesOverconfidence(t *testing.T) {
	var scores, outcomes []float64
	for i := range 4000 {
		x := float32(i%41-20) / 8
		scores, outcomes = append(scores, Sigmoid(3*x+1.5)), append(outcomes, Sigmoid(x))
	}
	if c := Calibrate(
		scores,
		outcomes,
	); math.Abs(c.Probability(4.5)-Sigmoid(1)) > 0.01 ||
		math.Abs(c.Probability(-4.5)-Sigmoid(-2)) > 0.01 {
		t.Errorf("got %+v, want a stretch of -2/3 and a shift of -1/2", c)
	}
	if c := Calibrate([]float64{0.9, 0.2}, []float64{0, 1}); c.Probability(2) < 0.75 {
		t.Errorf("two examples gave %+v", c)
	}
}

func TestStoredLayersComeBack(t *testing.T) {
	const out, in = 32, 48
	apply := func(w *Weights) []float32 {
		g := NewGraph(1)
		x := g.New(1, in)
		for i := range x.Data {
			x.Data[i] = float32(i%5) - 2
		}
		return g.Linear(w.Linear("small", 3, out), g.Linear(w.Linear("large", out, in), x)).Data
	}
	trained := &Weights{Use: Training, Fresh: rand.New(rand.NewPCG(1, 2))}
	want := apply(trained)
	stored := trained.Store()
	if large, small := len(
		stored["large.weight"].Bytes,
	), len(
		stored["small.weight"].Bytes,
	); large != out*in ||
		small != 4*3*out {
		t.Errorf("the layers take %d and %d bytes, want one and four a weight", large, small)
	}
	for _, use := range []Use{Int8, Float32, Training} {
		for i, got := range apply(&Weights{Use: use, From: stored}) {
			if math.Abs(float64(got-want[i])) > 0.02 {
				t.Errorf("for use %d, output %d is %v, want %v", use, i, got, want[i])
			}
		}
	}
}

func TestWeightsKeepTheFirstFault(t *testing.T) {
	for _, use := range []Use{Int8, Float32, Training} {
		w := &Weights{
			Use:  use,
			From: tensors.Set{"a.bias": tensors.Of(make([]float32, 16), 16), "a.weight": tensors.Of([]int8{1}, 1, 1)},
		}
		w.Linear("a", 16, 1<<40)
		w.Table("b", 1<<40, 16)
		w.Norm("c", 16, 0)
		if w.Err == nil || !strings.Contains(w.Err.Error(), "a.weight has shape [1 1]") {
			t.Errorf("for use %d: %v", use, w.Err)
		}
	}
}
