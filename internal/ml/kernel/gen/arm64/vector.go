package main

import "math"

// each emits body in a loop over the named slices, whose common length is a multiple of a block.
// The body gets the address of the current block of each.
func each(slices []string, body func(at []general)) {
	n := length(slices[0])
	var at []general
	for _, name := range slices {
		at = append(at, base(name))
	}
	emit("CBZ %v, done", n)
	label("loop")
	scope(func() { body(at) })
	for _, r := range at {
		emit("ADD $64, %v", r)
	}
	emit("SUBS $16, %v", n)
	emit("BGT loop")
	label("done")
}

// assign emits a whole loop that sets the first slice to what value computes.
func assign(slices []string, value func(at []general) block) {
	each(slices, func(at []general) { store(at[0], value(at)) })
}

// fold combines the lanes of x into the named result, by an instruction that combines neighbouring lanes.
func fold(x block, pairwise instruction, result string) {
	pairwise.one(x[0], x[0], x[1])
	pairwise.one(x[2], x[2], x[3])
	pairwise.one(x[0], x[0], x[2])
	pairwise.one(x[0], x[0], x[0])
	pairwise.one(x[0], x[0], x[0])
	emit("FMOVS %v, %s", x[0], slot(result))
}

// line returns an emitter of x*scale + shift, for the parameters of those names.
func line() func(x general) block {
	scale, shift := splat("scale"), splat("shift")
	return func(x general) block {
		y := newBlock()
		orr.all(y, shift, shift)
		scope(func() { fmla.all(y, load(x), scale) })
		return y
	}
}

func arithmetic() {
	elementwise := func(name string, combine instruction) {
		function(name, "(dst, x, y []float32)", func() {
			assign([]string{"dst", "x", "y"}, func(at []general) block {
				x := load(at[1])
				combine.all(x, x, load(at[2]))
				return x
			})
		})
	}
	elementwise("add", fadd)
	elementwise("multiply", fmul)

	function("multiplyAdd", "(dst, x, y, z []float32, scale float32)", func() {
		scale := splat("scale")
		assign([]string{"dst", "x", "y", "z"}, func(at []general) block {
			x := load(at[1])
			y := load(at[2])
			sum := load(at[3])
			fmul.all(x, x, scale)
			fmla.all(sum, x, y)
			return sum
		})
	})

	function("addScaled", "(dst, x []float32, scale float32)", func() {
		scale := splat("scale")
		assign([]string{"dst", "x"}, func(at []general) block {
			sum := load(at[0])
			fmla.all(sum, load(at[1]), scale)
			return sum
		})
	})

	function("affine", "(dst, x []float32, scale, shift float32)", func() {
		line := line()
		assign([]string{"dst", "x"}, func(at []general) block { return line(at[1]) })
	})

	function("toBytes", "(dst []uint8, x []float32, scale, shift float32)", func() {
		line, dst := line(), base("dst")
		each([]string{"x"}, func(at []general) {
			y := line(at[0])
			halves := [2]vector{newVector(), newVector()}
			bytes := newVector()
			fcvtas.all(y, y)
			for i := range y {
				sqxtn[i%2].one(halves[i/2], y[i])
			}
			for i := range halves {
				sqxtun[i].one(bytes, halves[i])
			}
			emit("FMOVQ.P %v, 16(%v)", bytes, dst)
		})
	})
}

func reductions() {
	function("sum", "(x []float32) float32", func() {
		sum := zeros()
		each([]string{"x"}, func(at []general) { fadd.all(sum, sum, load(at[0])) })
		fold(sum, faddp, "ret")
	})

	function("dot", "(x, y []float32) float32", func() {
		sum := zeros()
		each([]string{"x", "y"}, func(at []general) { fmla.all(sum, load(at[0]), load(at[1])) })
		fold(sum, faddp, "ret")
	})

	function("bounds", "(x []float32) (least, most float32)", func() {
		least, most := fill(newBlock(), math.Inf(1)), fill(newBlock(), math.Inf(-1))
		each([]string{"x"}, func(at []general) {
			x := load(at[0])
			fmin.all(least, least, x)
			fmax.all(most, most, x)
		})
		fold(least, fminp, "least")
		fold(most, fmaxp, "most")
	})
}

// polynomial evaluates the coefficients, highest power first. fmla overwrites what it adds to, so the partial
// results alternate between dst and a spare block, and end in dst.
func polynomial(dst, x block, coefficients ...float64) {
	scope(func() {
		turns, y := [2]block{dst, newBlock()}, number(coefficients[0])
		for i, c := range coefficients[1:] {
			sum := fill(turns[(len(coefficients)-i)%2], c)
			fmla.all(sum, y, x)
			y = sum
		}
	})
}

