package study

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/ml/bootstrap"
)

// Permutations is how many a comparison makes, unless its caller has reason for another number.
const Permutations = 1000

// Comparison says how two systems differ on the same texts.
type Comparison struct {
	A          float64    `json:"a"`
	B          float64    `json:"b"`
	Difference float64    `json:"difference"` // A - B
	Interval   [2]float64 `json:"interval"`   // of the difference: 95%, by resampling the texts
	PValue     float64    `json:"p_value"`
}

// Compare is the paired Monte-Carlo permutation test, two-sided. a and b hold two systems' results on the same texts.
// If the systems were alike, swapping their results on any texts would not matter; so of n random swaps, k give a
// difference as large as the real one, and p is (k+1)/(n+1).
func Compare[S ~[]E, E any](a, b S, score func(S) float64, n int, seed uint64) Comparison {
	const rounding = 1e-12 // equal differences may be summed in another order
	c := Comparison{A: score(a), B: score(b)}
	c.Difference = c.A - c.B

	random := rand.New(rand.NewPCG(seed, 1))
	x, y := slices.Clone(a), slices.Clone(b)
	k := 0
	for range n {
		for i := range x {
			if random.IntN(2) == 0 {
				x[i], y[i] = y[i], x[i]
			}
		}
		if math.Abs(score(x)-score(y)) >= math.Abs(c.Difference)-rounding {
			k++
		}
	}
	c.PValue = float64(k+1) / float64(n+1)

	texts := make([]int, len(a))
	for i := range texts {
		texts[i] = i
	}
	c.Interval = bootstrap.Interval(texts, seed, func(sample []int) float64 {
		for i, text := range sample {
			x[i], y[i] = a[text], b[text]
		}
		return score(x) - score(y)
	})
	return c
}

// Comparisons is the result of compare: that by the job's main measure, and then by each.
type Comparisons struct {
	Measure string `json:"measure"`
	Comparison
	Measures     map[string]Comparison `json:"measures"`
	Permutations int                   `json:"permutations"`
	Texts        int                   `json:"texts"`

	order []string
}

// CompareAll compares two systems by every measure, with n permutations.
func CompareAll(ctx context.Context, a, b Evaluation, n int, seed uint64) (Comparisons, error) {
	all := Comparisons{Measures: map[string]Comparison{}, Permutations: n, order: a.Measures()}
	for i, name := range all.order {
		if err := ctx.Err(); err != nil {
			return all, err
		}
		all.Measures[name] = a.Compare(b, i, n, seed)
		all.Measure, all.Comparison = name, all.Measures[name]
	}
	return all, nil
}

// Tables implements Scores.
func (c Comparisons) Tables() []Table {
	rows := Table{{"", "A", "B", "A - B", "95% interval", "p"}}
	for _, name := range c.order {
		r := c.Measures[name]
		p := fmt.Sprintf("%.3g", r.PValue)
		rows = append(rows, []string{name, decimal(r.A), decimal(r.B), decimal(r.Difference), between(&r.Interval), p})
	}
	return []Table{rows}
}
