package main

import (
	"fmt"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tile is a block of the product, held in registers: [row][vector].
type tile [][]reg.VecVirtual

func (c tile) each(do func(row, vector int, v reg.VecVirtual)) {
	for i, row := range c {
		for j, v := range row {
			do(i, j, v)
		}
	}
}

// panel holds the registers that the float and the integer product share.
type panel struct {
	target
	dst, dstStride, a, aStride, ahead, aheadStep reg.Register
}

// tiles walks down the panel. It emits body for every size of tile, so that ragged edges waste no work.
// Each body must move dst past its rows.
func (p panel) tiles(height int, body func(name string, c tile)) {
	m := integer("m")
	for vectors := p.vectors; vectors*p.lanes >= 16; vectors -= 16 / p.lanes {
		narrower := fmt.Sprintf("under%dcolumns", vectors*p.lanes)
		b.CMPQ(integer("n"), op.Imm(uint64(vectors*p.lanes)))
		b.JL(op.LabelRef(narrower))
		for rows := height; rows > 0; rows-- {
			name := fmt.Sprintf("tile%dx%d", rows, vectors*p.lanes)
			b.Label(name)
			b.CMPQ(m, op.Imm(uint64(rows)))
			b.JL(op.LabelRef(name + "_done"))
			c := make(tile, rows)
			for i := range c {
				for range vectors {
					c[i] = append(c[i], p.zero())
				}
			}
			body(name, c)
			for range rows {
				b.ADDQ(p.aStride, p.a)
			}
			b.SUBQ(op.Imm(uint64(rows)), m)
			b.JMP(op.LabelRef(name))
			b.Label(name + "_done")
		}
		leave()
		b.Label(narrower)
	}
	leave()
}

// depth emits the loop over k. Each step takes four bytes from every row of a, and one row of the panel.
func (p panel) depth(name string, c tile, unroll int, panelStride op.Op, multiply func(a, w, sum reg.VecVirtual)) {
	w, k := base("b"), integer("k")
	thirds := []reg.Register{clone(p.a)} // one register addresses three rows
	if len(c) > 3 {
		r := b.GP64()
		b.LEAQ(op.Mem{Base: p.a, Index: p.aStride, Scale: 2}, r)
		b.ADDQ(p.aStride, r)
		thirds = append(thirds, r)
	}
	loop := func(steps int) {
		label := fmt.Sprintf("%s_by%d", name, steps)
		b.SUBQ(op.Imm(uint64(steps)), k)
		b.JL(op.LabelRef(label + "_done"))
		b.Label(label)
		for step := range steps {
			b.PREFETCHT1(op.Mem{Base: p.ahead})
			b.ADDQ(p.aheadStep, p.ahead)
			var ws []reg.VecVirtual
			for j := range c[0] {
				ws = append(ws, p.load(op.Mem{Base: w, Disp: j * p.bytes()}))
			}
			b.ADDQ(panelStride, w)
			for i, row := range c {
				at := op.Mem{Base: thirds[i/3], Disp: 4 * step}
				if i%3 > 0 {
					at.Index, at.Scale = p.aStride, uint8(i%3)
				}
				a := p.register()
				b.VBROADCASTSS(at, a)
				for j, sum := range row {
					multiply(a, ws[j], sum)
				}
			}
		}
		for _, r := range thirds {
			b.ADDQ(op.Imm(uint64(4*steps)), r)
		}
		b.SUBQ(op.Imm(uint64(steps)), k)
		b.JGE(op.LabelRef(label))
		b.Label(label + "_done")
	}
	if unroll > 1 {
		loop(unroll)
		b.ADDQ(op.Imm(uint64(unroll)), k)
	}
	loop(1)
}

// row calls do with the address of each vector of a row of dst, and then steps to the next row.
func (p panel) row(dst reg.Register, row []reg.VecVirtual, do func(j int, v reg.VecVirtual, at op.Mem)) {
	for j, v := range row {
		do(j, v, op.Mem{Base: dst, Disp: j * p.bytes()})
	}
	b.ADDQ(p.dstStride, dst)
}

func (t target) floatPanel() {
	t.function("floatPanel", "(dst, a, b []float32, dstStride, aStride, bStride, m, n, k int, add bool, "+
		"ahead []float32, aheadStep int)")
	p := panel{t, base("dst"), stride("dstStride"), base("a"), stride("aStride"), base("ahead"), integer("aheadStep")}
	bStride := stride("bStride")
	p.tiles(t.floatRows, func(name string, c tile) {
		unroll := 1
		if len(c) == t.floatRows {
			unroll = 4
		}
		early := clone(p.dst) // dst is usually far from the core, and is wanted as soon as the loop ends
		for _, row := range c {
			p.row(early, row, func(_ int, _ reg.VecVirtual, at op.Mem) { b.PREFETCHT1(at) })
		}
		p.depth(name, c, unroll, bStride, func(a, w, sum reg.VecVirtual) { b.VFMADD231PS(a, w, sum) })

		b.CMPB(b.Load(b.Param("add"), b.GP8()), op.Imm(0))
		b.JE(op.LabelRef(name + "_store"))
		old := clone(p.dst)
		for _, row := range c {
			p.row(old, row, func(_ int, v reg.VecVirtual, at op.Mem) { b.VADDPS(at, v, v) })
		}
		b.Label(name + "_store")
		for _, row := range c {
			p.row(p.dst, row, func(_ int, v reg.VecVirtual, at op.Mem) { b.VMOVUPS(v, at) })
		}
	})
}

func (t target) intPanel() {
	t.function("intPanel",
		"(dst []float32, a []uint8, b []int8, rows, columns []float32, dstStride, aStride, m, n, k int, "+
			"ahead []int8, aheadStep int)")
	p := panel{t, base("dst"), stride("dstStride"), base("a"), integer("aStride"), base("ahead"), integer("aheadStep")}
	rows := base("rows")
	width := t.vectors * t.bytes()
	p.tiles(t.intRows, func(name string, c tile) {
		var ones reg.VecVirtual
		if !t.vnni {
			ones = t.load(bits(0x00010001))
		}
		unroll := 1
		if t.vnni && len(c) == t.intRows {
			unroll = 4
		}
		p.depth(name, c, unroll, op.U32(width), func(a, w, sum reg.VecVirtual) {
			if t.vnni {
				b.VPDPBUSD(w, a, sum)
				return
			}
			v := t.register()
			b.VPMADDUBSW(w, a, v)
			b.VPMADDWD(ones, v, v)
			b.VPADDD(v, sum, sum)
		})
		c.each(func(_, _ int, v reg.VecVirtual) { b.VCVTDQ2PS(v, v) })

		columns := base("columns")
		for _, row := range c {
			step, least := t.register(), t.register()
			b.VBROADCASTSS(op.Mem{Base: rows}, step)
			b.VBROADCASTSS(op.Mem{Base: rows, Disp: 4}, least)
			b.ADDQ(op.Imm(8), rows)
			p.row(p.dst, row, func(j int, v reg.VecVirtual, at op.Mem) {
				scale := op.Mem{Base: columns, Disp: j * t.bytes()}
				sum, bias := scale.Offset(width), scale.Offset(2*width)
				y := t.load(bias)
				b.VMULPS(step, v, v)
				b.VFMADD231PS(sum, least, v)
				b.VFMADD231PS(scale, v, y)
				b.VMOVUPS(y, at)
			})
		}
	})
}

// peak does nothing but multiply and add, twelve registers a round. Benchmarks hold the product against it.
func (t target) peak() {
	t.function("peak", "(rounds int)")
	rounds, x := integer("rounds"), t.load(number(1e-3))
	var sums []reg.VecVirtual
	for range 12 {
		sums = append(sums, t.zero())
	}
	b.Label("loop")
	for _, sum := range sums {
		b.VFMADD231PS(x, x, sum)
	}
	b.DECQ(rounds)
	b.JG(op.LabelRef("loop"))
	leave()
}

// transpose turns a strip of eight rows, eight columns at a time. AVX2 serves both instruction sets.
func transpose() {
	target{name: "AVX2"}.function("transposeStrip", "(dst, src []float32, dstStride, srcStride, n int)")
	dst := base("dst")
	dstStride := stride("dstStride")
	src := base("src")
	srcStride := stride("srcStride")
	n := integer("n")
	b.Label("loop")
	for half := range 2 {
		// Register i takes four columns of row i in its low half, and of row i+4 in its high half.
		var v, u [4]reg.VecVirtual
		row := clone(src)
		for i := range v {
			v[i], u[i] = b.YMM(), b.YMM()
			b.VMOVUPS(op.Mem{Base: row, Disp: 16 * half}, v[i].AsX())
			b.VINSERTF128(op.Imm(1), op.Mem{Base: row, Index: srcStride, Scale: 4, Disp: 16 * half}, v[i], v[i])
			b.ADDQ(srcStride, row)
		}
		b.VUNPCKLPS(v[1], v[0], u[0])
		b.VUNPCKHPS(v[1], v[0], u[1])
		b.VUNPCKLPS(v[3], v[2], u[2])
		b.VUNPCKHPS(v[3], v[2], u[3])
		b.VUNPCKLPD(u[2], u[0], v[0])
		b.VUNPCKHPD(u[2], u[0], v[1])
		b.VUNPCKLPD(u[3], u[1], v[2])
		b.VUNPCKHPD(u[3], u[1], v[3])
		for _, column := range v {
			b.VMOVUPS(column, op.Mem{Base: dst})
			b.ADDQ(dstStride, dst)
		}
	}
	b.ADDQ(op.Imm(32), src)
	b.SUBQ(op.Imm(8), n)
	b.JG(op.LabelRef("loop"))
	leave()
}
