package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
)

// eachSet runs a test on every instruction set that this processor has, plain Go included.
func eachSet[T interface{ Run(string, func(T)) bool }](t T, test func(T)) {
	defer func(s set) { active = s }(active)
	for _, active = range append(accelerated(), plain) {
		t.Run(active.name, test)
	}
}

func random(r *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64())
	}
	return x
}

// framed returns a random matrix inside a larger one, so that it is unaligned and has guards on every side.
func framed(r *rand.Rand, rows, cols int) (inner, frame Matrix) {
	margin := 1 + r.IntN(5)
	frame = Dense(random(r, (rows+2)*(cols+2*margin)), rows+2, cols+2*margin)
	return frame.Block(1, margin, rows, cols), frame
}

func wantClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

// naiveProduct is the definition that the fast products are held to.
func naiveProduct(dst, a, b Matrix, mode Mode) {
	at := func(m Matrix, i, j int, turn Mode) float64 {
		if mode&turn != 0 {
			i, j = j, i
		}
		return float64(m.Row(i)[j])
	}
	k := a.Cols
	if mode&TransposeA != 0 {
		k = a.Rows
	}
	for i := range dst.Rows {
		for j := range dst.Cols {
			sum := 0.0
			if mode&Accumulate != 0 {
				sum = float64(dst.Row(i)[j])
			}
			for l := range k {
				sum += at(a, i, l, TransposeA) * at(b, l, j, TransposeB)
			}
			dst.Row(i)[j] = float32(sum)
		}
	}
}

func TestProductMatchesItsDefinition(t *testing.T) {
	shapes := [][3]int{{0, 5, 3}, {1, 1, 1}, {80, 3, 130}, {30, 200, 70}, {7, 70, maxDepth + 9}}
	for m := 1; m <= 13; m++ {
		for _, n := range []int{16, 32, 48, 64, 83} {
			shapes = append(shapes, [3]int{m, n, 3 + m})
		}
	}
	eachSet(t, func(t *testing.T) {
		r, team := rand.New(rand.NewPCG(1, 2)), NewTeam(3)
		for _, shape := range shapes {
			for mode := range Accumulate << 1 {
				m := shape[0]
				n := shape[1]
				k := shape[2]
				a, _ := framed(r, m, k)
				b, _ := framed(r, k, n)
				if mode&TransposeA != 0 {
					a, _ = framed(r, k, m)
				}
				if mode&TransposeB != 0 {
					b, _ = framed(r, n, k)
				}
				dst, frame := framed(r, m, n)
				before := slices.Clone(frame.Data)
				naiveProduct(dst, a, b, mode)
				want := slices.Clone(frame.Data)
				copy(frame.Data, before)
				team.Product(dst, a, b, mode)
				wantClose(t, fmt.Sprintf("%v in mode %03b", shape, mode), frame.Data, want, 1e-4)
			}
		}
	})
}

// quantized returns random weights in packed form, and the values that they stand for.
func quantized(r *rand.Rand, n, k int, bias []float32) (*Weights, Matrix) {
	w := Dense(random(r, n*k), n, k)
	ints := make([]int8, n*k)
	steps := make([]float32, n)
	for j := range n {
		steps[j] = Quantize(ints[j*k:][:k], w.Row(j), WeightLimit)
		for l := range k {
			w.Row(j)[l] = steps[j] * float32(ints[j*k+l])
		}
	}
	return PackWeights(ints, steps, bias), w
}

func TestLayerIsExactOnInputsThatNeedNoRounding(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(3, 4))
		for m := range 14 {
			for _, n := range []int{16, 32, 48, 64, 144} {
				k, bias := 4+12*m, random(r, n)
				packed, w := quantized(r, n, k, bias)
				x, _ := framed(r, m, k)
				dst, frame := framed(r, m, n)
				for i := range m {
					for l := range k {
						x.Row(i)[l] = float32(r.IntN(256))
					}
					x.Row(i)[0], x.Row(i)[1] = 0, 255
					Affine(x.Row(i), x.Row(i), float32(i+1)/512, float32(i+1)/-8)
					copy(dst.Row(i), bias)
				}
				naiveProduct(dst, x, w, TransposeB|Accumulate)
				want := slices.Clone(frame.Data)
				for i := range m {
					clear(dst.Row(i))
				}
				NewTeam(2).Layer(dst, x, packed)
				wantClose(t, fmt.Sprint(m, n, k), frame.Data, want, 1e-4)
			}
		}
	})
}

