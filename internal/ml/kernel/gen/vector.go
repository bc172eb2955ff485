package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// loop emits body for the indexes below n, that many elements at a time.
func loop(n reg.Register, step int, body func(i reg.Register)) {
	i := b.GP64()
	top := newLabel("loop")
	test := newLabel("test")
	b.XORQ(i, i)
	b.JMP(op.LabelRef(test))
	b.Label(top)
	body(i)
	b.ADDQ(op.Imm(uint64(step)), i)
	b.Label(test)
	b.CMPQ(i, n)
	b.JL(op.LabelRef(top))
}

// each emits body in a loop over the named slices, whose common length is a multiple of the lanes.
// The body gets the address of the current vector of each.
func (t target) each(slices []string, body func(at []op.Mem)) {
	n, starts := length(slices[0]), bases(slices)
	loop(n, t.lanes, func(i reg.Register) { body(addresses(starts, i, 0)) })
}

// sumLanes is how many running sums a reduction keeps, whatever the width of a register. Every instruction set then
// adds the same numbers in the same order, and gives the same bits.
const sumLanes = 16

// sum emits a loop over n floats from each of the starts, in which body adds to a running sum. The total is in the
// first lane of the result.
func (t target) sum(n reg.Register, starts []reg.Register, body func(at []op.Mem, sum reg.VecVirtual)) reg.VecVirtual {
	var sums []reg.VecVirtual
	for range sumLanes / t.lanes {
		sums = append(sums, t.zero())
	}
	loop(n, sumLanes, func(i reg.Register) {
		for part, sum := range sums {
			body(addresses(starts, i, part*t.bytes()), sum)
		}
	})
	for _, upper := range sums[1:] {
		b.VADDPS(upper, sums[0], sums[0])
	}
	return t.fold(sums[0], b.VADDPS)
}

func addresses(starts []reg.Register, i reg.Register, offset int) (at []op.Mem) {
	for _, start := range starts {
		at = append(at, op.Mem{Base: start, Index: i, Scale: 4, Disp: offset})
	}
	return at
}

// assign emits a whole loop that sets the first slice to what value computes.
func (t target) assign(slices []string, value func(at []op.Mem) reg.VecVirtual) {
	t.each(slices, func(at []op.Mem) { b.VMOVUPS(value(at), at[0]) })
	leave()
}

// fold combines the lanes of v into its first.
func (t target) fold(v reg.VecVirtual, combine func(...op.Op)) reg.VecVirtual {
	other := t.register()
	if t.lanes == 16 {
		b.VEXTRACTF64X4(op.Imm(1), v, other.AsY())
		combine(other.AsY(), v.AsY(), v.AsY())
	}
	x, y := v.AsX(), other.AsX()
	b.VEXTRACTF128(op.Imm(1), v.AsY(), y)
	combine(y, x, x)
	b.VMOVHLPS(x, x, y)
	combine(y, x, x)
	b.VMOVSHDUP(x, y)
	combine(y, x, x)
	return v
}

// give makes the first lane of v the function's result of that index.
func give(result int, v reg.VecVirtual) {
	at, err := b.ReturnIndex(result).Resolve()
	if err != nil {
		panic(err)
	}
	b.VMOVSS(v.AsX(), at.Addr)
}

func (t target) arithmetic() {
	for _, f := range []struct {
		name    string
		combine func(...op.Op)
	}{{"add", b.VADDPS}, {"multiply", b.VMULPS}} {
		t.function(f.name, "(dst, x, y []float32)")
		t.assign([]string{"dst", "x", "y"}, func(at []op.Mem) reg.VecVirtual {
			v := t.load(at[1])
			f.combine(at[2], v, v)
			return v
		})
	}

	t.function("multiplyAdd", "(dst, x, y, z []float32, scale float32)")
	scale := t.splat("scale")
	t.assign([]string{"dst", "x", "y", "z"}, func(at []op.Mem) reg.VecVirtual {
		v, sum := t.register(), t.load(at[3])
		b.VMULPS(at[1], scale, v)
		b.VFMADD231PS(at[2], v, sum)
		return sum
	})

	t.function("addScaled", "(dst, x []float32, scale float32)")
	scale = t.splat("scale")
	t.assign([]string{"dst", "x"}, func(at []op.Mem) reg.VecVirtual {
		v := t.load(at[0])
		b.VFMADD231PS(at[1], scale, v)
		return v
	})

	t.function("affine", "(dst, x []float32, scale, shift float32)")
	line := t.line()
	t.assign([]string{"dst", "x"}, func(at []op.Mem) reg.VecVirtual { return line(at[1]) })

	t.function("toBytes", "(dst []uint8, x []float32, scale, shift float32)")
	line, dst := t.line(), base("dst")
	t.each([]string{"x"}, func(at []op.Mem) {
		v, to := line(at[0]), op.Mem{Base: dst, Index: at[0].Index, Scale: 1}
		b.VCVTPS2DQ(v, v)
		if t.lanes == 16 {
			b.VPMAXSD(bits(0), v, v)
			b.VPMOVUSDB(v, to)
			return
		}
		high := b.XMM()
		b.VEXTRACTI128(op.Imm(1), v, high)
		b.VPACKSSDW(high, v.AsX(), high)
		b.VPACKUSWB(high, high, high)
		b.VMOVQ(high, to)
	})
	leave()
}