// exp2 computes 2^x for x ≤ 0, as 2^round(x) times a Taylor series in the rest. It overwrites x.
// Results stop at 2^-60, so that no later product is a denormal.
func exp2(dst, x block) {
	scope(func() {
		// Adding 1.5·2^23 rounds x, and leaves it in the low bits. Many cores convert in only one of their pipes.
		whole, rounder := newBlock(), number(3<<22)
		fmax.all(x, x, number(-60))
		fadd.all(whole, x, rounder)
		fsub.all(dst, whole, rounder)
		fsub.all(x, x, dst)
		series := make([]float64, 7)
		for n := range series {
			series[len(series)-1-n] = math.Pow(math.Ln2, float64(n)) / math.Gamma(float64(n+1))
		}
		polynomial(dst, x, series...)
		shl(23).all(whole, whole)
		add.all(dst, dst, whole)
	})
}

const peakDensity = 1 / (math.Sqrt2 * math.SqrtPi)

// normal computes the standard normal distribution function and exp(-x²/2), by formula 26.2.17 of Abramowitz
// and Stegun, which is good to 7.5e-8.
func normal(x block) (cdf, bell block) {
	cdf, bell = newBlock(), newBlock()
	scope(func() {
		u := newBlock()
		fmul.all(u, x, number(-math.Log2E/2))
		fmul.all(u, u, x)
		exp2(bell, u)

		const c = peakDensity
		tail := newBlock()
		fabs.all(tail, x)
		fmla.all(fill(u, 1), tail, number(0.2316419))
		fdiv.all(u, number(1), u)
		polynomial(tail, u, 1.330274429*c, -1.821255978*c, 1.781477937*c, -0.356563782*c, 0.319381530*c)
		fmul.all(tail, tail, u)
		fmls.all(fill(cdf, 0.5), tail, bell) // Φ(|x|) - 1/2
		and.all(u, x, bits(0x80000000))
		eor.all(cdf, cdf, u)
		fadd.all(cdf, cdf, number(0.5))
	})
	return cdf, bell
}

func activations() {
	function("exp2", "(x []float32, scale, shift float32) float32", func() {
		line, sum := line(), zeros()
		assign([]string{"x"}, func(at []general) block {
			y := newBlock()
			exp2(y, line(at[0]))
			fadd.all(sum, sum, y)
			return y
		})
		fold(sum, faddp, "ret")
	})

	function("gelu", "(dst, x []float32)", func() {
		assign([]string{"dst", "x"}, func(at []general) block {
			x := load(at[1])
			cdf, _ := normal(x)
			fmul.all(x, x, cdf)
			return x
		})
	})

	function("addGELUGrad", "(dst, x, grad []float32)", func() {
		assign([]string{"dst", "x", "grad"}, func(at []general) block {
			x := load(at[1])
			slope, bell := normal(x)
			fmul.all(x, x, number(peakDensity))
			fmla.all(slope, x, bell)
			sum := load(at[0])
			fmla.all(sum, slope, load(at[2]))
			return sum
		})
	})
}

func training() {
	function("dropout", "(dst, x []float32, seed, cut uint32, scale float32)", func() {
		counter := newBlock()
		cut := splat("cut")
		scale := splat("scale")
		sixteen := bits(16)
		factors := []block{bits(0x9e3779b1), bits(0x85ebca6b), bits(0xc2b2ae35)}
		for i := range uint32(len(counter)) {
			fetch(counter[i], [4]uint32{4 * i, 4*i + 1, 4*i + 2, 4*i + 3})
		}
		add.all(counter, counter, splat("seed"))
		assign([]string{"dst", "x"}, func(at []general) block {
			x := load(at[1])
			hash := newBlock()
			shifted := newBlock()
			from := counter
			for _, factor := range factors {
				mul.all(hash, from, factor)
				ushr(15).all(shifted, hash)
				eor.all(hash, hash, shifted)
				from = hash
			}
			add.all(counter, counter, sixteen)
			ushr(1).all(hash, hash)
			cmhs.all(hash, hash, cut) // all ones where the value is kept
			fmul.all(x, x, scale)
			and.all(x, x, hash)
			return x
		})
	})

	function("adam", "(w, grad, mean, square []float32, clip, beta1, beta2, epsilon, rate, keep float32)", func() {
		clip := splat("clip")
		beta1 := splat("beta1")
		beta2 := splat("beta2")
		epsilon := splat("epsilon")
		rate := splat("rate")
		keep := splat("keep")
		nothing := number(0)
		// average moves x towards the running average at an address, and stores it there.
		average := func(at general, x, beta block) {
			scope(func() {
				gap := load(at)
				fsub.all(gap, gap, x)
				fmla.all(x, gap, beta)
				store(at, x)
			})
		}
		assign([]string{"w", "grad", "mean", "square"}, func(at []general) block {
			g, root := fill(newBlock(), 1e-15), newBlock() // see adamFloor
			fmla.all(g, load(at[1]), clip)
			store(at[1], nothing)
			fmul.all(root, g, g)
			average(at[2], g, beta1)
			average(at[3], root, beta2)
			fsqrt.all(root, root)
			fadd.all(root, root, epsilon)
			fdiv.all(g, g, root)
			w := load(at[0])
			fmul.all(w, w, keep)
			fmls.all(w, g, rate)
			return w
		})
	})
}
