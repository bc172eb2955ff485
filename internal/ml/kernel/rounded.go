package kernel

import (
	"math"
)

// stripRows is how many rows of a product are rounded at a time. Their bytes stay in the second-level cache. Threads
// share the rows in half strips, which are whole tiles and whole vectors.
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
		panic(shapeFault(dst, Matrix{Rows: m, Cols: k}, depth, n))
	}

	panels := ceilDiv(n, active.width)
	w := &Weights{n: n, k: 4 * ceilDiv(k, 4)} // the padding is zeros, so whatever a has there does not count
	w.panels = scratch(&t.packed, panels*active.width*w.k)
	w.columns = scratch(&t.columns, 3*panels*active.width)
	t.Split(panels, 1, func(solo *Team, lo, hi int) {
		for panel := lo; panel < hi; panel++ {
			w.roundPanel(solo, b, panel*active.width, mode)
		}
	})
	t.Split(ceilDiv(m, stripRows/2), 1, func(solo *Team, lo, hi int) {
		end := min(hi*stripRows/2, m)
		for top := lo * stripRows / 2; top < end; top += stripRows {
			rows := min(stripRows, end-top)
			bytes, ranges := solo.roundStrip(a, top, rows, mode)
			w.multiplyStrip(solo, dst.Block(top, 0, rows, n), bytes, ranges, mode)
		}
	})
}

// roundPanel rounds and lays out the panel of b that starts at that column.
func (w *Weights) roundPanel(solo *Team, b Matrix, first int, mode Mode) {
	width, n := active.width, min(active.width, w.n-first)
	panel, columns := w.panels[first*w.k:], w.columns[3*first:][:3*width]
	clear(columns)
	if mode&TransposeB != 0 {
		solo.roundRows(panel, columns, columns[width:], b.Block(first, 0, n, b.Cols), width, WeightLimit)
	} else {
		solo.roundColumns(panel, columns, columns[width:], b.Block(0, first, b.Rows, n), width, WeightLimit, false)
	}
}

// roundStrip rounds n rows of a, from that one on, as intPanels takes them.
func (t *Team) roundStrip(a Matrix, first, n int, mode Mode) (bytes []uint8, ranges []float32) {
	ranges = scratch(&t.ranges, 2*n)
	if mode&TransposeA == 0 {
		k := 4 * ceilDiv(a.Cols, 4)
		bytes = scratch(&t.bytes, n*k)
		for i := range n {
			ranges[2*i], ranges[2*i+1] = quantizeRow(bytes[i*k:], a.Row(first+i))
		}
		return bytes, ranges
	}
	k := 4 * ceilDiv(a.Rows, 4)
	steps, columns := scratch(&t.panel, 2*n), scratch(&t.strip, n*k)
	t.roundColumns(columns, steps, steps[n:], a.Block(0, first, a.Rows, n), n, math.MaxInt8, true)
	for i, step := range steps[:n] {
		ranges[2*i], ranges[2*i+1] = step, -128*step
	}
	rows := scratch(&t.ints, n*k)
	Transpose(fours(rows, n, k/4), fours(columns, k/4, n))
	return unsigned(rows), ranges
}

// multiplyStrip runs rounded rows past all the panels.
func (w *Weights) multiplyStrip(solo *Team, dst Matrix, bytes []uint8, ranges []float32, mode Mode) {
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
