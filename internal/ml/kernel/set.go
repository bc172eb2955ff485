package kernel

// lanes is the number of float32s that a primitive in assembly takes at a time.
const lanes = 16

// set is the primitives for one instruction set. The vector ones take lengths that are multiples of lanes, and the
// panels take such an n, up to width.
type set struct {
	name  string
	width int // columns in a panel

	floatPanel func(dst, a, b []float32, dstStride, aStride, bStride, m, n, k int, add bool,
		ahead []float32, aheadStep int)
	intPanel func(dst []float32, a []uint8, b []int8, rows, columns []float32, dstStride, aStride, m, n, k int,
		ahead []int8, aheadStep int)
	transposeStrip func(dst, src []float32, dstStride, srcStride, n int)

	add, multiply func(dst, x, y []float32)
	multiplyAdd   func(dst, x, y, z []float32, scale float32)
	addScaled     func(dst, x []float32, scale float32)
	affine        func(dst, x []float32, scale, shift float32)
	toBytes       func(dst []uint8, x []float32, scale, shift float32)
	sum           func(x []float32) float32
	dot           func(x, y []float32) float32
	bounds        func(x []float32) (least, most float32)
	exp2          func(x []float32, scale, shift float32) float32
	gelu          func(dst, x []float32)
	addGELUGrad   func(dst, x, grad []float32)
	dropout       func(dst, x []float32, seed, cut uint32, scale float32)
	adam          func(w, grad, mean, square []float32, clip, beta1, beta2, epsilon, rate, keep float32)

	fused *fusedSet // or nil
}

var plain = set{
	name: "Go", width: plainWidth,
	floatPanel: floatPanelGo, intPanel: intPanelGo, transposeStrip: transposeStripGo,
	add: addGo, multiply: multiplyGo, multiplyAdd: multiplyAddGo, addScaled: addScaledGo, affine: affineGo,
	toBytes: toBytesGo, sum: sumGo, dot: dotGo, bounds: boundsGo, exp2: exp2Go,
	gelu: geluGo, addGELUGrad: addGELUGradGo, dropout: dropoutGo, adam: adamGo,
}

// active is the fastest set that this processor runs.
var active = append(accelerated(), plain)[0]

// Name names the instruction set in use.
func Name() string { return active.name }
