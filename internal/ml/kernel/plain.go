package kernel

import "math"

const plainWidth = 16

// floatPanelGo sets dst[m,n] to a[m,k] · b[k,n], or adds that to it. While they work, its twins fetch ahead into
// the cache, aheadStep bytes of it for each k of each tile.
func floatPanelGo(dst, a, b []float32, dstStride, aStride, bStride, m, n, k int, add bool, _ []float32, _ int) {
	for i := range m {
		for j := 0; j < n; j += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32 // an array would not stay in registers
			for l, x := range a[i*aStride:][:k] {
				w := b[l*bStride+j:][:8]
				s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
				s4, s5, s6, s7 = s4+x*w[4], s5+x*w[5], s6+x*w[6], s7+x*w[7]
			}
			out, sums := dst[i*dstStride+j:][:8], []float32{s0, s1, s2, s3, s4, s5, s6, s7}
			if add {
				addGo(sums, sums, out)
			}
			copy(out, sums)
		}
	}
}

// intPanelGo multiplies a[m,4k] by the panel b[k,width,4], and turns the sums back into floats.
// rows is [m]{step, least}; columns is {scale, sum, bias}[width].
func intPanelGo(
	dst []float32, a []uint8, b []int8, rows, columns []float32, dstStride, aStride, m, n, k int, _ []int8, _ int,
) {
	scale := columns
	sum := columns[plainWidth:]
	bias := columns[2*plainWidth:]
	for i := range m {
		var sums [plainWidth]int32
		for l := range k {
			x, panel := a[i*aStride+4*l:][:4], b[4*plainWidth*l:][:4*plainWidth]
			x0, x1, x2, x3 := int32(x[0]), int32(x[1]), int32(x[2]), int32(x[3])
			for j := range sums {
				w := panel[4*j:][:4]
				sums[j] += x0*int32(w[0]) + x1*int32(w[1]) + x2*int32(w[2]) + x3*int32(w[3])
			}
		}
		step, least := rows[2*i], rows[2*i+1]
		for j, s := range sums[:n] {
			dst[i*dstStride+j] = (float32(s)*step+least*sum[j])*scale[j] + bias[j]
		}
	}
}

// transposeStripGo sets dst[n,8] to the transpose of src[8,n], where n is a positive multiple of 8.
func transposeStripGo(dst, src []float32, dstStride, srcStride, n int) {
	for i := range 8 {
		for j, v := range src[i*srcStride:][:n] {
			dst[j*dstStride+i] = v
		}
	}
}

func addGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] + y[i]
	}
}

func multiplyGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

func multiplyAddGo(dst, x, y, z []float32, scale float32) {
	for i := range dst {
		dst[i] = scale*x[i]*y[i] + z[i]
	}
}

func addScaledGo(dst, x []float32, scale float32) {
	for i := range dst {
		dst[i] += scale * x[i]
	}
}

func affineGo(dst, x []float32, scale, shift float32) {
	for i := range dst {
		dst[i] = x[i]*scale + shift
	}
}

func toBytesGo(dst []uint8, x []float32, scale, shift float32) {
	for i, v := range x {
		dst[i] = uint8(min(max(int32(v*scale+shift+0.5), 0), 255))
	}
}

func sumGo(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func dotGo(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func boundsGo(x []float32) (least, most float32) {
	least, most = float32(math.Inf(1)), float32(math.Inf(-1))
	for _, v := range x {
		least, most = min(least, v), max(most, v)
	}
	return least, most
}

// exp2Go sets x to 2^(x*scale + shift), for powers up to zero, and returns the sum.
func exp2Go(x []float32, scale, shift float32) (sum float32) {
	for i, v := range x {
		x[i] = float32(math.Exp(math.Ln2 * float64(max(v*scale+shift, -60))))
		sum += x[i]
	}
	return sum
}

func normalCDF(x float32) float32 { return float32(1+math.Erf(float64(x)/math.Sqrt2)) / 2 }

func geluGo(dst, x []float32) {
	for i := range dst {
		dst[i] = x[i] * normalCDF(x[i])
	}
}

func addGELUGradGo(dst, x, grad []float32) {
	for i := range dst {
		density := float32(math.Exp(float64(-x[i]*x[i]/2)) / (math.Sqrt2 * math.SqrtPi))
		dst[i] += grad[i] * (normalCDF(x[i]) + x[i]*density)
	}
}

// dropoutGo zeroes the elements whose position, added to the seed, hashes to 31 bits that are less than cut.
func dropoutGo(dst, x []float32, seed, cut uint32, scale float32) {
	for i := range dst {
		hash := seed + uint32(i)
		for _, factor := range [...]uint32{0x9e3779b1, 0x85ebca6b, 0xc2b2ae35} {
			hash *= factor
			hash ^= hash >> 15
		}
		dst[i] = x[i] * scale
		if hash>>1 < cut {
			dst[i] = 0
		}
	}
}

// adamFloor is added to each gradient. It is too small to move a weight, and keeps the averages of an unused one
// from decaying into denormals, which processors handle a hundred times slower.
const adamFloor = 1e-15

func adamGo(w, grad, mean, square []float32, clip, beta1, beta2, epsilon, rate, keep float32) {
	for i := range w {
		g := grad[i]*clip + adamFloor
		grad[i] = 0
		mean[i] = g + beta1*(mean[i]-g)
		square[i] = g*g + beta2*(square[i]-g*g)
		w[i] = w[i]*keep - rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+epsilon)
	}
}
