package kernel

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"
)

// BenchmarkProduct reports each product's rate, and its share of the rate at which the same cores can do nothing
// but multiply and add. The two alternate, so that both see the same clock speed.
func BenchmarkProduct(b *testing.B) {
	peaks := map[string]struct {
		run   func(rounds int)
		flops int // a round
	}{avx2.name: {peakAVX2, 12 * 8 * 2}, avx512.name: {peakAVX512, 12 * 16 * 2}}

	eachSet(b, func(b *testing.B) {
		peak, ok := peaks[strings.TrimSuffix(active.name, "+VNNI")]
		if !ok {
			b.Skip("plain Go has no peak to compare with")
		}
		r, team := rand.New(rand.NewPCG(1, 2)), NewTeam(runtime.GOMAXPROCS(0))
		for _, shape := range [][3]int{{16, 768, 3072}, {256, 768, 3072}, {512, 384, 1536}, {512, 1536, 384}} {
			m := shape[0]
			k := shape[1]
			n := shape[2]
			x, dst := Dense(Aligned[float32](m*k), m, k), Dense(Aligned[float32](m*n), m, n)
			copy(x.Data, random(r, m*k))
			packed, w := quantized(r, n, k, random(r, n))
			measure := func(kind string, product func()) {
				b.Run(fmt.Sprintf("%s/%dx%dx%d", kind, m, k, n), func(b *testing.B) {
					flops := 2 * m * k * n
					best, bestPeak := time.Hour, time.Hour
					for b.Loop() {
						start := time.Now()
						team.Split(flops/peak.flops, 1, func(_ *Team, lo, hi int) { peak.run(hi - lo) })
						middle := time.Now()
						product()
						best, bestPeak = min(best, time.Since(middle)), min(bestPeak, middle.Sub(start))
					}
					b.ReportMetric(float64(best), "ns/op")
					b.ReportMetric(float64(flops)/float64(best), "GFLOPS")
					b.ReportMetric(100*float64(bestPeak)/float64(best), "%peak")
				})
			}
			measure("float32", func() { team.Product(dst, x, w, TransposeB) })
			measure("int8", func() { team.Layer(dst, x, packed) })
		}
	})
}
