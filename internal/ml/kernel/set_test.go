package kernel

import (
	"fmt"
	"os"
	"slices"
	"testing"
)

// The other tests pass on whichever sets are found, so a run that is meant for one has to name it.
func TestTheExpectedSetIsActive(t *testing.T) {
	want := os.Getenv("SALIENT_TEST_KERNELS")
	if want == "" {
		t.Skipf("SALIENT_TEST_KERNELS names no set; this processor runs %s", Name())
	}
	if Name() != want {
		t.Fatalf("this processor runs %s, but SALIENT_TEST_KERNELS asks for %s", Name(), want)
	}
}

// Sets pass through sixteen bits, or shift the bytes to make them signed. Neither may show in the sums.
func TestIntegerSumsAreExactAtBothEndsOfBothRanges(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const m, n = 7, 16
		for _, k := range []int{4, 8, 12, 16, 28, 1024} {
			for _, weight := range []int8{-WeightLimit, WeightLimit} {
				w := PackWeights(slices.Repeat([]int8{weight}, n*k), slices.Repeat([]float32{1}, n), make([]float32, n))
				for _, level := range []float32{0, 127, 128, 255} {
					row := slices.Repeat([]float32{level}, k)
					row[k-2], row[k-1] = 0, 255
					dst := Dense(make([]float32, m*n), m, n)
					NewTeam(1).Layer(dst, Dense(slices.Repeat(row, m), m, k), w)
					want := slices.Repeat([]float32{float32(weight) * Sum(row)}, m*n)
					wantClose(t, fmt.Sprint(k, " of ", level, " by ", weight), dst.Data, want, 0)
				}
			}
		}
	})
}

func TestBytesAreRoundedAndClamped(t *testing.T) {
	x := []float32{-1e6, -300, -1, -0.4, 0, 0.4, 0.6, 127.4, 127.6, 128, 254.4, 254.6, 255, 256, 40_000, 1e6}
	want := []uint8{0, 0, 0, 0, 0, 0, 1, 127, 128, 128, 254, 255, 255, 255, 255, 255}
	eachSet(t, func(t *testing.T) {
		got := make([]uint8, len(x))
		if active.toBytes(got, x, 1, 0); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
