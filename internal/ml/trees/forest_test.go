package trees

import (
	"math"
	"slices"
	"testing"
)

// Without the bootstrap every tree learns every row, so one that read a wrong bin or label anywhere gets a row wrong.
func TestAForestFitsAViewOfItsRowsExactly(t *testing.T) {
	p := newProblem(4*smallNode, 0, 16)
	for i, v := range p.features.Values {
		if i%2 == 0 && v < 2 { // every other column is sparse
			p.features.Values[i] = 0
		}
	}
	var rows, labels []int
	for row := p.learnt - 1; row >= 0; row -= 2 {
		rows, labels = append(rows, row), append(labels, int(p.labels[row]))
	}
	view := p.bin(DefaultMaxBin).SelectRows(rows)
	for _, params := range []ForestParams{RandomForest(3, Gini), RandomForest(3, Entropy), ExtraTrees(3, Gini)} {
		params.Trees, params.Bootstrap = 3, false
		got := must(must(Forest(t.Context(), view, labels, params)).Predict(t.Context(), p.features))
		for i, row := range rows {
			if got[3*row+labels[i]] != 1 {
				t.Fatalf("%+v gives row %d, of class %d, %v", params, row, labels[i], got[3*row:][:3])
			}
		}
	}
}

func TestAForestSplitsWhereTheClassesPart(t *testing.T) {
	features := Dense{Columns: 2}
	var labels []int
	for i := range 60 {
		features.Values = append(features.Values, float32(1+i%7), float32(1+i/3))
		labels = append(labels, oneIf(i < 24))
	}
	for _, c := range []Criterion{Gini, Entropy} {
		params := ForestParams{Classes: 2, Trees: 8, Criterion: c, MaxFeatures: 2}
		for _, tree := range must(Forest(t.Context(), must(Bin(t.Context(), 255, features)), labels, params)).trees {
			if len(tree.splits) != 1 || tree.splits[0].column != 1 || tree.splits[0].threshold != 8.5 {
				t.Errorf("%s gave %+v", c, tree.splits)
			}
		}
	}
}

func TestPurityFollowsItsFormulas(t *testing.T) {
	left, total := []int32{3, 1}, []int32{4, 6}
	for c, want := range map[Criterion]float64{
		Gini:    (9.0+1)/4 + (1.0+25)/6,
		Entropy: 3*math.Log(3.0/4) + math.Log(1.0/4) + math.Log(1.0/6) + 5*math.Log(5.0/6),
	} {
		p := newPurity(c, 10)
		if got := p.of(left, total, 10); math.Abs(got-want) > 1e-9 || got >= p.perfect(10) {
			t.Errorf("%s is %v, want %v", c, got, want)
		}
		if got := p.of([]int32{4, 0}, total, 10); got < p.perfect(10) {
			t.Errorf("%s is only %v for pure sides", c, got)
		}
	}
}

func TestTheBootstrapLeavesRowsOut(t *testing.T) {
	p, params := newProblem(300, 0, 8), RandomForest(3, Gini)
	params.Trees = 10
	got := must(p.forest(params).Predict(t.Context(), p.features))
	if !slices.ContainsFunc(got, func(share float64) bool { return 0 < share && share < 1 }) {
		t.Error("all trees agree on every row, as if each had learnt them all")
	}
}
