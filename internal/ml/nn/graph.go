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
	Grad   []float32 // nil until a gradient arrives
	learns bool      // whether any parameter lies behind it
}

// Graph runs operations. One goroutine uses it at a time, and its tensors last until Reset.
type Graph struct {
	team   *kernel.Team
	random *rand.Rand // nil for inference
	tape   []func()
	loss   float64

	arena   []float32
	used    int
	tensors []*Tensor // kept for reuse beyond their length
}

// NewGraph returns a graph for inference that spreads each operation over the threads.
func NewGraph(threads int) *Graph { return &Graph{team: kernel.NewTeam(threads)} }

// Reset frees every tensor. With a source of randomness the graph then trains: it records, and Dropout drops.
func (g *Graph) Reset(random *rand.Rand) {
	clear(g.tape)
	g.random, g.tape, g.loss, g.used, g.tensors = random, g.tape[:0], 0, 0, g.tensors[:0]
}

func (g *Graph) training() bool { return g.random != nil }

// Loss is the sum of the losses since Reset.
func (g *Graph) Loss() float64 { return g.loss }

// Backward adds the gradient of Loss to every parameter's Grad.
func (g *Graph) Backward() {
	for _, step := range slices.Backward(g.tape) {
		step()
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

// Replace returns what compute does, which has the shape of x. In inference the result overwrites x and all else
// that compute made is freed, so that the next layer works in memory that is already in the cache.
func (g *Graph) Replace(x *Tensor, compute func() *Tensor) *Tensor {
	used := g.used
	y := compute()
	if g.training() {
		return y
	}
	g.rows(x, func(i int) { copy(x.Row(i), y.Row(i)) })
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
	return kernel.Dense(x.Grad, x.Rows, x.Cols)
}

// records reports whether y needs a backward step, which it does if any of the inputs learns.
func (g *Graph) records(y *Tensor, inputs ...*Tensor) bool {
	y.learns = g.training() && slices.ContainsFunc(inputs, func(x *Tensor) bool { return x.learns })
	return y.learns
}

// record adds y's backward step, which is skipped if no loss depends on y.
func (g *Graph) record(y *Tensor, step func(dy kernel.Matrix)) {
	g.tape = append(g.tape, func() {
		if y.Grad != nil {
			step(g.grad(y))
		}
	})
}

// rows calls do for each row of x, on several threads if x is large.
func (g *Graph) rows(x *Tensor, do func(i int)) {
	g.team.Split(x.Rows, 4096/max(x.Cols, 1), func(_ *kernel.Team, lo, hi int) {
		for i := lo; i < hi; i++ {
			do(i)
		}
	})
}

// columns cuts x's columns into runs of whole vectors, one for each thread. A sum over rows is shared out this way,
// so that its order does not depend on the number of threads.
func (g *Graph) columns(x *Tensor, do func(lo, hi int)) {
	vector := kernel.Padded(1)
	g.team.Split(kernel.Padded(x.Cols)/vector, 1024/max(x.Rows, 1), func(_ *kernel.Team, lo, hi int) {
		do(lo*vector, min(hi*vector, x.Cols))
	})
}
