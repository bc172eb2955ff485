package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The operations of convolutional and recurrent networks are held to central differences as those in TestGradients
// are. ReLU and the maximum have corners, so a slope may also be that on either side.
func TestGradientsOfSequenceOperations(t *testing.T) {
	const rows, cols = 7, 18
	texts := []Range{{0, 4}, {4, 5}, {5, 7}}
	for name, build := range map[string]func(w *Weights, x, z *Tensor) func(g *Graph) *Tensor{
		"Project": func(w *Weights, x, _ *Tensor) func(*Graph) *Tensor {
			m := w.Matrix("m", cols, cols)
			return func(g *Graph) *Tensor { return g.Project(m, g.Project(m, x)) }
		},
		"Concat": func(_ *Weights, x, z *Tensor) func(*Graph) *Tensor {
			return func(g *Graph) *Tensor { return g.Concat(x, g.Zeros(rows, 3), g.Tanh(z), x) }
		},
		"Multiply": func(_ *Weights, x, z *Tensor) func(*Graph) *Tensor {
			return func(g *Graph) *Tensor { return g.Multiply(g.Multiply(x, x), z) }
		},
		"ReLU": func(_ *Weights, x, _ *Tensor) func(*Graph) *Tensor {
			return func(g *Graph) *Tensor { return g.ReLU(x) }
		},
		"Tanh": func(_ *Weights, x, z *Tensor) func(*Graph) *Tensor {
			return func(g *Graph) *Tensor { return g.Tanh(g.Add(x, z, x)) }
		},
		"Windows": func(_ *Weights, x, _ *Tensor) func(*Graph) *Tensor {
			return func(g *Graph) *Tensor { return g.Concat(g.Windows(x, texts, 2), g.Windows(x, texts, 5)) }
		},
		"MaxOverTime": func(w *Weights, x, _ *Tensor) func(*Graph) *Tensor {
			l := w.Dense("l", 3, 16*cols) // more than one strip
			return func(g *Graph) *Tensor { return g.MaxOverTime(l, g.Concat(slices.Repeat([]*Tensor{x}, 16)...), texts) }
		},
		"LSTM": func(w *Weights, x, z *Tensor) func(*Graph) *Tensor {
			gates := w.Embedding("gates", rows, 4*cols)
			return func(g *Graph) *Tensor {
				h, c := g.LSTM(gates, x)
				h, _ = g.LSTM(g.Concat(h, z, h, x), c)
				return h
			}
		},
		"BatchNorm": func(w *Weights, x, _ *Tensor) func(*Graph) *Tensor {
			l := w.BatchNorm("l", cols)
			return func(g *Graph) *Tensor { return g.BatchNorm(l, x) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			w := &Weights{Use: Training, Fresh: random}
			x := w.Embedding("x", rows, cols)
			op := build(w, x, w.Embedding("z", rows, cols))
			for _, p := range w.Params {
				for i := range p.Data {
					p.Data[i] = float32(random.NormFloat64() / 2)
				}
			}
			g := NewGraph(2)
			loss := func() float64 {
				g.Reset(rand.New(rand.NewPCG(3, 4)))
				y := op(g)
				targets := make([]float32, len(y.Data))
				for i := range targets {
					targets[i] = g.random.Float32()
				}
				g.SigmoidLoss(y, targets, 0.5)
				return g.Loss()
			}
			here := loss()
			g.Backward()
			if !slices.ContainsFunc(x.Grad, func(v float32) bool { return math.Abs(float64(v)) > 0.01 }) {
				t.Fatal("hardly any gradient reached the input")
			}
			for _, p := range w.Params {
				for i, v := range p.Data {
					const h = 1.0 / 256
					p.Data[i] = v + h
					above := (loss() - here) / h
					p.Data[i] = v - h
					below := (here - loss()) / h
					p.Data[i] = v
					near := func(want float64) bool { return math.Abs(float64(p.Grad[i])-want) < 1e-3+2e-3*math.Abs(want) }
					if !slices.ContainsFunc([]float64{(above + below) / 2, above, below}, near) {
						t.Fatalf("%s[%d] has the gradient %v, want %v", p.Name, i, p.Grad[i], (above+below)/2)
					}
				}
			}
		})
	}
}

func constant(g *Graph, cols int, values ...float32) *Tensor {
	x := g.New(len(values)/cols, cols)
	copy(x.Data, values)
	return x
}

func TestAConvolutionStaysInsideItsText(t *testing.T) {
	g, texts := NewGraph(1), []Range{{0, 3}, {3, 4}}
	windows := g.Windows(constant(g, 1, 1, 2, 3, 4), texts, 3)
	if want := []float32{0, 1, 2, 1, 2, 3, 2, 3, 0, 0, 4, 0}; !slices.Equal(windows.Data, want) {
		t.Errorf("the windows are %v, want %v", windows.Data, want)
	}
	l := &Linear{out: 2, in: 3, weight: constant(g, 3, 1, 0, 1, 0, -1, 0), bias: constant(g, 2, 10, 0)}
	if got, want := g.MaxOverTime(l, windows, texts).Data, []float32{14, -1, 10, -4}; !slices.Equal(got, want) {
		t.Errorf("the maxima are %v, want %v", got, want)
	}
}

func TestTanhIsCloseAndBounded(t *testing.T) {
	for x := float32(-9); x < 9; x += 1.0 / 512 {
		if got := float64(tanh(x)); math.Abs(got-math.Tanh(float64(x))) > 1e-5 || math.Abs(got) > 1+1e-6 {
			t.Fatalf("tanh(%v) is %v", x, got)
		}
	}
}

func TestLSTMFollowsItsFormula(t *testing.T) {
	g := NewGraph(1)
	h, c := g.LSTM(constant(g, 4, 0.3, -0.5, 0.8, 1.1), constant(g, 1, -2))
	want := Sigmoid(0.5)*-2 + Sigmoid(0.3)*math.Tanh(0.8)
	if math.Abs(float64(c.Data[0])-want) > 1e-5 || math.Abs(float64(h.Data[0])-Sigmoid(1.1)*math.Tanh(want)) > 1e-5 {
		t.Errorf("h is %v and c is %v", h.Data, c.Data)
	}
}

func TestASettledBatchNormIsStored(t *testing.T) {
	g, w := NewGraph(1), &Weights{Use: Training, Fresh: rand.New(rand.NewPCG(1, 2))}
	w.BatchNorm("l", 1).Settle(constant(g, 1, 1, 5))
	stored := (&Weights{Use: Float32, From: w.Store()}).BatchNorm("l", 1)
	if got := g.BatchNorm(stored, constant(g, 1, 7)).Data[0]; len(w.Params) != 2 || math.Abs(float64(got)-2) > 1e-3 {
		t.Errorf("two deviations above the mean gave %v, and %d tensors learn", got, len(w.Params))
	}
}
