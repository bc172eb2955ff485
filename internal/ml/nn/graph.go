// Package nn is reverse-mode automatic differentiation over matrices, and the layers of a transformer.
//
// A network is written once, as calls on a Graph. A graph made for training records each operation, so that Backward
// can run them in reverse; one made for inference records nothing and reuses its memory layer by layer.
//
// A row is a token, a span or a pair. Texts of different lengths are stacked without padding, and only Attention
// needs to know where one ends.
package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/ml/kernel"
)

// Tensor is a matrix without gaps, and the gradient of the loss with respect to it.
type Tensor struct {
	kernel.Matrix
	Grad    []float32 // nil until a gradient arrives
	learns  bool      // whether any parameter lies behind it
	cleared bool      // whether Grad is known to be zeros
}

// GradientCleared notes that Grad is all zeros, so that the next product may overwrite it instead of adding to it.
func (x *Tensor) GradientCleared() { x.cleared = true }

// Graph runs operations. One goroutine uses it at a time, and its tensors last until Reset.
type Graph struct {
	team   *kernel.Team
	random *rand.Rand // nil for inference
	tape   []func()
	loss   float64

	arena   []float32
	used    int
	tensors []*Tensor // kept for reuse beyond their length
	ranges  []Range

	// The operation under way, kept here so that inference allocates nothing.
	step      step
	attention attention
}

// NewGraph returns a graph for inference that spreads each operation over the threads.
func NewGraph(threads int) *Graph { return &Graph{team: kernel.NewTeam(threads)} }

// Reset frees every tensor. With a source of randomness the graph then trains: it records, and Dropout drops.
func (g *Graph) Reset(random *rand.Rand) {
	clear(g.tape)
	g.ranges = g.ranges[:0]
	g.random = random
	g.tape = g.tape[:0]
	g.loss = 0
	g.used = 0
	g.tensors = g.tensors[:0]
}

func (g *Graph) training() bool { return g.random != nil }

// Random is the source of randomness of a graph that trains.
func (g *Graph) Random() *rand.Rand { return g.random }

// Loss is the sum of the losses since Reset.
func (g *Graph) Loss() float64 { return g.loss }

// Backward adds the gradient of Loss to every parameter's Grad.
func (g *Graph) Backward() {
	for _, back := range slices.Backward(g.tape) {
		back()
	}
}

// New returns a tensor of arbitrary values, for the caller to fill with a constant input.
func (g *Graph) New(rows, cols int) *Tensor {
	n := len(g.tensors)
	g.tensors = slices.Grow(g.tensors, 1)[:n+1]
	if g.tensors[n] == nil {
		g.tensors[n] = new(Tensor)
	}
	*g.tensors[n] = Tensor{Matrix: kernel.Dense(g.floats(rows*cols), rows, cols)}
	return g.tensors[n]
}

// Zeros is New with every value zero.
func (g *Graph) Zeros(rows, cols int) *Tensor {
	x := g.New(rows, cols)
	clear(x.Data)
	return x
}

// Replace returns what compute does, which has the shape of x. Unless a gradient will come back through it, the
// result overwrites x and all else that compute made is freed, so that the next layer works in memory that is
// already in the cache.
func (g *Graph) Replace(x *Tensor, compute func() *Tensor) *Tensor {
	used := g.used
	y := compute()
	if y.learns {
		return y
	}
	if y != x {
		kernel.Copy(x.Matrix, y.Matrix)
	}
	g.used = used
	return x
}

func (g *Graph) floats(n int) []float32 {
	start := g.used
	g.used += kernel.Padded(n)
	if g.used > len(g.arena) { // earlier tensors keep the old arena alive for as long as they need it
		g.arena = kernel.Aligned[float32](g.used + g.used/2)
	}
	return g.arena[start : start+n : start+n]
}

// grad returns x's gradient, to add to. It is cleared only now, which also brings it into the cache.
func (g *Graph) grad(x *Tensor) kernel.Matrix {
	if x.Grad == nil {
		x.Grad = g.floats(len(x.Data))
		g.rows(x, func(i int) { clear(x.Grad[i*x.Cols:][:x.Cols]) })
	}
	x.cleared = false
	return kernel.Dense(x.Grad, x.Rows, x.Cols)
}

// learns reports whether a gradient will come back to any of the tensors.
func (g *Graph) learns(inputs ...*Tensor) bool {
	return g.training() && slices.ContainsFunc(inputs, func(x *Tensor) bool { return x.learns })
}

// records reports whether y needs a backward step, which it does if any of the inputs learns.
func (g *Graph) records(y *Tensor, inputs ...*Tensor) bool {
	y.learns = g.learns(inputs...)
	return y.learns
}

// record adds y's backward step, which is skipped if no loss depends on y.
func (g *Graph) record(y *Tensor, back func(dy kernel.Matrix)) {
	g.tape = append(g.tape, func() {
		if y.Grad != nil {
			back(g.grad(y))
		}
	})
}

// step is a forward operation that works row by row. Its function captures nothing, and finds its operands here.
type step struct {
	row     func(s *step, i int)
	y, x, z *Tensor
	terms   []*Tensor
	picks   []Picks
	norm    *Norm
	centred *Tensor
	scales  []float32
}

func (s *step) Do(_ *kernel.Team, lo, hi int) {
	for i := lo; i < hi; i++ {
		s.row(s, i)
	}
}

// forward calls row for each row of s.y, on several threads if that is large.
func (g *Graph) forward(s step, row func(s *step, i int)) {
	s.row = row
	s.terms, s.picks = g.step.terms, g.step.picks
	g.step = s
	g.team.Share(s.y.Rows, 4096/max(s.y.Cols, 1), &g.step)
}

// rows is forward for training, which can afford a closure.
func (g *Graph) rows(x *Tensor, do func(i int)) {
	g.forward(step{y: x}, func(_ *step, i int) { do(i) })
}

// columns cuts x's columns into runs of whole vectors, one for each thread. A sum over rows is shared out this way,
// so that its order does not depend on the number of threads.
func (g *Graph) columns(x *Tensor, do func(lo, hi int)) {
	vector := kernel.Padded(1)
	g.team.Split(kernel.Padded(x.Cols)/vector, 1024/max(x.Rows, 1), func(_ *kernel.Team, lo, hi int) {
		do(lo*vector, min(hi*vector, x.Cols))
	})
}
