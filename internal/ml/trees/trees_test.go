package trees

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/ml/tensors"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// problem is like embeddings, in that every column is a noisy view of a few hidden causes. The value and the class
// follow from the causes too.
type problem struct {
	features       Dense
	values, labels []float32
	learnt         int // the other rows are held out
}

func newProblem(learnt, held, columns int) problem {
	random := rand.New(rand.NewPCG(1, 2))
	p := problem{features: Dense{columns, make([]float32, 0, (learnt+held)*columns)}, learnt: learnt}
	var causes [16]float64
	for range learnt + held {
		for i := range causes {
			causes[i] = random.NormFloat64()
		}
		for j := range columns {
			p.features.Values = append(
				p.features.Values,
				float32(causes[j%16]+0.5*causes[j/16%16]+0.5*random.NormFloat64()),
			)
		}
		value := causes[0] + math.Abs(causes[1]) + causes[2]*causes[3]/2 + random.NormFloat64()/2
		p.values, p.labels = append(
			p.values,
			float32(value),
		), append(
			p.labels,
			float32(oneIf(value > 0.5)+oneIf(value > 2)),
		)
	}
	return p
}

func (p problem) bin(maxBin int) *Data {
	return must(
		Bin(context.Background(), maxBin, Dense{p.features.Columns, p.features.Values[:p.learnt*p.features.Columns]}),
	)
}

func (p problem) predict(m *Model) []float64 {
	return must(
		m.Predict(context.Background(), Dense{p.features.Columns, p.features.Values[p.learnt*p.features.Columns:]}),
	)
}

func (p problem) forest(params ForestParams) *Model {
	classes := make([]int, p.learnt)
	for i := range classes {
		classes[i] = int(p.labels[i])
	}
	return must(Forest(context.Background(), p.bin(DefaultMaxBin), classes, params))
}

func (p problem) boost(params Params, run Run) *Model {
	labels := p.values
	if params.Objective == Multiclass {
		labels = p.labels
	}
	return must(Boost(context.Background(), p.bin(params.MaxBin), labels[:p.learnt], params, run))
}

// loss is the held-out root mean square error, or for classes the share that is wrong.
func (p problem) loss(predictions []float64) (loss float64) {
	held := len(p.values) - p.learnt
	for i := range held {
		if len(predictions) == held {
			loss += math.Pow(predictions[i]-float64(p.values[p.learnt+i]), 2) / float64(held)
		} else if row := predictions[3*i:][:3]; slices.Index(row, slices.Max(row)) != int(p.labels[p.learnt+i]) {
			loss += 1 / float64(held)
		}
	}
	if len(predictions) == held {
		return math.Sqrt(loss)
	}
	return loss
}

// sampled has the LAST paper's settings, but for its rate and number of trees.
func sampled(iterations int, rate, featureFraction float64) Params {
	p := Defaults()
	p.NumIterations, p.LearningRate, p.BoostFromAverage, p.MaxBin = iterations, rate, false, 510
	p.BaggingFreq, p.BaggingFraction, p.FeatureFraction, p.MaxDepth, p.MinDataInLeaf, p.NumLeaves = 5, 0.38, featureFraction, 6, 40, 25
	return p
}

func TestOneSplitIsTheBestAndItsLeavesAreMeans(t *testing.T) {
	p := Defaults()
	p.NumIterations, p.NumLeaves, p.LearningRate, p.MinDataInLeaf = 1, 2, 1, 3
	features := Dense{Columns: 2}
	var labels []float32
	for i := range 30 {
		features.Values, labels = append(
			features.Values,
			float32(i%2),
			float32(i/3),
		), append(
			labels,
			float32(1+4*oneIf(i >= 12)+i%2),
		)
	}
	m := must(Boost(t.Context(), must(Bin(t.Context(), p.MaxBin, features)), labels, p, Run{}))
	if got := must(
		m.Predict(t.Context(), Dense{2, []float32{0, 3, 1, 4}}),
	); math.Abs(got[0]-1.5) > 1e-9 ||
		math.Abs(got[1]-5.5) > 1e-9 {
		t.Errorf("got %v, want 1.5 and 5.5", got)
	}
}

func TestEveryKindLearnsAndSurvivesStoring(t *testing.T) {
	p := newProblem(1500, 500, 32)
	for name, c := range map[string]struct {
		model *Model
		most  float64 // guessing has 1.37 and 0.56
	}{
		"regression": {p.boost(sampled(200, 0.05, 0.3), Run{}), 1}, "multiclass": {p.boost(XGBoost(3), Run{}), 0.4},
		"random forest": {p.forest(RandomForest(3, Gini)), 0.4}, "extra trees": {p.forest(ExtraTrees(3, Entropy)), 0.42},
	} {
		want, set := p.predict(c.model), tensors.Set{}
		c.model.Store(set, "m")
		if loss := p.loss(want); loss > c.most || !slices.Equal(p.predict(must(Load(set, "m"))), want) {
			t.Errorf("%s has the loss %.3f, or changed in storing", name, loss)
		}
	}
}

