package main

import "fmt"

const (
	floatSignature = "(dst, a, b []float32, dstStride, aStride, bStride, m, n, k int, add bool, " +
		"ahead []float32, aheadStep int)"
	intSignature = "(dst []float32, a []uint8, b []int8, rows, columns []float32, dstStride, aStride, m, n, k int, " +
		"ahead []int8, aheadStep int)"
)

// tile is a part of the product, held in registers. A panel is one block wide, so n is always sixteen.
type tile []block

// panel holds the registers that all the products share.
type panel struct {
	dst, dstStride, a, aStride, ahead, aheadStep general
}

// tiles walks down the panel. It emits body for every height of tile, so that ragged edges waste no work.
// Each body must move dst past its rows.
func (p panel) tiles(height int, body func(name string, c tile)) {
	m := integer("m")
	for rows := height; rows > 0; rows-- {
		name := fmt.Sprintf("tile%d", rows)
		label(name)
		emit("CMP $%d, %v", rows, m)
		emit("BLT %s_done", name)
		scope(func() { // dst is usually far from the core, and is wanted as soon as the tile is done
			for _, row := range rowsFrom(p.dst, p.dstStride, rows) {
				emit("PRFM (%v), PSTL2KEEP", row)
			}
		})
		scope(func() {
			c := make(tile, rows)
			for i := range c {
				c[i] = newBlock()
			}
			body(name, c)
		})
		for range rows {
			emit("ADD %v, %v", p.aStride, p.a)
		}
		emit("SUB $%d, %v", rows, m)
		emit("B %s", name)
		label(name + "_done")
	}
}

// depth emits the loop over k, unroll steps at a time and then singly. A step is four bytes of every row of a, and
// one row of the panel. The body must move the addresses that it is given past its steps.
func (p panel) depth(name string, c tile, unroll int, body func(a []general, b general, steps int)) {
	scope(func() {
		a := rowsFrom(p.a, p.aStride, len(c))
		b := base("b")
		k := integer("k")
		for _, steps := range []int{unroll, 1} {
			loop := fmt.Sprintf("%s_by%d", name, steps)
			emit("SUBS $%d, %v", steps, k)
			emit("BLT %s_done", loop)
			label(loop)
			for range steps {
				emit("PRFM (%v), PLDL2KEEP", p.ahead)
				emit("ADD %v, %v", p.aheadStep, p.ahead)
			}
			scope(func() { body(a, b, steps) })
			emit("SUBS $%d, %v", steps, k)
			emit("BGE %s", loop)
			label(loop + "_done")
			if steps > 1 {
				emit("ADD $%d, %v", steps, k)
			}
		}
	})
}

// take loads the next steps of each row of a, one step to a lane.
func take(a []general, steps int) (x []vector) {
	for i, row := range a {
		x = append(x, newVector())
		emit("%s.P %d(%v), %v", map[int]string{1: "FMOVS", 2: "FMOVD", 4: "FMOVQ"}[steps], 4*steps, row, x[i])
	}
	return x
}

// outer adds to c the products of each lane of x with a row of the panel. Six rows leave two registers for the
// panel, so each of its vectors is loaded while the one before is in use.
func (c tile) outer(multiply [4]instruction, x []vector, b general, bStride any, steps int) {
	w := [2]vector{newVector(), newVector()}
	next := func(i int) {
		emit("FMOVQ %d(%v), %v", 16*(i%4), b, w[i%2])
		if i%4 == 3 {
			emit("ADD %v, %v", bStride, b)
		}
	}
	next(0)
	for i := range 4 * steps {
		if i+1 < 4*steps {
			next(i + 1)
		}
		for row, sums := range c {
			multiply[i/4].one(sums[i%4], w[i%2], x[row])
		}
	}
}

// floatPanel's full tile has 24 sums, more than the 16 that four pipes with a latency of four need, and makes
// 96 multiplications from 22 loads.
func floatPanel() {
	function("floatPanel", floatSignature, func() {
		p := panel{base("dst"), stride("dstStride"), base("a"), stride("aStride"), base("ahead"), integer("aheadStep")}
		bStride := stride("bStride")
		p.tiles(6, func(name string, c tile) {
			for _, sums := range c {
				zero.all(sums)
			}
			p.depth(name, c, 4, func(a []general, b general, steps int) {
				c.outer(fmlaLane, take(a, steps), b, bStride, steps)
			})

			adding := newGeneral()
			emit("MOVBU %s, %v", slot("add"), adding)
			emit("CBZ %v, %s_store", adding, name)
			for i, old := range rowsFrom(p.dst, p.dstStride, len(c)) {
				scope(func() { fadd.all(c[i], c[i], load(old)) })
			}
			label(name + "_store")
			for _, sums := range c {
				store(p.dst, sums)
				emit("ADD %v, %v", p.dstStride, p.dst)
			}
		})
	})
}

