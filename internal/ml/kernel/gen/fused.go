package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fused emits the kernels that do the work of several primitives in one call. The package's fused.go specifies them.
func (t target) fused() {
	t.addIntegers()
	t.roughGELU()
	t.normalise()
	t.softmaxRows()
	t.toSigned()
	t.roundColumns()
}

func (t target) addIntegers() {
	t.function("addIntegers", "(dst []float32, x []int8, step float32)")
	step, x := t.splat("step"), base("x")
	t.assign([]string{"dst"}, func(at []op.Mem) reg.VecVirtual {
		v := t.register()
		b.VPMOVSXBD(op.Mem{Base: x, Index: at[0].Index, Scale: 1}, v)
		b.VCVTDQ2PS(v, v)
		b.VFMADD213PS(at[0], step, v)
		return v
	})
}

// roughGELU takes Φ(x) as 1/2 + x·P(x²), by a minimax polynomial that reaches 0 and 1 at ±4.
func (t target) roughGELU() {
	t.function("roughGELU", "(dst, x []float32) (least, most float32)")
	t.bound([]string{"dst", "x"}, func(at []op.Mem) reg.VecVirtual {
		x := t.load(at[1])
		held := t.register()
		square := t.register()
		b.VMINPS(number(4), x, held)
		b.VMAXPS(number(-4), held, held)
		b.VMULPS(held, held, square)
		y := t.polynomial(square, 2.25882205e-08, -1.58882778e-06, 4.77639001e-05, -8.12187606e-04,
			8.76369164e-03, -0.0645544136, 0.397870267)
		b.VFMADD213PS(number(0.5), held, y)
		b.VMULPS(x, y, y)
		b.VMOVUPS(y, at[0])
		return y
	})
}

func (t target) normalise() {
	t.function("normalise", "(dst, centred, x, residual, gain, bias []float32, share, epsilon float32) float32")
	n, share := length("x"), t.splat("share")
	mean := spread(t.sum(n, bases([]string{"centred", "x", "residual"}), func(at []op.Mem, sum reg.VecVirtual) {
		v := t.load(at[1])
		b.VADDPS(at[2], v, v)
		b.VMOVUPS(v, at[0])
		b.VADDPS(v, sum, sum)
	}))
	b.VMULPS(share, mean, mean)

	scale := t.sum(n, bases([]string{"centred"}), func(at []op.Mem, sum reg.VecVirtual) {
		v := t.load(at[0])
		b.VSUBPS(mean, v, v)
		b.VMOVUPS(v, at[0])
		b.VFMADD231PS(v, v, sum)
	})
	b.VFMADD213SS(t.splat("epsilon").AsX(), share.AsX(), scale.AsX())
	b.VSQRTSS(scale.AsX(), scale.AsX(), scale.AsX())
	give(0, t.inverse(scale))

	t.assign([]string{"dst", "centred", "gain", "bias"}, func(at []op.Mem) reg.VecVirtual {
		v, sum := t.register(), t.load(at[3])
		b.VMULPS(at[1], scale, v)
		b.VFMADD231PS(at[2], v, sum)
		return sum
	})
}

// inverse fills v with one over its first lane.
func (t target) inverse(v reg.VecVirtual) reg.VecVirtual {
	b.VDIVSS(v.AsX(), t.load(number(1)).AsX(), v.AsX())
	return spread(v)
}

