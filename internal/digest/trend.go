package digest

import (
	"math"
	"slices"
)

// thinYear is the fewest documents whose shares mean anything, unless the whole corpus is about as small.
const thinYear = 50

// leastForTrend is the fewest documents of a term for which the statistic is near enough to normal.
const leastForTrend = 10

// SteadyYears returns the years that trends are drawn from. It leaves out a year with a few stray documents, in
// which one mention would look like a boom.
func (d *Digest) SteadyYears() []Year {
	most := 0
	for _, y := range d.Years {
		most = max(most, y.Documents)
	}
	return slices.DeleteFunc(slices.Clone(d.Years), func(y Year) bool { return y.Documents < min(thinYear, most/10) })
}

// trend is the Cochran-Armitage statistic. With n documents in a year, r of them with the term, and p = Σr / Σn:
//
//	z = Σ r t / sqrt(p (1 - p) Σ n t²)
//
// A year's score t is the mean rank of its documents by year, less that of all. With the year itself as the score,
// a few documents from long before the rest would make a trend.
func trend(term Tally[int], years []Year) float64 {
	var all, with float64
	for _, y := range years {
		all += float64(y.Documents)
		with += float64(term[y.Year])
	}
	if len(years) < 2 || with < leastForTrend || with == all {
		return 0
	}
	var slope, spread, before float64
	for _, y := range years {
		n := float64(y.Documents)
		t := before + n/2 - all/2
		slope += float64(term[y.Year]) * t
		spread += n * t * t
		before += n
	}
	p := with / all
	return slope / math.Sqrt(p*(1-p)*spread)
}
