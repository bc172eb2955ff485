// Package bootstrap says how far a score could move if other documents had been drawn.
package bootstrap

import (
	"math/rand/v2"
	"slices"
)

const (
	resamples = 2000
	tail      = resamples * 25 / 1000 // left out at each end of a 95% interval
)

// Interval returns the low and the high end of the 95% percentile interval of a statistic, from 2,000 resamples of
// the items with replacement. The same seed gives the same interval.
func Interval[S ~[]E, E any](items S, seed uint64, statistic func(S) float64) [2]float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	sample := make(S, len(items))
	values := make([]float64, resamples)
	for i := range values {
		for j := range sample {
			sample[j] = items[random.IntN(len(items))]
		}
		values[i] = statistic(sample)
	}
	slices.Sort(values)
	return [2]float64{values[tail], values[resamples-1-tail]}
}
