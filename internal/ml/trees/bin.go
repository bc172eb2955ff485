package trees

import (
	"math"
	"slices"
)

const (
	// Zero has a bin to itself, as in LightGBM, and −tiny and tiny are that bin's cuts.
	tiny float32 = 1e-35

	minDataInBin = 3  // LightGBM's default
	strip        = 16 // columns that are read together: a cache line of a dense row
	sparseShare  = 8  // a column is kept sparse if under one value in so many is not 0
)

func isZero(v float32) bool { return math.Abs(float64(v)) < float64(tiny) || v == tiny }

// cell is a value and its row. The value is in the high half, coded so that cells sort as integers.
type cell uint64

func newCell(v float32, row int) cell {
	bits := math.Float32bits(v)
	return cell(bits^(uint32(int32(bits)>>31)|1<<31))<<32 | cell(row)
}

func (c cell) value() float32 {
	key := uint32(c >> 32)
	return math.Float32frombits(key ^ (uint32(int32(^key)>>31) | 1<<31))
}

func (c cell) row() int32 { return int32(c) }

// run is a value and how many rows have it.
type run struct {
	value float32
	count int32
}

// binner is one thread's scratch space for binning.
type binner struct {
	height, maxBin int

	cells [strip][]cell
	spare []cell
	runs  []run
	bins  []uint16
}

func (b *binner) binStrip(dst []*column, read func(dst [][]cell, first int), first int) {
	cells := b.cells[:len(dst)]
	for i := range cells {
		cells[i] = cells[i][:0]
	}
	read(cells, first)
	for i := range dst {
		dst[i] = b.bin(cells[i])
	}
}

// bin makes a column of the cells that are not 0, which it gets in the order of their rows.
func (b *binner) bin(cells []cell) *column {
	c := &column{sparse: len(cells)*sparseShare < b.height}
	if c.sparse {
		c.rows = make([]int32, len(cells))
		for i, cell := range cells {
			c.rows[i] = cell.row()
		}
	}
	sorted := b.sort(cells)
	c.cuts = b.cuts(sorted)
	zero, _ := slices.BinarySearch(c.cuts, 0)
	c.zero = uint16(zero)

	b.bins = resize(b.bins, b.height)
	if !c.sparse {
		fill(b.bins, c.zero)
	}
	below := 0
	for bin, cut := range c.cuts {
		n := 0
		for n < len(sorted) && sorted[n].value() <= cut {
			b.bins[sorted[n].row()] = uint16(bin)
			n++
		}
		if bin == zero {
			below += b.height - len(cells)
		}
		sorted, below = sorted[n:], below+n
		c.balance = max(c.balance, min(below, b.height-below))
	}

	switch {
	case c.sparse:
		c.wide = make([]uint16, len(c.rows))
		gather(c.wide, b.bins, c.rows)
	case len(c.cuts) > 1<<8:
		c.wide = slices.Clone(b.bins)
	default:
		c.narrow = make([]uint8, b.height)
		for row, bin := range b.bins {
			c.narrow[row] = uint8(bin)
		}
	}
	return c
}

// sort is a radix sort by value. It overwrites cells, and its result lasts until the next call.
func (b *binner) sort(cells []cell) []cell {
	const bits, mask = 11, 1<<11 - 1
	if len(cells) < 256 {
		slices.Sort(cells)
		return cells
	}
	var counts [3][1 << bits]int32
	for _, c := range cells {
		counts[0][c>>32&mask]++
		counts[1][c>>(32+bits)&mask]++
		counts[2][c>>(32+2*bits)]++
	}
	b.spare = resize(b.spare, len(cells))
	from, to := cells, b.spare
	for pass := range counts {
		next, total := &counts[pass], int32(0)
		for digit, n := range next {
			next[digit], total = total, total+n
		}
		shift := (32 + bits*pass) & 63
		for _, c := range from {
			at := &next[c>>shift&mask]
			to[*at] = c
			*at++
		}
		from, to = to, from
	}
	return from
}

// cuts returns the greatest value of each bin. It follows LightGBM's rule, so that both grow the same trees: zero
// takes one bin, and the negative and the positive values share the others in proportion to their numbers.
func (b *binner) cuts(sorted []cell) []float32 {
	var cuts []float32
	negative, _ := slices.BinarySearch(sorted, newCell(0, 0))
	if negative > 0 {
		bins := int(float64(negative) / float64(len(sorted)) * float64(b.maxBin-1))
		cuts = append(b.appendCuts(cuts, sorted[:negative], max(1, bins)), -tiny)
	}
	if bins := b.maxBin - 1 - len(cuts); bins > 0 && negative < len(sorted) {
		cuts = b.appendCuts(append(cuts, tiny), sorted[negative:], bins)
	}
	return append(cuts, math.MaxFloat32)
}

// appendCuts appends the cuts between at most so many bins of about equal counts. A value that would fill a bin
// gets one of its own.
func (b *binner) appendCuts(cuts []float32, sorted []cell, bins int) []float32 {
	runs := b.runs[:0]
	for i, c := range sorted {
		if i == 0 || c>>32 != sorted[i-1]>>32 {
			runs = append(runs, run{value: c.value()})
		}
		runs[len(runs)-1].count++
	}
	b.runs = runs
	cutAfter := func(i int) { cuts = append(cuts, floor32((float64(runs[i].value)+float64(runs[i+1].value))/2)) }

	held := 0
	if len(runs) <= bins {
		for i, r := range runs[:len(runs)-1] {
			held += int(r.count)
			if held >= minDataInBin {
				cutAfter(i)
				held = 0
			}
		}
		return cuts
	}

	bins = max(1, min(bins, len(sorted)/minDataInBin))
	common := int32((len(sorted) + bins - 1) / bins)
	rareBins, rareRows := bins, len(sorted)
	for _, r := range runs {
		if r.count >= common {
			rareBins, rareRows = rareBins-1, rareRows-int(r.count)
		}
	}
	full := float64(rareRows) / float64(rareBins)
	for i := 0; i < len(runs)-1 && bins > 1; i++ {
		rare := runs[i].count < common
		held += int(runs[i].count)
		if rare {
			rareRows -= int(runs[i].count)
		}
		beforeCommon := runs[i+1].count >= common && float64(held) >= full/2
		if !rare || float64(held) >= full || beforeCommon {
			cutAfter(i)
			held = 0
			bins--
			if rare {
				rareBins--
				full = float64(rareRows) / float64(rareBins)
			}
		}
	}
	return cuts
}

// floor32 returns the greatest float32 that is at most v. As thresholds, the two divide the float32s alike.
func floor32(v float64) float32 {
	f := float32(v)
	if float64(f) > v {
		return math.Nextafter32(f, float32(math.Inf(-1)))
	}
	return f
}

func fill[T any](dst []T, v T) {
	for i := range dst {
		dst[i] = v
	}
}
