package trend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func years(first int, documents ...int) []Period {
	var all []Period
	for i, n := range documents {
		if n > 0 {
			all = append(all, Period{From: first + i, To: first + i, Documents: n})
		}
	}
	return all
}

func TestPeriods(t *testing.T) {
	for _, test := range []struct {
		got  []Period
		want string
	}{
		{Pool(years(2000, 1, 2, 0, 9, 8, 30, 30)), "[2000–2004 2005 2006]"},
		{Pool(years(2000, 60, 900, 900, 3)), "[2000 2001 2002–2003]"},
		{Pool(years(2000, 1, 1, 1)), "[2000–2002]"},
		{Pool(nil), "[]"},
		{Split(years(2003, 1, 1, 0, 0, 0, 1, 1, 1), 3), "[2003–2004 2008–2010]"},
		{Split(years(2000, 1, 1), 1), "[2000 2001]"},
	} {
		if got := fmt.Sprint(test.got); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestQValues(t *testing.T) {
	got := QValues([]float64{0.04, 0.001, 0.03, 0.5})
	want := []float64{0.16 / 3, 0.004, 0.16 / 3, 0.5}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExtremeTermsHaveAPValue(t *testing.T) {
	for _, with := range [][]int{{0, 5000}, {5000, 0}, {0, 10}, {4999, 5000}, {2500, 2500}} {
		if r, ok := Test(with, years(2000, 5000, 5000)); !ok || !(r.P >= 0 && r.P <= 1) {
			t.Errorf("%v gives %+v, %v", with, r, ok)
		}
	}
}

// review makes up 300 papers of a field that grows, in order of time, and says which of them have each of 200 terms.
// The first rising ones of those go from a twentieth of the papers to a third.
func review(random *rand.Rand, rising int) (byYear []Period, terms [][]bool) {
	byYear = years(1995, 1, 0, 2, 1, 1, 3, 2, 4, 3, 5, 6, 5, 8, 9, 11, 13, 12, 17, 20, 23, 26, 30, 34, 44, 20)
	papers := total(byYear)
	for term := range 200 {
		has := make([]bool, papers)
		for i := range has {
			share := 0.03 + 0.6/float64(term+1)
			if term < rising {
				share = 0.05 + 0.28*float64(i)/float64(papers)
			}
			has[i] = random.Float64() < share
		}
		terms = append(terms, has)
	}
	return byYear, terms
}

// discoveries returns the terms that pass at a rate of 0.05, if the papers come in this order.
func discoveries(terms [][]bool, order []int, periods []Period) (found []int) {
	var tested []int
	var pValues []float64
	for term, has := range terms {
		with, rest := make([]int, len(periods)), order
		for i, period := range periods {
			for _, paper := range rest[:period.Documents] {
				if has[paper] {
					with[i]++
				}
			}
			rest = rest[period.Documents:]
		}
		if result, ok := Test(with, periods); ok {
			tested, pValues = append(tested, term), append(pValues, result.P)
		}
	}
	for i, q := range QValues(pValues) {
		if q <= 0.05 {
			found = append(found, tested[i])
		}
	}
	return found
}

// Once the years are shuffled every discovery is false, so the rate is the share of shuffles that give any.
func TestShuffledYearsKeepToTheFalseDiscoveryRate(t *testing.T) {
	const shuffles = 400
	random := rand.New(rand.NewPCG(1, 2))
	byYear, terms := review(random, 10)
	for name, periods := range map[string][]Period{"pooled": Pool(byYear), "10 years": Split(byYear, 10)} {
		misled := 0
		for range shuffles {
			if len(discoveries(terms, random.Perm(total(byYear)), periods)) > 0 {
				misled++
			}
		}
		if t.Logf("%s: %d of %d shuffles", name, misled, shuffles); misled > 0.05*shuffles {
			t.Errorf("%s: too many shuffles have a discovery", name)
		}
	}
}

func TestRealTrendsAreFoundInAFewHundredPapers(t *testing.T) {
	byYear, terms := review(rand.New(rand.NewPCG(1, 2)), 10)
	inOrder := make([]int, total(byYear))
	for i := range inOrder {
		inOrder[i] = i
	}
	found := discoveries(terms, inOrder, Pool(byYear))
	planted, _ := slices.BinarySearch(found, 10)
	if t.Log(found); planted < 5 || len(found) > planted+1 {
		t.Errorf("the first ten terms rise, and these are found: %v", found)
	}
}
