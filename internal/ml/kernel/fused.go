package kernel

import (
	"math"
	"slices"
	"unsafe"
)

// fusedSet is kernels that do the work of several primitives in one call, on whole vectors. Each function below is one
// of them, followed by the same work in primitives. That form is its specification, and what a set without these runs.
type fusedSet struct {
	addIntegers  func(dst []float32, x []int8, step float32)
	roughGELU    func(dst, x []float32) (least, most float32)
	normalise    func(dst, centred, x, residual, gain, bias []float32, share, epsilon float32) float32
	softmaxRows  func(x, mask []float32, m, n int, scale float32)
	toSigned     func(dst []int8, x []float32, scale float32) float32
	roundColumns func(dst []int8, steps, sums, x []float32, dstStride, xStride, n, k int, limit float32, flip uint32)
}

func canFuse(n int) bool { return active.fused != nil && n%lanes == 0 }

// AddIntegers adds step·x to dst.
func AddIntegers(dst []float32, x []int8, step float32) {
	x = x[:len(dst)]
	if canFuse(len(dst)) {
		active.fused.addIntegers(dst, x, step)
		return
	}
	for i, v := range x {
		dst[i] += step * float32(v)
	}
}

// RoughGELU is GELU to within 0.0002, enough for values that are rounded to bytes next. It returns their bounds.
func RoughGELU(dst, x []float32) (least, most float32) {
	if canFuse(len(dst)) {
		return active.fused.roughGELU(dst, x[:len(dst)])
	}
	GELU(dst, x)
	return Bounds(dst)
}

// Normalise is layer normalisation of x + residual. It sets centred to that sum less its mean, and dst to
// scale·centred ⊙ gain + bias, where the returned scale gives a variance of one.
func Normalise(dst, centred, x, residual, gain, bias []float32, epsilon float32) (scale float32) {
	n := len(x)
	share := 1 / float32(n)
	if canFuse(n) {
		return active.fused.normalise(dst[:n], centred[:n], x, residual[:n], gain[:n], bias[:n], share, epsilon)
	}
	Add(centred, x, residual)
	Affine(centred, centred, 1, -Sum(centred)*share)
	scale = float32(1 / math.Sqrt(float64(Dot(centred, centred)*share+epsilon)))
	MultiplyAdd(dst, centred, gain, bias, scale)
	return scale
}

// masks holds a vector of zeros and then one of minus infinity. A vector from within it hides the end of a row.
var masks = func() (both [2 * lanes]float32) {
	for i := range lanes {
		both[lanes+i] = float32(math.Inf(-1))
	}
	return both
}()

// SoftmaxRows applies Softmax to the first n columns of each row of x, which has no gaps and Padded(n) columns. The
// other columns must be finite, and get a weight under 1e-18.
func SoftmaxRows(x Matrix, n int, scale float32) {
	if x.Cols != Padded(n) || x.Stride != x.Cols || n == 0 {
		panic("kernel: the rows of a softmax are not padded to whole vectors")
	}
	mask := masks[x.Cols-n:][:lanes]
	if canFuse(x.Cols) {
		for rows := range slices.Chunk(x.Data[:x.Rows*x.Cols], lanes*x.Cols) {
			active.fused.softmaxRows(rows, mask, len(rows)/x.Cols, x.Cols, scale*math.Log2E)
		}
		return
	}
	for i := range x.Rows {
		end := x.Row(i)[x.Cols-lanes:]
		Add(end, end, mask)
		Softmax(x.Row(i), scale)
	}
}

// toSigned rounds scale·x, which must fit a signed byte, and returns the sum of the results.
func toSigned(dst []int8, x []float32, scale float32) (sum float32) {
	dst = dst[:len(x)]
	if canFuse(len(x)) {
		return active.fused.toSigned(dst, x, scale)
	}
	toBytes(unsigned(dst), x, scale, 128)
	total := 0
	for i := range dst {
		dst[i] ^= math.MinInt8
		total += int(dst[i])
	}
	return float32(total)
}

// roundColumns quantises each column of x[k,n] into dst[k/4][width][4], padded with zeros, and gives its step and the
// sum of its integers. With offset, the integers are unsigned and 128 greater.
func (t *Team) roundColumns(dst []int8, steps, sums []float32, x Matrix, width, limit int, offset bool) {
	k, n := x.Rows, x.Cols
	dst = dst[:4*width*ceilDiv(k, 4)]
	var flip uint32
	if offset {
		flip = 0x80808080
	}
	if canFuse(n) {
		active.fused.roundColumns(dst, steps[:n], sums[:n], x.Data, 4*width, x.Stride, n, k, float32(limit), flip)
		return
	}
	t.roundRows(dst, steps, sums, t.transposed(x), width, limit)
	if offset {
		for i := range dst {
			dst[i] ^= math.MinInt8
		}
	}
}

// roundRows is roundColumns for the transpose of x, without an offset.
func (t *Team) roundRows(dst []int8, steps, sums []float32, x Matrix, width, limit int) {
	n, k := x.Rows, 4*ceilDiv(x.Cols, 4)
	ints := scratch(&t.ints, n*k)
	for i := range n {
		row := ints[i*k:][:k]
		least, most := Bounds(x.Row(i))
		steps[i] = max(-least, most, leastStep) / float32(limit)
		sums[i] = toSigned(row, x.Row(i), 1/steps[i])
		clear(row[x.Cols:])
	}
	Transpose(fours(dst, k/4, width), fours(ints, n, k/4))
}

func unsigned(x []int8) []uint8 {
	return unsafe.Slice((*uint8)(unsafe.Pointer(unsafe.SliceData(x))), len(x))
}

// fours views each four bytes as one element, for Transpose, which moves bits and never computes with them.
func fours(x []int8, rows, cols int) Matrix {
	return Dense(unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/4), rows, cols)
}
