package kernel

import (
	"fmt"
	"math"
)

// WeightLimit is the greatest magnitude of a quantised weight. Without VNNI, x86 adds two products of a byte and a
// weight in sixteen bits, and 2·255·63 fits.
const WeightLimit = 63

// Quantize rounds x to whole multiples of the returned step, from -limit to limit.
func Quantize(dst []int8, x []float32, limit int) (step float32) {
	least, most := Bounds(x)
	step = max(-least, most, math.SmallestNonzeroFloat32*128) / float32(limit)
	for i, v := range x {
		dst[i] = int8(math.RoundToEven(float64(v / step)))
	}
	return step
}

// Weights are a layer's quantised weights and its bias, laid out for Team.Layer.
type Weights struct {
	n, k    int
	panels  []int8    // [panel][k/4][width][4]
	columns []float32 // [panel]{step, sum of weights, bias}[width]
}

// Packable reports whether PackWeights takes a layer of n outputs and k inputs.
func Packable(n, k int) bool { return n%lanes == 0 && k%4 == 0 }

// PackWeights lays out w[n,k], whose row j stands for steps[j]·w[j] and keeps within WeightLimit.
func PackWeights(w []int8, steps, bias []float32) *Weights {
	n, k, width := len(steps), len(w)/len(steps), active.width
	if !Packable(n, k) {
		panic(fmt.Sprintf("kernel: cannot pack %d×%d weights", n, k))
	}
	padded := ceilDiv(n, width) * width
	p := &Weights{n: n, k: k, panels: Aligned[int8](padded * k), columns: Aligned[float32](3 * padded)}
	for j := range n {
		start, lane := j/width*width, j%width
		row, panel, sum := w[j*k:][:k], p.panels[start*k+4*lane:], int32(0)
		for l := 0; l < k; l += 4 {
			four := (*[4]int8)(row[l:])
			*(*[4]int8)(panel[l*width:]) = *four
			sum += int32(four[0]) + int32(four[1]) + int32(four[2]) + int32(four[3])
		}
		columns := p.columns[3*start+lane:]
		columns[0], columns[width], columns[2*width] = steps[j], float32(sum), bias[j]
	}
	return p
}

// Layer sets dst to x · wᵀ + bias. It rounds each row of x to 256 levels between that row's own bounds.
func (t *Team) Layer(dst, x Matrix, w *Weights) {
	m, k := x.Rows, x.Cols
	if dst.Rows != m || dst.Cols != w.n || k != w.k {
		panic(fmt.Sprintf("kernel: %d×%d is not the product of %d×%d and %d×%d", dst.Rows, dst.Cols, m, k, w.k, w.n))
	}
	bytes, ranges := scratch(&t.bytes, m*k), scratch(&t.ranges, 2*m)
	t.Split(m, 4096/k, func(_ *Team, lo, hi int) {
		for i := lo; i < hi; i++ {
			ranges[2*i], ranges[2*i+1] = quantizeRow(bytes[i*k:][:k], x.Row(i))
		}
	})
	t.splitProduct(dst, k, func(_ *Team, top, rows, first, last int) {
		width := active.width
		for j := first * width; j < last*width && rows > 0; j += width {
			out := dst.Block(top, j, rows, min(width, w.n-j))
			active.intPanel(out.Data, bytes[top*k:], w.panels[j*k:], ranges[2*top:], w.columns[3*j:], out.Stride, k,
				rows, out.Cols, k/4, w.panels[(j+width)*k:], aheadStep(rows))
		}
	})
}

// quantizeRow finds dst so that x ≈ least + step·dst.
func quantizeRow(dst []uint8, x []float32) (step, least float32) {
	least, most := Bounds(x)
	step = max((most-least)/255, 1e-20)
	n := whole(x)
	active.toBytes(dst[:n], x[:n], 1/step, -least/step)
	toBytesGo(dst[n:], x[n:], 1/step, -least/step)
	return step, least
}