func TestTransposedWeightsTakeAGradientBack(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const m, n, k = 7, 80, 144
		r := rand.New(rand.NewPCG(3, 4))
		packed, w := quantized(r, n, k, random(r, n))
		transposed, steps := packed.Transposed()
		dy, scaled := Dense(make([]float32, m*n), m, n), Dense(make([]float32, m*n), m, n)
		for i := range m {
			for j := range n {
				scaled.Row(i)[j] = float32(min(255*(j%3), r.IntN(256))) / 256
			}
			scaled.Row(i)[1] = 255.0 / 256
			for j, v := range scaled.Row(i) {
				dy.Row(i)[j] = v / steps[j]
			}
		}
		got, want := Dense(make([]float32, m*k), m, k), Dense(make([]float32, m*k), m, k)
		NewTeam(2).Layer(got, scaled, transposed)
		naiveProduct(want, dy, w, 0)
		wantClose(t, "dx", got.Data, want.Data, 1e-4)
	})
}

func TestCentringKeepsAnOutlierFromUsingUpTheLevels(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const m, n, k = 9, 80, 64
		r := rand.New(rand.NewPCG(3, 4))
		packed, w := quantized(r, n, k, make([]float32, n))
		x, typical := Dense(random(r, m*k), m, k), make([]float32, k)
		typical[5] = -300
		for i := range m {
			Add(x.Row(i), x.Row(i), typical)
		}
		want := Dense(make([]float32, m*n), m, n)
		naiveProduct(want, x, w, TransposeB)
		squaredError := func() float32 {
			got := Dense(make([]float32, m*n), m, n)
			NewTeam(2).Layer(got, x, packed)
			AddScaled(got.Data, want.Data, -1)
			return Dot(got.Data, got.Data)
		}
		before := squaredError()
		if packed.Centre(typical); !(squaredError() < before/1000) {
			t.Errorf("the squared error went from %v to %v", before, squaredError())
		}
	})
}

func TestLayerDoesNotSaturate(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const n, k = 16, 64
		x := Dense(slices.Repeat([]float32{255}, k), 1, k)
		x.Data[0] = 0
		w := PackWeights(slices.Repeat([]int8{WeightLimit}, n*k), slices.Repeat([]float32{1}, n), make([]float32, n))
		dst := Dense(make([]float32, n), 1, n)
		NewTeam(1).Layer(dst, x, w)
		wantClose(t, "sums", dst.Data, slices.Repeat([]float32{255 * WeightLimit * (k - 1)}, n), 0)
	})
}

func TestARowDependsOnNeitherBatchNorThreads(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const m, n, k = 101, 80, 520
		r := rand.New(rand.NewPCG(5, 6))
		x := Dense(random(r, m*k), m, k)
		packed, w := quantized(r, n, k, random(r, n))
		for name, product := range map[string]func(team *Team, dst, x Matrix){
			"float": func(team *Team, dst, x Matrix) { team.Product(dst, x, w, TransposeB) },
			"int":   func(team *Team, dst, x Matrix) { team.Layer(dst, x, packed) },
		} {
			alone, together := Dense(make([]float32, m*n), m, n), Dense(make([]float32, m*n), m, n)
			for i := range m {
				product(NewTeam(1), alone.Block(i, 0, 1, n), x.Block(i, 0, 1, k))
			}
			for _, threads := range []int{1, 2, 3, 16} {
				product(NewTeam(threads), together, x)
				wantClose(t, fmt.Sprint(name, " on ", threads), together.Data, alone.Data, 0)
			}
		}
	})
}