// softmaxRows takes up to 16 rows of n floats, and adds mask to the last 16 of each. scale includes log2(e). Each of
// its three steps goes through all the rows, so that one row's work fills the waits of another's.
func (t target) softmaxRows() {
	t.function("softmaxRows", "(x, mask []float32, m, n int, scale float32)")
	mask := base("mask")
	n := integer("n")
	scale := t.splat("scale")
	kept := b.AllocLocal(4 * 16)
	eachRow := func(step func(row []reg.Register, kept op.Mem)) {
		row := base("x")
		loop(integer("m"), 1, func(i reg.Register) {
			step([]reg.Register{row}, kept.Idx(i, 4))
			b.LEAQ(op.Mem{Base: row, Index: n, Scale: 4}, row)
		})
	}
	broadcast := func(at op.Mem) reg.VecVirtual {
		v := t.register()
		b.VBROADCASTSS(at, v)
		return v
	}

	eachRow(func(row []reg.Register, kept op.Mem) {
		for offset := 0; offset < 4*sumLanes; offset += t.bytes() {
			at := addresses(row, n, offset-4*sumLanes)[0]
			v := t.load(at)
			b.VADDPS(op.Mem{Base: mask, Disp: offset}, v, v)
			b.VMOVUPS(v, at)
		}
		most := t.load(number(math.Inf(-1)))
		loop(n, t.lanes, func(i reg.Register) { b.VMAXPS(addresses(row, i, 0)[0], most, most) })
		b.VMULSS(scale.AsX(), t.fold(most, b.VMAXPS).AsX(), most.AsX())
		b.VMOVSS(most.AsX(), kept)
	})
	eachRow(func(row []reg.Register, kept op.Mem) {
		most := broadcast(kept)
		sum := t.sum(n, row, func(at []op.Mem, sum reg.VecVirtual) {
			v := t.load(at[0])
			b.VFMSUB213PS(most, scale, v)
			y := t.exp2(v, quickPower)
			b.VADDPS(y, sum, sum)
			b.VMOVUPS(y, at[0])
		})
		b.VMOVSS(t.inverse(sum).AsX(), kept)
	})
	eachRow(func(row []reg.Register, kept op.Mem) {
		share := broadcast(kept)
		loop(n, t.lanes, func(i reg.Register) {
			at, v := addresses(row, i, 0)[0], t.register()
			b.VMULPS(at, share, v)
			b.VMOVUPS(v, at)
		})
	})
	leave()
}

func (t target) toSigned() {
	t.function("toSigned", "(dst []int8, x []float32, scale float32) float32")
	scale := t.splat("scale")
	dst := base("dst")
	sum := t.zero()
	t.each([]string{"x"}, func(at []op.Mem) {
		v, to := t.register(), op.Mem{Base: dst, Index: at[0].Index, Scale: 1}
		b.VMULPS(at[0], scale, v)
		b.VCVTPS2DQ(v, v)
		b.VPADDD(v, sum, sum)
		if t.lanes == 16 {
			b.VPMOVSDB(v, to)
			return
		}
		high := b.XMM()
		b.VEXTRACTI128(op.Imm(1), v, high)
		b.VPACKSSDW(high, v.AsX(), high)
		b.VPACKSSWB(high, high, high)
		b.VMOVQ(high, to)
	})
	b.VCVTDQ2PS(t.fold(sum, b.VPADDD), sum)
	give(0, sum)
	leave()
}

// roundColumns works down a vector of columns at a time: once for their greatest magnitudes, and once to round them.
// The bytes of four rows are shifted into a lane from its top.
func (t target) roundColumns() {
	t.function("roundColumns",
		"(dst []int8, steps, sums, x []float32, dstStride, xStride, n, k int, limit float32, flip uint32)")
	xStride := stride("xStride")
	limit := t.splat("limit")
	flip := t.splat("flip")
	loop(integer("n"), t.lanes, func(column reg.Register) {
		at := func(param string) op.Mem { return op.Mem{Base: base(param), Index: column, Scale: 4} }
		top := func(param string) op.Mem {
			start := b.GP64()
			b.LEAQ(at(param), start)
			return op.Mem{Base: start}
		}

		x := top("x")
		step := t.load(number(1e-20)) // see leastStep
		scale := t.load(bits(0x7fffffff))
		loop(integer("k"), 1, func(reg.Register) {
			v := t.register()
			b.VANDPS(x, scale, v)
			b.VMAXPS(v, step, step)
			b.ADDQ(xStride, x.Base)
		})
		b.VDIVPS(step, limit, scale)
		b.VDIVPS(limit, step, step)
		b.VMOVUPS(step, at("steps"))

		x = top("x")
		dst := top("dst")
		left := integer("k")
		sum := t.zero()
		loop(integer("k"), 4, func(reg.Register) {
			four := t.zero()
			for range 4 {
				v, past := t.register(), newLabel("past")
				b.VPSRLD(op.Imm(8), four, four)
				b.DECQ(left)
				b.JL(op.LabelRef(past))
				b.PREFETCHT1(x.Offset(128)) // for the columns to come
				b.VMULPS(x, scale, v)
				b.VCVTPS2DQ(v, v)
				b.VPADDD(v, sum, sum)
				b.VPSLLD(op.Imm(24), v, v)
				b.VORPS(v, four, four)
				b.ADDQ(xStride, x.Base)
				b.Label(past)
			}
			b.VXORPS(flip, four, four)
			b.VMOVUPS(four, dst)
			b.ADDQ(integer("dstStride"), dst.Base)
		})
		b.VCVTDQ2PS(sum, sum)
		b.VMOVUPS(sum, at("sums"))
	})
	leave()
}
