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
	nearCache = 1 << 13 // floats that fit the first-level cache as they lie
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
		panic(shapeFault(dst, a, k, n))
	}
	t.product = product{dst: dst, a: a, b: b, mode: mode}
	t.multiply()
}

// shapeFault describes a call in which dst is not the shape of a times a k×n matrix.
func shapeFault(dst, a Matrix, k, n int) string {
	const fault = "kernel: %d×%d is not the product of %d×%d and %d×%d"
	return fmt.Sprintf(fault, dst.Rows, dst.Cols, a.Rows, a.Cols, k, n)
}

// PaddedProduct sets dst to a · bᵀ, with columns of zeros up to whole vectors. It is for a small b, which it
// transposes whole.
func (t *Team) PaddedProduct(dst, a, b Matrix) {
	n := Padded(b.Rows)
	turned := Dense(scratch(&t.turned, b.Cols*n), b.Cols, n)
	for i := range turned.Rows {
		*(*[lanes]float32)(turned.Row(i)[n-lanes:]) = [lanes]float32{}
	}
	Transpose(turned, b)
	t.Product(dst, a, turned, 0)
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

// product is the operands of dst = a · b, where b is either floats or weights.
type product struct {
	dst, a, b Matrix
	mode      Mode

	weights  *Weights
	activate bool      // whether GELU comes before the rounding
	bytes    []uint8   // a, rounded
	ranges   []float32 // [m]{step, least}

	panels int
	byRows bool
}

// multiply shares out the product's panels, or its rows where there are too few panels to go round.
func (t *Team) multiply() {
	p := &t.product
	m, n := p.dst.Rows, p.dst.Cols
	k := p.a.Cols
	p.panels = ceilDiv(n, active.width)
	idle := ceilDiv(p.panels, t.Size())*t.Size() - p.panels
	p.byRows = 4*idle > p.panels && m >= 4*tileRows*t.Size()
	if p.byRows {
		t.Share(m, worthCore/(k*n+1), p)
	} else {
		t.Share(p.panels, worthCore/(k*m*active.width+1), p)
	}
}

func (p *product) Do(solo *Team, lo, hi int) {
	top, rows := 0, p.dst.Rows
	first, last := lo, hi // panels
	if p.byRows {
		top, rows = lo, hi-lo
		first, last = 0, p.panels
	}
	switch dst := p.dst.Block(top, 0, rows, p.dst.Cols); {
	case rows == 0:
	case p.weights != nil:
		p.weights.intPanels(dst, p.bytes[top*p.a.Cols:], p.ranges[2*top:], first, last)
	default:
		solo.floatPanels(dst, p.a.Block(top, 0, rows, p.a.Cols), p.b, p.mode, first, last)
	}
}

// floatPanels computes the panels of dst from first up to last.
func (t *Team) floatPanels(dst, a, b Matrix, mode Mode, first, last int) {
	m, k := a.Rows, a.Cols
	width := active.width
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
	if mode&TransposeB == 0 && n == Padded(n) && (m <= 4*tileRows || b.Stride == n || k*b.Stride <= nearCache) {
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
