package kernel

import "math"

// Each function here gives the whole vectors of a slice to the active set, and the rest to plain Go.
// dst may be one of the inputs.

func whole(x []float32) int { return len(x) &^ (lanes - 1) }

// Add sets dst to x + y.
func Add(dst, x, y []float32) {
	n := whole(dst)
	active.add(dst[:n], x[:n], y[:n])
	addGo(dst[n:], x[n:], y[n:])
}

// Multiply sets dst to x ⊙ y.
func Multiply(dst, x, y []float32) {
	n := whole(dst)
	active.multiply(dst[:n], x[:n], y[:n])
	multiplyGo(dst[n:], x[n:], y[n:])
}

// MultiplyAdd sets dst to scale·x ⊙ y + z.
func MultiplyAdd(dst, x, y, z []float32, scale float32) {
	n := whole(dst)
	active.multiplyAdd(dst[:n], x[:n], y[:n], z[:n], scale)
	multiplyAddGo(dst[n:], x[n:], y[n:], z[n:], scale)
}

// AddScaled adds scale·x to dst.
func AddScaled(dst, x []float32, scale float32) {
	n := whole(dst)
	active.addScaled(dst[:n], x[:n], scale)
	addScaledGo(dst[n:], x[n:], scale)
}

// Affine sets dst to x·scale + shift.
func Affine(dst, x []float32, scale, shift float32) {
	n := whole(dst)
	active.affine(dst[:n], x[:n], scale, shift)
	affineGo(dst[n:], x[n:], scale, shift)
}

// Sum adds up x.
func Sum(x []float32) float32 {
	n := whole(x)
	return active.sum(x[:n]) + sumGo(x[n:])
}

// Dot returns x · y.
func Dot(x, y []float32) float32 {
	n := whole(x)
	return active.dot(x[:n], y[:n]) + dotGo(x[n:], y[n:])
}

// Bounds returns the least and the greatest of x.
func Bounds(x []float32) (least, most float32) {
	n := whole(x)
	least, most = active.bounds(x[:n])
	for _, v := range x[n:] {
		least, most = min(least, v), max(most, v)
	}
	return least, most
}

// Softmax sets x to softmax(scale·x), for a positive scale. Minus infinity gets a weight under 1e-18.
func Softmax(x []float32, scale float32) {
	n := whole(x)
	_, most := Bounds(x)
	scale *= math.Log2E
	sum := active.exp2(x[:n], scale, -most*scale) + exp2Go(x[n:], scale, -most*scale)
	Affine(x, x, 1/sum, 0)
}

// GELU sets dst to x·Φ(x), the exact form of the activation.
func GELU(dst, x []float32) {
	n := whole(dst)
	active.gelu(dst[:n], x[:n])
	geluGo(dst[n:], x[n:])
}

// AddGELUGrad adds grad ⊙ GELU′(x) to dst.
func AddGELUGrad(dst, x, grad []float32) {
	n := whole(dst)
	active.addGELUGrad(dst[:n], x[:n], grad[:n])
	addGELUGradGo(dst[n:], x[n:], grad[n:])
}

// Dropout sets dst to x with a share p of its elements zeroed, and the rest scaled to keep the mean. Whether
// element i goes depends only on seed+i, so the backward pass needs no stored mask.
func Dropout(dst, x []float32, p float32, seed uint32) {
	n := whole(dst)
	cut, scale := uint32(p*(1<<31)), 1/(1-p)
	active.dropout(dst[:n], x[:n], seed, cut, scale)
	dropoutGo(dst[n:], x[n:], seed+uint32(n), cut, scale)
}

// AdamStep is one step of AdamW, with the corrections for bias folded into Epsilon and Rate.
type AdamStep struct {
	Clip         float32 // multiplies the gradient
	Beta1, Beta2 float32
	Epsilon      float32
	Rate         float32
	Keep         float32 // multiplies the weight: one minus its decay
}

// Apply updates the weights and the running averages of the gradient and its square, and zeroes the gradient.
func (s AdamStep) Apply(w, grad, mean, square []float32) {
	n := whole(w)
	active.adam(w[:n], grad[:n], mean[:n], square[:n], s.Clip, s.Beta1, s.Beta2, s.Epsilon, s.Rate, s.Keep)
	adamGo(w[n:], grad[n:], mean[n:], square[n:], s.Clip, s.Beta1, s.Beta2, s.Epsilon, s.Rate, s.Keep)
}
