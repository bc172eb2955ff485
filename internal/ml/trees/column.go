package trees

import "slices"

// column is one binned feature.
type column struct {
	cuts    []float32 // the greatest value of each bin, and so the thresholds that a split can have
	zero    uint16    // the bin of 0
	balance int       // the most rows that a split can put on its smaller side

	// A dense column has each row's bin in narrow or else in wide. A sparse one has those of its rows in wide, and
	// the other rows are in the bin of 0.
	sparse bool
	rows   []int32 // ascending
	narrow []uint8
	wide   []uint16
}

// read puts the bins of some rows, which must ascend, into dst.
func (c *column) read(dst []uint16, rows []int32) {
	switch {
	case c.sparse:
		c.readSparse(dst, rows)
	case c.narrow != nil:
		gather(dst, c.narrow, rows)
	default:
		gather(dst, c.wide, rows)
	}
}

func gather[B uint8 | uint16](dst []uint16, bins []B, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = uint16(bins[row])
	}
}

// readSparse intersects two ascending lists. Either may be far the longer, so each leaps to the other's next row.
func (c *column) readSparse(dst []uint16, rows []int32) {
	fill(dst[:len(rows)], c.zero)
	i, j := 0, 0
	for i < len(rows) && j < len(c.rows) {
		switch {
		case rows[i] < c.rows[j]:
			i += leap(rows[i:], c.rows[j])
		case rows[i] > c.rows[j]:
			j += leap(c.rows[j:], rows[i])
		default:
			dst[i] = c.wide[j]
			i, j = i+1, j+1
		}
	}
}

// leap returns how many rows are below target, in a time that goes with the logarithm of the answer.
func leap(rows []int32, target int32) int {
	end := 1
	for end < len(rows) && rows[end] < target {
		end *= 2
	}
	n, _ := slices.BinarySearch(rows[end/2:min(end, len(rows))], target)
	return end/2 + n
}

// router is one thread's scratch space for sending rows down trees.
type router struct {
	bins        []uint16
	spare, rows []int32
}

// read returns the bins of ascending rows. They last until the router's next call.
func (r *router) read(c *column, rows []int32) []uint16 {
	r.bins = resize(r.bins, len(rows))
	c.read(r.bins, rows)
	return r.bins
}

// partition rearranges ascending rows into those up to a bin and those above it. Both parts ascend.
func (r *router) partition(c *column, bin int, rows []int32) (left, right []int32) {
	r.spare = resize(r.spare, len(rows))
	return partition(rows, r.read(c, rows), bin, r.spare)
}

// partition moves the rows whose bin is at most cut to the front, and keeps the order within both parts.
func partition[B uint8 | uint16](rows []int32, bins []B, cut int, spare []int32) (left, right []int32) {
	n := 0
	for i, row := range rows { // written to both sides, since a branch could not be predicted
		rows[n], spare[i-n] = row, row
		n += oneIf(int(bins[i]) <= cut)
	}
	copy(rows[n:], spare)
	return rows[:n], rows[n:]
}

// route calls arrive with each leaf's share of the ascending rows. The tree's thresholds must be cuts of the columns.
func (r *router) route(t *tree, columns []*column, rows []int32, arrive func(at ref, rows []int32)) {
	type branch struct {
		at   ref
		rows []int32
	}
	r.rows = append(r.rows[:0], rows...)
	stack := []branch{{t.root(), r.rows}}
	for len(stack) > 0 {
		b := pop(&stack)
		if b.at.isLeaf() {
			arrive(b.at, b.rows)
		} else if len(b.rows) > 0 {
			s := t.splits[b.at]
			bin, _ := slices.BinarySearch(columns[s.column].cuts, s.threshold)
			left, right := r.partition(columns[s.column], bin, b.rows)
			stack = append(stack, branch{s.children[1], right}, branch{s.children[0], left})
		}
	}
}

// oneIf compiles to no branch.
func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func pop[T any](stack *[]T) T {
	last := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return last
}
