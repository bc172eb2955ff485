package digest

import (
	"math"
	"slices"
)

// thinYear is the fewest documents whose shares mean anything, unless the whole corpus is about as small.
const thinYear = 20

// SteadyYears returns the years that trends are drawn from. It leaves out a year with a few stray documents, in
// which one mention would look like a boom.
func (d *Digest) SteadyYears() []Year {
	most := 0
	for _, y := range d.Years {
		most = max(most, y.Documents)
	}
	return slices.DeleteFunc(slices.Clone(d.Years), func(y Year) bool { return y.Documents < min(thinYear, most/10) })
}

// trend is the Cochran-Armitage statistic. With n documents in year t, r of them with the term, and p = Σr / Σn:
//
//	z = Σ r (t - t̄) / sqrt(p (1 - p) Σ n (t - t̄)²)
func trend(term Tally[int], years []Year) float64 {
	var all, with, meanYear float64
	for _, y := range years {
		all += float64(y.Documents)
		with += float64(term[y.Year])
		meanYear += float64(y.Documents) * float64(y.Year)
	}
	if len(years) < 2 || with == 0 || with == all {
		return 0
	}
	meanYear /= all
	var slope, spread float64
	for _, y := range years {
		t := float64(y.Year) - meanYear
		slope += float64(term[y.Year]) * t
		spread += float64(y.Documents) * t * t
	}
	p := with / all
	return slope / math.Sqrt(p*(1-p)*spread)
}