func TestVectorOperationsMatchPlainGo(t *testing.T) {
	operations := map[string]func(dst, x, y, z []float32){
		"Add":         func(dst, x, y, _ []float32) { Add(dst, x, y) },
		"Multiply":    func(dst, x, y, _ []float32) { Multiply(dst, x, y) },
		"MultiplyAdd": func(dst, x, y, z []float32) { MultiplyAdd(dst, x, y, z, 0.3) },
		"AddScaled":   func(dst, x, _, _ []float32) { AddScaled(dst, x, -2) },
		"Affine":      func(dst, x, _, _ []float32) { Affine(dst, x, 3, 0.5) },
		"Sum":         func(dst, x, _, _ []float32) { dst[0] = Sum(x) },
		"Dot":         func(dst, x, y, _ []float32) { dst[0] = Dot(x, y) },
		"Bounds":      func(dst, x, y, _ []float32) { dst[0], y[0] = Bounds(x) },
		"Softmax":     func(dst, _, _, _ []float32) { Softmax(dst, 2) },
		"GELU":        func(dst, x, _, _ []float32) { Affine(x, x, 4, 0); GELU(dst, x) },
		"AddGELUGrad": func(dst, x, y, _ []float32) { Affine(x, x, 4, 0); AddGELUGrad(dst, x, y) },
		"Dropout":     func(dst, x, _, _ []float32) { Dropout(dst, x, 0.3, math.MaxUint32-20) },
		"AddIntegers": func(dst, _, _, _ []float32) { AddIntegers(dst, slices.Repeat([]int8{-127, 3, 90}, len(dst)), 0.01) },
		"Normalise":   func(dst, x, y, z []float32) { z[0] = Normalise(dst, y, x, y, z, x, 1e-3) },
		"SoftmaxRows": func(dst, x, y, _ []float32) {
			rows := Dense(make([]float32, 2*Padded(len(x))), 2, Padded(len(x)))
			copy(rows.Row(0), x)
			copy(rows.Row(1), y)
			SoftmaxRows(rows, len(x), 3)
			copy(x, rows.Row(0))
			copy(y, rows.Row(1))
			Softmax(dst, 3)
			dst[0] = Sum(x) + Sum(y) // the padding takes no share
		},
		"Adam": func(dst, x, y, z []float32) {
			Multiply(z, z, z)
			AdamStep{Clip: 0.5, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-3, Rate: 0.1, Keep: 0.95}.Apply(dst, x, y, z)
		},
	}
	defer func(s set) { active = s }(active)
	for name, operation := range operations {
		for _, n := range []int{1, 15, 16, 17, 64, 199} {
			var results [][]float32
			for _, active = range append([]set{plain}, accelerated()...) {
				v, frame := framed(rand.New(rand.NewPCG(7, uint64(n))), 4, n)
				operation(v.Row(0), v.Row(1), v.Row(2), v.Row(3))
				results = append(results, frame.Data)
				wantClose(t, fmt.Sprint(name, " of ", n, " on ", active.name), frame.Data, results[0], 1e-5)
			}
		}
	}
}

func TestARoughGELUIsCloseEverywhere(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x, got := make([]float32, 1<<13), make([]float32, 1<<13)
		for i := range x {
			x[i] = float32(i-len(x)/2) / 128
		}
		least, most := RoughGELU(got, x)
		GELU(x, x)
		wantClose(t, "values", got, x, 2e-4)
		wantClose(t, "bounds", []float32{least, most}, []float32{slices.Min(got), slices.Max(got)}, 0)
	})
}

func TestKnownValues(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x := slices.Repeat([]float32{-100, -1, 0, 1, 100}, 8)
		GELU(x, x)
		wantClose(t, "GELU", x, slices.Repeat([]float32{0, -0.15865525, 0, 0.84134475, 100}, 8), 1e-6)

		x = slices.Repeat([]float32{float32(math.Inf(-1))}, 20)
		x[3], x[18] = 10, 10+float32(math.Log(3))
		Softmax(x, 1)
		wantClose(t, "softmax", []float32{x[0], x[3], x[18], x[19]}, []float32{0, 0.25, 0.75, 0}, 1e-6)

		x = slices.Repeat([]float32{1}, 100_000)
		Dropout(x, x, 0.2, 42)
		neighbours := Dot(x[1:], x[:len(x)-1]) / 100_000 // 1 if their fates are independent
		wantClose(t, "dropout", []float32{Sum(x) / 100_000, slices.Max(x), neighbours}, []float32{1, 1.25, 1}, 5e-3)
	})
}

func TestSplitCoversEveryItemOnce(t *testing.T) {
	team := NewTeam(4)
	for n := range 300 {
		seen := make([]atomic.Int32, n)
		team.Split(n, n%5, func(_ *Team, lo, hi int) {
			for i := lo; i < hi; i++ {
				seen[i].Add(1)
			}
		})
		for i := range seen {
			if got := seen[i].Load(); got != 1 {
				t.Fatalf("item %d of %d was done %d times", i, n, got)
			}
		}
	}
}
