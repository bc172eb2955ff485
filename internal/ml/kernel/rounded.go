package kernel

import (
	"encoding/binary"
	"fmt"
	"unsafe"
)

// stripRows is how many rows of a product are rounded at a time. Their bytes stay in the second-level cache.
const stripRows = 96

// RoundedProduct is Product in integers, for operands that change with every call, as all of training's do. It rounds
// each row of a to 256 levels and each column of b to 127, as Layer and its weights have them. dst's columns must be
// whole vectors.
func (t *Team) RoundedProduct(dst, a, b Matrix, mode Mode) {
	m, k := a.Rows, a.Cols
	if mode&TransposeA != 0 {
		m, k = k, m
	}
	depth, n := b.Rows, b.Cols
	if mode&TransposeB != 0 {
		depth, n = n, depth
	}
	if dst.Rows != m || dst.Cols != n || depth != k || k == 0 || n != Padded(n) {
		panic(fmt.Sprintf("kernel: %d×%d is not a rounded product of %d×%d and %d×%d", dst.Rows, dst.Cols, m, k, depth, n))
	}

	panels := ceilDiv(n, active.width)
	w := &Weights{n: n, k: Padded(k)} // the padding is zeros, so whatever a has there does not count
	w.panels = scratch(&t.packed, panels*active.width*w.k)
	w.columns = scratch(&t.columns, 3*panels*active.width)
	t.Split(panels, 1, func(solo *Team, lo, hi int) {
		for panel := lo; panel < hi; panel++ {
			first := panel * active.width
			w.roundPanel(solo, first, solo.strip(b, first, min(active.width, n-first), mode&TransposeB == 0))
		}
	})
	t.Split(m, tileRows, func(solo *Team, lo, hi int) {
		for top := lo; top < hi; top += stripRows {
			rows := min(stripRows, hi-top)
			w.multiplyStrip(solo, dst.Block(top, 0, rows, n), solo.strip(a, top, rows, mode&TransposeA != 0), mode)
		}
	})
}

// strip returns n rows of x, or of its transpose, from that one on.
func (t *Team) strip(x Matrix, first, n int, transpose bool) Matrix {
	if transpose {
		return t.transposed(x.Block(0, first, x.Rows, n))
	}
	return x.Block(first, 0, n, x.Cols)
}

// roundPanel rounds and lays out the panel that starts at that column, whose weights are the rows of floats.
func (w *Weights) roundPanel(solo *Team, first int, floats Matrix) {
	const zero = 128 // as a byte, before its top bit is turned
	width := active.width
	signed := w.panels[first*w.k:][:width*w.k]
	panel := unsafe.Slice((*uint8)(unsafe.Pointer(&signed[0])), len(signed))
	columns := w.columns[3*first:][:3*width]
	clear(columns)

	bytes := scratch(&solo.bytes, w.k)
	for i := floats.Cols; i < w.k; i++ {
		bytes[i] = zero
	}
	for lane := range floats.Rows {
		least, most := Bounds(floats.Row(lane))
		step := max(-least, most, leastStep) / WeightLimit
		toBytes(bytes, floats.Row(lane), 1/step, zero)
		sum := 0
		for l := 0; l < w.k; l += 8 {
			eight := binary.LittleEndian.Uint64(bytes[l:])
			sum += sumOfBytes(eight)
			eight ^= 0x8080808080808080
			to := panel[l*width+4*lane:]
			binary.LittleEndian.PutUint32(to, uint32(eight))
			binary.LittleEndian.PutUint32(to[4*width:], uint32(eight>>32))
		}
		columns[lane], columns[width+lane] = step, float32(sum-zero*w.k)
	}
}

// sumOfBytes adds them in pairs, and then lets one multiplication add the four pairs.
func sumOfBytes(eight uint64) int {
	const even = 0x00ff00ff00ff00ff
	pairs := eight&even + eight>>8&even
	return int(pairs * 0x0001000100010001 >> 48)
}

// multiplyStrip rounds the rows of a, and runs them past all the panels.
func (w *Weights) multiplyStrip(solo *Team, dst, a Matrix, mode Mode) {
	bytes, ranges := scratch(&solo.bytes, a.Rows*w.k), scratch(&solo.ranges, 2*a.Rows)
	for i := range a.Rows {
		ranges[2*i], ranges[2*i+1] = quantizeRow(bytes[i*w.k:], a.Row(i))
	}
	out := dst
	if mode&Accumulate != 0 {
		out = Dense(scratch(&solo.edge, dst.Rows*dst.Cols), dst.Rows, dst.Cols)
	}
	w.intPanels(out, bytes, ranges, 0, ceilDiv(w.n, active.width))
	if mode&Accumulate != 0 {
		for i := range dst.Rows {
			Add(dst.Row(i), dst.Row(i), out.Row(i))
		}
	}
}
