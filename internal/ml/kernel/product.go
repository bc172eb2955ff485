package kernel

import "fmt"

// Mode varies a product.
type Mode uint8

// Modes combine with |.
const (
	TransposeA Mode = 1 << iota // a is stored as [k,m]
	TransposeB                  // b is stored as [n,k]
	Accumulate                  // add to dst instead of replacing it
)

const (
	maxDepth  = 512     // the k of a packed panel, which has to stay in the second-level cache
	tileRows  = 6       // of the tallest tile
	worthCore = 1 << 18 // multiplications that repay handing work to another thread
)

// Product sets dst to a · b.
//
// It cuts b into panels a few vectors wide. Each is packed into contiguous scratch space, and all of a is run
// past it in tiles that fill the registers.
func (t *Team) Product(dst, a, b Matrix, mode Mode) {
	if mode&TransposeA != 0 {
		a = t.transposed(a)
	}
	k, n := b.Rows, b.Cols
	if mode&TransposeB != 0 {
		k, n = n, k
	}
	if dst.Rows != a.Rows || dst.Cols != n || a.Cols != k || k == 0 {
		panic(fmt.Sprintf("kernel: %d×%d is not the product of %d×%d and %d×%d", dst.Rows, dst.Cols, a.Rows, a.Cols, k, n))
	}
	if len(t.members) == 0 { // attention makes many small products, so spare them the closure
		t.floatPanels(dst, a, b, mode, 0, ceilDiv(n, active.width))
		return
	}
	t.splitProduct(dst, k, func(solo *Team, top, rows, first, last int) {
		solo.floatPanels(dst.Block(top, 0, rows, n), a.Block(top, 0, rows, k), b, mode, first, last)
	})
}

func (t *Team) transposed(a Matrix) Matrix {
	stride := Padded(a.Rows) + lanes // a power of two would put every row in one set of the cache
	turned := Matrix{Data: scratch(&t.turned, a.Cols*stride), Rows: a.Cols, Cols: a.Rows, Stride: stride}
	if len(t.members) == 0 {
		Transpose(turned, a)
		return turned
	}
	t.Split(a.Cols, 64, func(_ *Team, lo, hi int) {
		Transpose(turned.Block(lo, 0, hi-lo, a.Rows), a.Block(0, lo, a.Rows, hi-lo))
	})
	return turned
}

// splitProduct shares out dst's panels, or its rows where there are too few panels to go round.
func (t *Team) splitProduct(dst Matrix, k int, work func(solo *Team, top, rows, first, last int)) {
	panels := ceilDiv(dst.Cols, active.width)
	if idle := ceilDiv(panels, t.Size())*t.Size() - panels; 4*idle > panels && dst.Rows >= 4*tileRows*t.Size() {
		t.Split(dst.Rows, worthCore/(k*dst.Cols+1), func(solo *Team, lo, hi int) { work(solo, lo, hi-lo, 0, panels) })
		return
	}
	t.Split(panels, worthCore/(k*dst.Rows*active.width+1), func(solo *Team, lo, hi int) { work(solo, 0, dst.Rows, lo, hi) })
}

// floatPanels computes the panels of dst from first up to last.
func (t *Team) floatPanels(dst, a, b Matrix, mode Mode, first, last int) {
	m, k, width := a.Rows, a.Cols, active.width
	if m == 0 {
		return
	}
	depth := Padded(ceilDiv(k, ceilDiv(k, maxDepth)))
	for panel := first; panel < last; panel++ {
		j := panel * width
		n := min(width, dst.Cols-j)
		out := dst.Block(0, j, m, n)
		if n != Padded(n) {
			out = Dense(scratch(&t.edge, m*Padded(n)), m, Padded(n))
			if mode&Accumulate != 0 {
				clear(out.Data)
				Copy(out, dst.Block(0, j, m, n))
			}
		}
		for l := 0; l < k; l += depth {
			d := min(depth, k-l)
			packed := t.pack(b, mode, l, j, d, n, m)
			ahead, step := packed.Data, 0
			if mode&TransposeB != 0 && panel+1 < last { // then the next panel's source is one run of memory
				next := b.Data[(j+width)*b.Stride:]
				ahead, step = next[min(l*width, len(next)):], aheadStep(m)
			}
			active.floatPanel(out.Data, a.Block(0, l, m, d).Data, packed.Data, out.Stride, a.Stride, packed.Stride,
				m, out.Cols, d, l > 0 || mode&Accumulate != 0, ahead, step)
		}
		if n != out.Cols {
			Copy(dst.Block(0, j, m, n), out)
		}
	}
}

// pack returns the k×n block of b at row l, column j, padded to whole vectors, for a product with m rows.
func (t *Team) pack(b Matrix, mode Mode, l, j, k, n, m int) Matrix {
	if mode&TransposeB == 0 && n == Padded(n) && (m <= 4*tileRows || b.Stride == n) {
		return b.Block(l, j, k, n)
	}
	packed := Dense(scratch(&t.panel, k*Padded(n)), k, Padded(n))
	if n != packed.Cols {
		clear(packed.Data)
	}
	if mode&TransposeB != 0 {
		Transpose(packed, b.Block(j, l, n, k))
	} else {
		Copy(packed, b.Block(l, j, k, n))
	}
	return packed
}

// aheadStep paces the fetching of the next panel so that it ends with the work on this one.
func aheadStep(m int) int { return min(64, ceilDiv(4*active.width, ceilDiv(m, tileRows))) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