// line returns an emitter of x*scale + shift, for the parameters of those names.
func (t target) line() func(x op.Mem) reg.VecVirtual {
	scale, shift := t.splat("scale"), t.splat("shift")
	return func(x op.Mem) reg.VecVirtual {
		v := t.load(x)
		b.VFMADD213PS(shift, scale, v)
		return v
	}
}

func (t target) reductions() {
	t.function("sum", "(x []float32) float32")
	add := func(at []op.Mem, sum reg.VecVirtual) { b.VADDPS(at[0], sum, sum) }
	give(0, t.sum(length("x"), bases([]string{"x"}), add))
	leave()

	t.function("dot", "(x, y []float32) float32")
	give(0, t.sum(length("x"), bases([]string{"x", "y"}), func(at []op.Mem, sum reg.VecVirtual) {
		b.VFMADD231PS(at[1], t.load(at[0]), sum)
	}))
	leave()

	t.function("bounds", "(x []float32) (least, most float32)")
	t.bound([]string{"x"}, func(at []op.Mem) reg.VecVirtual { return t.load(at[0]) })
}

// bound emits the rest of a function that returns the least and the greatest of some values.
func (t target) bound(slices []string, value func(at []op.Mem) reg.VecVirtual) {
	least, most := t.load(number(math.Inf(1))), t.load(number(math.Inf(-1)))
	t.each(slices, func(at []op.Mem) {
		v := value(at)
		b.VMINPS(v, least, least)
		b.VMAXPS(v, most, most)
	})
	give(0, t.fold(least, b.VMINPS))
	give(1, t.fold(most, b.VMAXPS))
	leave()
}

// polynomial evaluates the coefficients, highest power first.
func (t target) polynomial(x reg.VecVirtual, coefficients ...float64) reg.VecVirtual {
	y := t.load(number(coefficients[0]))
	for _, c := range coefficients[1:] {
		b.VFMADD213PS(number(c), x, y)
	}
	return y
}

// Minimax polynomials for 2^x from -1/2 to 1/2, whose relative errors are 9e-8 and 3e-6.
var (
	exactPower = []float64{0.00132647426, 0.00967151801, 0.0555073376, 0.24022242, 0.693146978, 1}
	quickPower = []float64{0.00958287536, 0.0559064826, 0.240240986, 0.693124187, 1}
)

// exp2 computes 2^x for x ≤ 0, as 2^round(x) times a polynomial in the rest. It overwrites x.
// Results stop at 2^-60, so that no later product is a slow denormal.
func (t target) exp2(x reg.VecVirtual, power []float64) reg.VecVirtual {
	whole, rounded := t.register(), t.register()
	b.VMAXPS(number(-60), x, x)
	b.VCVTPS2DQ(x, whole)
	b.VCVTDQ2PS(whole, rounded)
	b.VSUBPS(rounded, x, x)
	y := t.polynomial(x, power...)
	b.VPSLLD(op.Imm(23), whole, whole)
	b.VPADDD(whole, y, y)
	return y
}