func TestBoostingKeepsToItsLimits(t *testing.T) {
	p, params := newProblem(1000, 0, 8), Defaults()
	params.NumIterations = 1
	leaves := func() int { return len(p.boost(params, Run{}).trees[0].leaves) }
	params.NumLeaves = 7
	if got := leaves(); got != 7 {
		t.Errorf("num_leaves 7 gave %d", got)
	}
	params.MaxDepth = 2
	if got := leaves(); got != 4 {
		t.Errorf("max_depth 2 gave %d leaves", got)
	}
	params.MinDataInLeaf = 400
	if got := leaves(); got != 2 {
		t.Errorf("min_data_in_leaf 400 gave %d leaves of 1,000 rows", got)
	}
}

func TestNeitherThreadsNorAStopChangeTheModel(t *testing.T) {
	p, params := newProblem(800, 100, 32), sampled(40, 0.1, 0.3)
	want, data := p.predict(p.boost(params, Run{Threads: 1})), p.bin(params.MaxBin)

	ctx, stop := context.WithCancel(t.Context())
	var reported []int
	run := Run{Threads: 3, Checkpoint: filepath.Join(t.TempDir(), "checkpoint"), Progress: func(done, _ int) {
		if reported = append(reported, done); done == 13 {
			stop()
		}
	}}
	if m, err := Boost(
		ctx,
		data,
		p.values[:p.learnt],
		params,
		run,
	); !errors.Is(err, context.Canceled) ||
		m.Iterations() != 13 {
		t.Fatal(err)
	}
	if _, err := Boost(t.Context(), data, p.labels[:p.learnt], params, run); err == nil {
		t.Error("a run with other labels took the checkpoint")
	}
	if !slices.Equal(p.predict(p.boost(params, run)), want) || len(reported) != 40 {
		t.Errorf("the resumed run differs, or grew %d trees in all", len(reported))
	}
}

func TestSparseBlocksAndViewsAreTheSameFeatures(t *testing.T) {
	p, params := newProblem(900, 0, 16), sampled(30, 0.1, 1)
	params.MinDataInLeaf = 5
	sparse := Sparse{Columns: 16, Rows: make([][]Entry, p.learnt)}
	for i, v := range p.features.Values {
		if math.Abs(float64(v)) < 2 {
			p.features.Values[i] = 0
		} else {
			sparse.Rows[i/16] = append(sparse.Rows[i/16], Entry{int32(i % 16), v})
		}
	}
	want := must(p.boost(params, Run{}).Predict(t.Context(), p.features))
	var parts []*Data
	for _, columns := range [][2]int{{0, 5}, {5, 16}} {
		part := Sparse{Columns: columns[1] - columns[0], Rows: make([][]Entry, p.learnt)}
		for row, entries := range sparse.Rows {
			for _, e := range entries {
				if column := int(e.Column) - columns[0]; column >= 0 && column < part.Columns {
					part.Rows[row] = append(part.Rows[row], Entry{int32(column), e.Value})
				}
			}
		}
		parts = append(parts, must(Bin(t.Context(), params.MaxBin, part)))
	}
	joined, rows := must(Join(parts...)), []int{700, 3, 41}
	m := must(Boost(t.Context(), joined, p.values, params, Run{}))
	if !slices.Equal(must(m.Predict(t.Context(), sparse)), want) || slices.Min(want) == slices.Max(want) {
		t.Error("sparse features gave another model than the same ones dense")
	}
	if got := must(
		m.PredictBinned(t.Context(), joined.SelectRows(rows)),
	); !slices.Equal(
		got,
		[]float64{want[700], want[3], want[41]},
	) {
		t.Errorf("the rows %v of the view have %v", rows, got)
	}
}

func TestBadFeaturesAndSettingsAreNamed(t *testing.T) {
	p := newProblem(100, 0, 4)
	params := Defaults()
	params.NumLeaves = 1
	_, setting := Boost(t.Context(), p.bin(params.MaxBin), p.values, params, Run{})
	_, value := Bin(t.Context(), 255, Dense{2, []float32{1, 2, 3, float32(math.NaN())}})
	_, width := p.boost(Defaults(), Run{}).Predict(t.Context(), Dense{3, make([]float32, 3)})
	for want, err := range map[string]error{"num_leaves": setting, "row 1 has NaN in column 1": value, "3": width} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzLoad holds that Load tells whole trees from those that are cut off, and that whatever it accepts predicts finite
// numbers.
func FuzzLoad(f *testing.F) {
	set := tensors.Set{}
	newProblem(400, 0, 4).boost(sampled(2, 0.1, 1), Run{}).Store(set, "m")
	whole := set["m.nodes"].Bytes
	f.Add(whole)
	f.Add(whole[:len(whole)-1])
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Load(tensors.Set{"m.nodes": tensors.Of(data, len(data)), "m.leaves": set["m.leaves"]}, "m")
		if bytes.HasPrefix(whole, data) && (err == nil) != (len(data) == len(whole)) {
			t.Fatalf("%d of %d bytes gave the error %v", len(data), len(whole), err)
		}
		if err == nil && m.Columns() < 100 {
			got := must(m.Predict(t.Context(), Dense{m.Columns(), make([]float32, m.Columns())}))
			if !finite(got[0]) {
				t.Error(got)
			}
		}
	})
}
