package digest

import (
	"strconv"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/salient/salient/internal/digest/trend"
)

// The directions of a trend that passes the limit on false discoveries.
const (
	Rising  = "rising"
	Falling = "falling"
)

func periodsOf(years []Year, length int) []trend.Period {
	periods := make([]trend.Period, len(years))
	for i, y := range years {
		periods[i] = trend.Period{From: y.Year, To: y.Year, Documents: y.Documents}
	}
	if length > 0 {
		return trend.Split(periods, length)
	}
	return trend.Pool(periods)
}

// ByPeriod returns how many documents of each period have the term.
func (t Term) ByPeriod(periods []trend.Period) []int {
	with := make([]int, len(periods))
	i := 0
	for _, y := range t.Years {
		for periods[i].To < y.Year {
			i++
		}
		with[i] += y.Documents
	}
	return with
}

// findTrends tests every term that can be tested, and gives a direction to the discoveries among them.
func (d *Digest) findTrends() {
	var tested []*Term
	var pValues []float64
	for i := range d.Terms {
		t := &d.Terms[i]
		if result, ok := trend.Test(t.ByPeriod(d.Periods), d.Periods); ok {
			t.Trend = new(scalar.Round(result.Z, 2))
			tested = append(tested, t)
			pValues = append(pValues, result.P)
		}
	}
	for i, q := range trend.QValues(pValues) {
		t := tested[i]
		t.Q = new(significant(q, 3))
		if *t.Q <= d.FDR {
			t.Direction = direction(*t.Trend, t.ByPeriod(d.Periods), d.Periods)
		}
	}
}

// direction is empty for a term that ends where it began, or worse, whatever it did in between.
func direction(z float64, with []int, periods []trend.Period) string {
	last := len(periods) - 1
	change := with[last]*periods[0].Documents - with[0]*periods[last].Documents
	switch {
	case z > 0 && change > 0:
		return Rising
	case z < 0 && change < 0:
		return Falling
	}
	return ""
}

// Share returns part/whole with four significant digits.
func Share(part, whole int) float64 { return significant(float64(part)/float64(whole), 4) }

func significant(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return x
}
