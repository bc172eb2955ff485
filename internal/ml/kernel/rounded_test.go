package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// levels fills a matrix with whole numbers from least to most, and gives each of its rows both.
func levels(r *rand.Rand, rows, cols, least, most int) Matrix {
	x, _ := framed(r, rows, cols)
	for i := range rows {
		for j := range cols {
			x.Row(i)[j] = float32(least + r.IntN(most-least+1))
		}
		x.Row(i)[0], x.Row(i)[cols-1] = float32(least), float32(most)
	}
	return x
}

func transposeOf(x Matrix) Matrix {
	turned := Dense(make([]float32, x.Rows*x.Cols), x.Cols, x.Rows)
	Transpose(turned, x)
	return turned
}

func TestARoundedProductIsExactOnOperandsThatNeedNoRounding(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for _, team := range []*Team{NewTeam(1), NewTeam(3)} {
			for _, shape := range [][3]int{{1, 16, 2}, {7, 48, 37}, {2*stripRows + 5, 80, 64}, {40, 144, 131}} {
				for mode := range Accumulate << 1 {
					m := shape[0]
					n := shape[1]
					k := shape[2]
					a, b := levels(r, m, k, -100, 155), levels(r, n, k, -20, WeightLimit)
					if mode&TransposeA != 0 { // columns are rounded about zero
						a = transposeOf(levels(r, m, k, -100, 127))
					}
					if mode&TransposeB == 0 {
						b = transposeOf(b)
					}
					dst, frame := framed(r, m, n)
					before := slices.Clone(frame.Data)
					naiveProduct(dst, a, b, mode)
					want := slices.Clone(frame.Data)
					copy(frame.Data, before)
					team.RoundedProduct(dst, a, b, mode)
					wantClose(t, fmt.Sprintf("%v in mode %03b", shape, mode), frame.Data, want, 1e-4)
				}
			}
		}
	})
}