// normal computes the standard normal distribution function and exp(-x²/2), by formula 26.2.17 of Abramowitz
// and Stegun, which is good to 7.5e-8.
func (t target) normal(x reg.VecVirtual) (cdf, bell reg.VecVirtual) {
	u, one := t.register(), t.load(number(1))
	b.VMULPS(number(-math.Log2E/2), x, u)
	b.VMULPS(x, u, u)
	bell = t.exp2(u, exactPower)

	b.VANDPS(bits(0x7fffffff), x, u)
	b.VFMADD132PS(number(0.2316419), one, u)
	b.VDIVPS(u, one, u)
	c := 1 / math.Sqrt(2*math.Pi)
	cdf = t.polynomial(u, 1.330274429*c, -1.821255978*c, 1.781477937*c, -0.356563782*c, 0.319381530*c)
	b.VMULPS(u, cdf, cdf)
	b.VFNMADD213PS(number(0.5), bell, cdf) // Φ(|x|) - 1/2
	b.VANDPS(bits(0x80000000), x, u)
	b.VXORPS(u, cdf, cdf)
	b.VADDPS(number(0.5), cdf, cdf)
	return cdf, bell
}

func (t target) activations() {
	t.function("exp2", "(x []float32, scale, shift float32) float32")
	line := t.line()
	give(0, t.sum(length("x"), bases([]string{"x"}), func(at []op.Mem, sum reg.VecVirtual) {
		y := t.exp2(line(at[0]), exactPower)
		b.VADDPS(y, sum, sum)
		b.VMOVUPS(y, at[0])
	}))
	leave()

	t.function("gelu", "(dst, x []float32)")
	t.assign([]string{"dst", "x"}, func(at []op.Mem) reg.VecVirtual {
		x := t.load(at[1])
		cdf, _ := t.normal(x)
		b.VMULPS(cdf, x, x)
		return x
	})

	t.function("addGELUGrad", "(dst, x, grad []float32)")
	t.assign([]string{"dst", "x", "grad"}, func(at []op.Mem) reg.VecVirtual {
		x := t.load(at[1])
		slope, bell := t.normal(x)
		b.VMULPS(number(1/math.Sqrt(2*math.Pi)), x, x)
		b.VFMADD231PS(bell, x, slope)
		sum := t.load(at[0])
		b.VFMADD231PS(at[2], slope, sum)
		return sum
	})
}

func (t target) training() {
	counting := b.GLOBL("counting"+t.name, b.RODATA|b.NOPTR)
	for i := range t.lanes {
		b.DATA(4*i, op.U32(i))
	}
	t.function("dropout", "(dst, x []float32, seed, cut uint32, scale float32)")
	counter := t.splat("seed")
	cut := t.splat("cut")
	scale := t.splat("scale")
	b.VPADDD(counting, counter, counter)
	t.assign([]string{"dst", "x"}, func(at []op.Mem) reg.VecVirtual {
		hash, v := t.load(counter), t.register()
		b.VPADDD(bits(uint32(t.lanes)), counter, counter)
		for _, factor := range []uint32{0x9e3779b1, 0x85ebca6b, 0xc2b2ae35} {
			b.VPMULLD(bits(factor), hash, hash)
			b.VPSRLD(op.Imm(15), hash, v)
			b.VXORPS(v, hash, hash)
		}
		b.VPSRLD(op.Imm(1), hash, hash)
		b.VPSUBD(cut, hash, hash)
		b.VPSRAD(op.Imm(31), hash, hash) // all ones where the value is dropped
		b.VMULPS(at[1], scale, v)
		b.VANDNPS(v, hash, v)
		return v
	})

	t.function("adam", "(w, grad, mean, square []float32, clip, beta1, beta2, epsilon, rate, keep float32)")
	clip := t.splat("clip")
	beta1 := t.splat("beta1")
	beta2 := t.splat("beta2")
	epsilon := t.splat("epsilon")
	rate := t.splat("rate")
	keep := t.splat("keep")
	zero := t.zero()
	average := func(at op.Mem, x, beta reg.VecVirtual) reg.VecVirtual {
		v := t.load(at)
		b.VSUBPS(x, v, v)
		b.VFMADD213PS(x, beta, v)
		b.VMOVUPS(v, at)
		return v
	}
	t.assign([]string{"w", "grad", "mean", "square"}, func(at []op.Mem) reg.VecVirtual {
		g := t.register()
		b.VMULPS(at[1], clip, g)
		b.VMOVUPS(zero, at[1])
		b.VADDPS(number(1e-15), g, g) // see adamFloor
		mean := average(at[2], g, beta1)
		b.VMULPS(g, g, g)
		root := average(at[3], g, beta2)
		b.VSQRTPS(root, root)
		b.VADDPS(epsilon, root, root)
		b.VDIVPS(root, mean, mean)
		b.VMULPS(at[0], keep, g)
		b.VFNMADD231PS(mean, rate, g)
		return g
	})
}
