// Package trend tests whether a term's share of the documents rises or falls over time.
package trend

import (
	"cmp"
	"math"
	"slices"
)

// LeastDocuments is the fewest dated documents of a term that is tested. Rarer terms could hardly ever pass, and
// would raise the bar for the rest.
const LeastDocuments = 10

// Result is the outcome of a test.
type Result struct {
	Z float64 // above 0 for a rise
	P float64 // two-sided
}

// Test makes the Cochran-Armitage test, given how many documents of each period have a term. It reports false if
// there is nothing to test. With n documents in a period, r of them with the term, and p = Σr / Σn:
//
//	z = Σ r t / sqrt(p (1 - p) Σ n t²)
//
// A period's score t is the mean rank of its documents in time, less that of all. With the year itself as the score,
// a few documents from long before the rest would make a trend.
func Test(with []int, periods []Period) (Result, bool) {
	all, found := total(periods), 0
	for _, r := range with {
		found += r
	}
	if len(periods) < 2 || found < LeastDocuments || found == all {
		return Result{}, false
	}
	null := nullModel{share: float64(found) / float64(all)}
	var statistic, before float64
	for i, period := range periods {
		n := float64(period.Documents)
		score := (before+n/2)/float64(all) - 0.5
		null.sizes = append(null.sizes, n)
		null.scores = append(null.scores, score)
		statistic += float64(with[i]) * score
		before += n
	}
	_, _, variance := null.cumulants(0)
	return Result{Z: statistic / math.Sqrt(variance), P: null.pValue(statistic)}, true
}

// nullModel says that every document has the term with the same chance.
type nullModel struct {
	share         float64
	sizes, scores []float64 // of the periods
}

// cumulants returns the cumulant generating function of the statistic Σ r t at θ, and its first two derivatives.
func (m nullModel) cumulants(theta float64) (k, slope, curvature float64) {
	for i, score := range m.scores {
		tilted := m.share * math.Exp(theta*score)
		chance := tilted / (1 - m.share + tilted)
		k += m.sizes[i] * math.Log(1-m.share+tilted)
		slope += m.sizes[i] * score * chance
		curvature += m.sizes[i] * score * score * chance * (1 - chance)
	}
	return k, slope, curvature
}

// pValue uses the saddlepoint approximation (Barndorff-Nielsen, 1986). The normal one is too small by orders of
// magnitude for a rare term in periods of unequal size, and false discoveries are decided far out in the tail.
func (m nullModel) pValue(statistic float64) float64 {
	// The correction for continuity is half of the least that moving one document changes the statistic by.
	step := math.Inf(1)
	for i := 1; i < len(m.scores); i++ {
		step = min(step, m.scores[i]-m.scores[i-1])
	}
	statistic = math.Copysign(max(0, math.Abs(statistic)-step/2), statistic)

	_, _, variance := m.cumulants(0)
	z := statistic / math.Sqrt(variance)
	if math.Abs(z) > 1 { // nearer the middle the formula divides by almost nothing, and is not needed
		theta := m.saddlepoint(statistic)
		k, _, curvature := m.cumulants(theta)
		w := math.Copysign(math.Sqrt(2*(theta*statistic-k)), theta)
		z = w + math.Log(theta*math.Sqrt(curvature)/w)/w
	}
	return math.Erfc(math.Abs(z) / math.Sqrt2)
}

// saddlepoint finds by bisection the θ at which the slope of the cumulant generating function is the statistic.
func (m nullModel) saddlepoint(statistic float64) float64 {
	const bound, halvings = 500, 60 // a score is within ±0.5, so exp(θt) stays finite
	low, high := -float64(bound), float64(bound)
	for range halvings {
		middle := (low + high) / 2
		if _, slope, _ := m.cumulants(middle); slope < statistic {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}

// QValues returns for each p-value the least false discovery rate at which it is a discovery, by the procedure of
// Benjamini and Hochberg (1995).
func QValues(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	q := make([]float64, len(p))
	least := 1.0
	for rank, i := range slices.Backward(order) {
		least = min(least, p[i]*float64(len(p))/float64(rank+1))
		q[i] = least
	}
	return q
}
