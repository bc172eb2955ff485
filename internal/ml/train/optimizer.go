package train

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
)

// Optimizer is the rule by which gradients change the parameters. All keep their state in AdamW's two averages.
type Optimizer int

// The optimisers. Only AdamW has warm-up, decay and clipping; the others keep to the plan's rate.
const (
	AdamW   Optimizer = iota
	Adagrad           // Duchi, Hazan and Singer, 2011
	Adamax            // Kingma and Ba, 2015
)

// step applies and clears the gradients, when that share of the run is done. Steps count from 1.
func (o Optimizer) step(a *adamW, step int, rate, done float64) {
	switch o {
	case AdamW:
		a.step(step, rate*schedule(done))
	case Adagrad:
		a.adagrad(step, rate)
	case Adamax:
		a.adamax(step, rate)
	}
}

// adagrad is w -= rate·g / (√Σg² + ε). That sum is t times a running average that decays by 1 - 1/t at step t, so
// Adam's kernel does the work.
func (a *adamW) adagrad(step int, rate float64) {
	t := float64(step)
	a.each(func(c *chunk, p nn.Param) {
		s := kernel.AdamStep{
			Clip: 1, Beta2: float32(1 - 1/t), Keep: 1,
			Epsilon: float32(epsilon / math.Sqrt(t)), Rate: p.RateScale * float32(rate/math.Sqrt(t)),
		}
		s.Apply(p.Data[c.lo:c.hi], p.Grad[c.lo:], a.mean[c.param][c.lo:], a.square[c.param][c.lo:])
	})
}

// adamax is Adam with a decaying maximum of |g| in the place of the root of its mean square.
func (a *adamW) adamax(step int, rate float64) {
	corrected := float32(rate / (1 - math.Pow(beta1, float64(step))))
	a.each(func(c *chunk, p nn.Param) {
		mean, most := a.mean[c.param], a.square[c.param]
		for i := c.lo; i < c.hi; i++ {
			g := p.Grad[i]
			mean[i], most[i] = g+beta1*(mean[i]-g), max(beta2*most[i], g, -g)
			p.Data[i] -= corrected * p.RateScale * mean[i] / (most[i] + epsilon)
			p.Grad[i] = 0
		}
	})
}
