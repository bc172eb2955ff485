package train

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
)

const (
	beta1, beta2 = 0.9, 0.999
	epsilon      = 1e-8
	weightDecay  = 0.01
	maxNorm      = 1.0 // of the whole gradient
)

// adamW is the optimiser of Loshchilov and Hutter.
type adamW struct {
	params       []nn.Param
	mean, square [][]float32 // running averages of each parameter's gradient
	kept         [][]float32 // the parameters as keep found them
	chunks       []chunk
	team         *kernel.Team
}

// chunk is a part of a parameter. Its bounds are fixed, so the norm is summed alike on any number of threads.
type chunk struct {
	param, lo, hi int
	square        float32
}

func newAdamW(params []nn.Param, threads int) *adamW {
	const size = 1 << 12
	a := &adamW{params: params, team: kernel.NewTeam(threads)}
	for i, p := range params {
		n := len(p.Data)
		a.mean, a.square = append(a.mean, kernel.Aligned[float32](n)), append(a.square, kernel.Aligned[float32](n))
		for lo := 0; lo < n; lo += size {
			a.chunks = append(a.chunks, chunk{param: i, lo: lo, hi: min(lo+size, n)})
		}
	}
	return a
}

// step applies and clears the gradients. Steps count from 1. A parameter that got no gradient, such as one of a head
// that the batch did not teach, stays as it is, and so do its averages.
func (a *adamW) step(step int, rate float64) {
	a.each(func(c *chunk, p nn.Param) { c.square = kernel.Dot(p.Grad[c.lo:c.hi], p.Grad[c.lo:c.hi]) })
	sum, hasGradient := 0.0, make([]bool, len(a.params))
	for _, c := range a.chunks {
		sum += float64(c.square)
		hasGradient[c.param] = hasGradient[c.param] || c.square > 0
	}
	clip := min(1, maxNorm/(math.Sqrt(sum)+1e-6))
	bias1, bias2 := 1-math.Pow(beta1, float64(step)), math.Sqrt(1-math.Pow(beta2, float64(step)))
	a.each(func(c *chunk, p nn.Param) {
		if !hasGradient[c.param] {
			return
		}
		rate := rate * float64(p.RateScale)
		s := kernel.AdamStep{
			Clip: float32(clip), Beta1: beta1, Beta2: beta2,
			Epsilon: float32(epsilon * bias2), Rate: float32(rate * bias2 / bias1), Keep: 1,
		}
		if p.Decay {
			s.Keep = float32(1 - rate*weightDecay)
		}
		s.Apply(p.Data[c.lo:c.hi], p.Grad[c.lo:], a.mean[c.param][c.lo:], a.square[c.param][c.lo:])
	})
}

// keep copies the parameters, for restore to put back.
func (a *adamW) keep() {
	if a.kept == nil {
		a.kept = make([][]float32, len(a.params))
	}
	for i, p := range a.params {
		a.kept[i] = append(a.kept[i][:0], p.Data...)
	}
}

func (a *adamW) restore() {
	for i, kept := range a.kept {
		copy(a.params[i].Data, kept)
	}
}

func (a *adamW) each(do func(*chunk, nn.Param)) {
	a.team.Split(len(a.chunks), 8, func(_ *kernel.Team, lo, hi int) {
		for i := lo; i < hi; i++ {
			do(&a.chunks[i], a.params[a.chunks[i].param])
		}
	})
}
