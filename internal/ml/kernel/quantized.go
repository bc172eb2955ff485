package kernel

import (
	"fmt"
	"slices"
)

// WeightLimit is the greatest magnitude of a quantised weight. Without VNNI, x86 adds two products of a byte and a
// weight in sixteen bits, and 2·255·63 fits.
const WeightLimit = 63

// leastStep keeps a row of zeros from being divided by zero.
const leastStep = 1e-20

// Quantize rounds x to whole multiples of the returned step, from -limit to limit.
func Quantize(dst []int8, x []float32, limit int) (step float32) {
	least, most := Bounds(x)
	step = max(-least, most, leastStep) / float32(limit)
	toSigned(dst, x, 1/step)
	return step
}

// Weights are a layer's quantised weights and its bias, laid out for Team.Layer.
type Weights struct {
	n, k    int
	panels  []int8    // [panel][k/4][width][4]
	columns []float32 // [panel]{step, sum of weights, bias}[width]
	shift   []float32 // nil, or [k]: added to each input before it is rounded
}

// Packable reports whether PackWeights takes a layer of n outputs and k inputs.
func Packable(n, k int) bool { return n%lanes == 0 && k%4 == 0 }

// PackWeights lays out w[n,k], whose row j stands for steps[j]·w[j] and keeps within WeightLimit.
func PackWeights(w []int8, steps, bias []float32) *Weights {
	n := len(steps)
	k := len(w) / len(steps)
	width := active.width
	if !Packable(n, k) {
		panic(fmt.Sprintf("kernel: cannot pack %d×%d weights", n, k))
	}
	padded := ceilDiv(n, width) * width
	p := &Weights{n: n, k: k, panels: Aligned[int8](padded * k), columns: Aligned[float32](3 * padded)}
	for j := range n {
		start, lane := j/width*width, j%width
		row := w[j*k:][:k]
		panel := p.panels[start*k+4*lane:]
		sum := int32(0)
		for l := 0; l < k; l += 4 {
			four := (*[4]int8)(row[l:])
			*(*[4]int8)(panel[l*width:]) = *four
			sum += int32(four[0]) + int32(four[1]) + int32(four[2]) + int32(four[3])
		}
		columns := p.columns[3*start+lane:]
		columns[0] = steps[j]
		columns[width] = float32(sum)
		columns[2*width] = bias[j]
	}
	return p
}

// Centre makes the layer round each input's distance from a typical one, and moves the typical one's product into
// the bias. In large encoders a few columns are always fifty times the size of the rest, and would use up the levels.
// It may be called once.
func (w *Weights) Centre(typical []float32) {
	w.shift = Aligned[float32](w.k)
	Affine(w.shift, typical, -1, 0)
	width := active.width
	for start := 0; start < w.n; start += width {
		steps, bias := w.columns[3*start:], w.columns[3*start+2*width:]
		for l := 0; l < w.k; l += 4 {
			x, panel := (*[4]float32)(typical[l:]), w.panels[start*w.k+l*width:]
			for lane := range width {
				q := (*[4]int8)(panel[4*lane:])
				dot := x[0]*float32(q[0]) + x[1]*float32(q[1]) + x[2]*float32(q[2]) + x[3]*float32(q[3])
				bias[lane] += steps[lane] * dot
			}
		}
	}
}

// Transposed returns the layer that takes a gradient back through w: dy · w is its result on dy ⊙ steps.
// Its shape must be Packable too.
func (w *Weights) Transposed() (transposed *Weights, steps []float32) {
	ints, width := make([]int8, w.n*w.k), active.width
	for start := 0; start < w.n; start += width {
		n := min(width, w.n-start)
		steps = append(steps, w.columns[3*start:][:n]...)
		for l := range w.k {
			from, to := w.panels[start*w.k+l/4*4*width+l%4:], ints[l*w.n+start:][:n]
			for lane := range to {
				to[lane] = from[4*lane]
			}
		}
	}
	return PackWeights(ints, slices.Repeat([]float32{1}, w.k), make([]float32, w.k)), steps
}

// Layer sets dst to x · wᵀ + bias. It rounds each row of x to 256 levels between that row's own bounds.
func (t *Team) Layer(dst, x Matrix, w *Weights) { t.layer(dst, x, w, false) }

// LayerAfterGELU is Layer on GELU(x), which it takes a row at a time and never stores.
func (t *Team) LayerAfterGELU(dst, x Matrix, w *Weights) { t.layer(dst, x, w, true) }

func (t *Team) layer(dst, x Matrix, w *Weights, activate bool) {
	m, k := x.Rows, x.Cols
	if dst.Rows != m || dst.Cols != w.n || k != w.k {
		panic(shapeFault(dst, x, w.k, w.n))
	}
	t.product = product{dst: dst, a: x, weights: w, activate: activate}
	t.product.bytes = scratch(&t.bytes, m*k)
	t.product.ranges = scratch(&t.ranges, 2*m)
	t.Share(m, 4096/k, (*rounding)(&t.product))
	t.multiply()
}

// rounding is the work of turning a product's a into its bytes.
type rounding product

func (p *rounding) Do(solo *Team, lo, hi int) {
	k, shift := p.a.Cols, p.weights.shift
	spare := scratch(&solo.edge, k)
	for i := lo; i < hi; i++ {
		var least, most float32
		row := p.a.Row(i)
		if p.activate {
			least, most = RoughGELU(spare, row)
			row = spare
		}
		if shift != nil {
			Add(spare, row, shift)
			row = spare
		}
		if shift != nil || !p.activate {
			least, most = Bounds(row)
		}
		p.ranges[2*i], p.ranges[2*i+1] = quantizeWithin(p.bytes[i*k:][:k], row, least, most)
	}
}

// intPanels computes the panels of dst from first up to last.
func (w *Weights) intPanels(dst Matrix, bytes []uint8, ranges []float32, first, last int) {
	m := dst.Rows
	k := w.k
	width := active.width
	for j := first * width; j < last*width; j += width {
		out := dst.Block(0, j, m, min(width, w.n-j))
		active.intPanel(out.Data, bytes, w.panels[j*k:], ranges, w.columns[3*j:], out.Stride, k,
			m, out.Cols, k/4, w.panels[(j+width)*k:], aheadStep(m))
	}
}

// quantizeRow finds dst so that x ≈ least + step·dst. Zero is one of the levels: activations and gradients crowd
// around it, and their errors would otherwise all lean one way.
func quantizeRow(dst []uint8, x []float32) (step, least float32) {
	least, most := Bounds(x)
	return quantizeWithin(dst, x, least, most)
}

func quantizeWithin(dst []uint8, x []float32, least, most float32) (step, _ float32) {
	least, most = min(least, 0), max(most, 0)
	step = max((most-least)/255, leastStep)
	zero := float32(int32(0.5 - least/step))
	toBytes(dst, x, 1/step, zero)
	return step, -zero * step
}

func toBytes(dst []uint8, x []float32, scale, shift float32) {
	n := whole(x)
	active.toBytes(dst[:n], x[:n], scale, shift)
	if n < len(x) {
		toBytesGo(dst[n:], x[n:], scale, shift)
	}
}