// intPanel emits an integer product around the body of its loop over k.
//
// NEON multiplies signed bytes only by signed bytes, so the body takes 128 from each byte of a. To make up for it,
// a sum starts at 128 times the sum of its column's weights. A float32 holds that exactly wherever the product fits
// an int32, so the sums are those of plain Go.
func intPanel(name string, height, unroll int, body func(c tile, a []general, b general, steps int)) {
	const scales, weightSums, biases = 0, 64, 128 // offsets in columns
	function(name, intSignature, func() {
		p := panel{base("dst"), stride("dstStride"), base("a"), integer("aStride"), base("ahead"), integer("aheadStep")}
		rows := base("rows")
		column := func(columns general, offset int) vector {
			v := newVector()
			emit("FMOVQ %d(%v), %v", offset, columns, v)
			return v
		}
		p.tiles(height, func(name string, c tile) {
			scope(func() {
				columns := base("columns")
				for j := range c[0] {
					weightSum := column(columns, weightSums+16*j)
					for _, sums := range c {
						fcvtzs(7).one(sums[j], weightSum)
					}
				}
			})
			p.depth(name, c, unroll, func(a []general, b general, steps int) { body(c, a, b, steps) })

			columns, stepAndLeast := base("columns"), newVector()
			for _, sums := range c {
				emit("FMOVD.P 8(%v), %v", rows, stepAndLeast)
				scvtf.all(sums, sums)
				fmulLane[0].all(sums, sums, repeat(stepAndLeast))
				for j, sum := range sums {
					scope(func() {
						fmlaLane[1].one(sum, column(columns, weightSums+16*j), stepAndLeast)
						y := column(columns, biases+16*j)
						fmla.one(y, sum, column(columns, scales+16*j))
						emit("FMOVQ %v, %d(%v)", y, 16*j, p.dst)
					})
				}
				emit("ADD %v, %v", p.dstStride, p.dst)
			}
		})
	})
}

// signed takes 128 from each byte of x, by flipping its top bit.
func signed(x []vector) []vector {
	scope(func() {
		top := bits(0x80808080)[0]
		for _, v := range x {
			eor.one(v, v, top)
		}
	})
	return x
}

// dotPanel has the shape of floatPanel: sdot does for a lane of four bytes what fmla does for one float32.
func dotPanel() {
	intPanel("dotPanel", 6, 4, func(c tile, a []general, b general, steps int) {
		c.outer(sdotLane, signed(take(a, steps)), b, "$64", steps)
	})
}

// wideningPanel serves processors without sdot. It multiplies bytes into sixteen bits, which hold the sum of four
// products because of kernel.WeightLimit, and only then adds neighbouring lanes into the tile.
func wideningPanel() {
	intPanel("wideningPanel", 4, 2, func(c tile, a []general, b general, steps int) {
		// A step gives each column two pairs of weights. w[pair][half] has one pair from each of eight columns.
		w := make([][2]vector, 2*steps)
		for step := range steps {
			for half := range 2 {
				first, second := newVector(), newVector()
				emit("VLD2.P 32(%v), [V%d.H8, V%d.H8]", b, int(first), int(second))
				w[2*step][half], w[2*step+1][half] = first, second
			}
		}
		for i, sums := range c {
			scope(func() {
				x := signed(take(a[i:i+1], steps))[0]
				narrow, spread := newBlock(), [2]vector{newVector(), newVector()}
				multiply := smull
				for pair := range w {
					dup16(pair).one(spread[pair%2], x)
					for j := range narrow {
						multiply[j%2].one(narrow[j], w[pair][j/2], spread[pair%2])
					}
					multiply = smlal
				}
				sadalp.all(sums, narrow)
			})
		}
	})
}

// transpose turns a strip of eight rows, as two squares of four at a time.
func transpose() {
	function("transposeStrip", "(dst, src []float32, dstStride, srcStride, n int)", func() {
		dst := base("dst")
		dstStride := stride("dstStride")
		n := integer("n")
		rows := rowsFrom(base("src"), stride("srcStride"), 8)
		label("loop")
		x, pairs := take(rows, 4), newBlock()
		for _, square := range [][]vector{x[:4], x[4:]} {
			for i := range pairs {
				trn32[i%2].one(pairs[i], square[i&2], square[i&2+1])
			}
			for i := range square {
				trn64[i/2].one(square[i], pairs[i%2], pairs[i%2+2])
			}
		}
		for i := range 4 {
			emit("FSTPQ (%v, %v), (%v)", x[i], x[i+4], dst)
			emit("ADD %v, %v", dstStride, dst)
		}
		emit("SUBS $4, %v", n)
		emit("BGT loop")
	})
}
