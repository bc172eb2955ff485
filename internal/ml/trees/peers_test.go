package trees

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/salient/salient/internal/ml/tensors"
)

// match is how a peer and we did on one problem.
type match struct {
	ours, theirs       time.Duration // to bin and train
	ourLoss, theirLoss float64
	memory             uint64 // that this process has taken from the system
}

// against trains our model, and has tools/trees.py train the peer's.
func against(tb testing.TB, p problem, labels []float32, peer string, params any, train func() *Model) (m match) {
	python, dir := os.Getenv("SALIENT_TEST_PYTHON"), tb.TempDir()
	if python == "" {
		tb.Skip("SALIENT_TEST_PYTHON does not name a Python with lightgbm, scikit-learn and xgboost")
	}
	start := time.Now()
	model := train()
	m.ours, m.ourLoss = time.Since(start), p.loss(p.predict(model))
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	m.memory = stats.Sys

	var file bytes.Buffer
	if peer == "lightgbm" {
		must(0, model.writeLightGBM(&file))
	}
	for name, content := range map[string][]byte{"features": tensors.Of(p.features.Values).Bytes, "labels": tensors.Of(labels).Bytes, "ours.txt": file.Bytes()} {
		must(0, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	cmd := exec.CommandContext(tb.Context(), python, "../../../tools/trees.py")
	if _, timed := tb.(*testing.B); !timed { // OpenMP's threads spin, and crawl beside other tests
		cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(
		must(json.Marshal(map[string]any{"folder": dir, "learnt": p.learnt, "peer": peer, "params": params})),
	), os.Stderr
	var answer struct {
		Seconds           float64
		Predictions, Ours []float64
	}
	must(0, json.Unmarshal(must(cmd.Output()), &answer))
	m.theirs, m.theirLoss = time.Duration(answer.Seconds*float64(time.Second)), p.loss(answer.Predictions)
	if peer == "lightgbm" {
		near := func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }
		theirs := must(readLightGBM(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "theirs.txt"))))))
		if !slices.EqualFunc(p.predict(theirs), answer.Predictions, near) ||
			!slices.EqualFunc(p.predict(model), answer.Ours, near) {
			tb.Error("a model predicts differently on the other side")
		}
	}
	return m
}

func TestAgainstLightGBM(t *testing.T) {
	p, multiclass := newProblem(6000, 10_000, 48), Defaults()
	multiclass.Objective, multiclass.NumClass, multiclass.NumIterations = Multiclass, 3, 30
	for _, c := range []struct {
		params Params
		labels []float32
		within float64
	}{{Defaults(), p.values, 1.01}, {sampled(400, 0.03, 0.2), p.values, 1.01}, {multiclass, p.labels, 1.03}} { // a count of errors is noisier
		m := against(t, p, c.labels, "lightgbm", c.params, func() *Model { return p.boost(c.params, Run{}) })
		if t.Logf(
			"%s: %.4f, and LightGBM %.4f",
			c.params.Objective,
			m.ourLoss,
			m.theirLoss,
		); m.ourLoss > c.within*m.theirLoss {
			t.Fail()
		}
	}
}

// stacked compares the five base classifiers of EELECTION's stacker.
func stacked(p problem, each func(name string, run func(testing.TB) match)) {
	for _, c := range []Criterion{Gini, Entropy} {
		for peer, params := range map[string]ForestParams{"random forest": RandomForest(3, c), "extra trees": ExtraTrees(3, c)} {
			each(peer+", "+string(c), func(tb testing.TB) match {
				return against(
					tb,
					p,
					p.labels,
					peer,
					map[string]any{"criterion": c},
					func() *Model { return p.forest(params) },
				)
			})
		}
	}
	each("xgboost", func(tb testing.TB) match {
		ours := XGBoost(3)
		ours.NumIterations = 40
		params := map[string]any{
			"n_estimators":  ours.NumIterations,
			"max_depth":     ours.MaxDepth,
			"learning_rate": ours.LearningRate,
		}
		return against(tb, p, p.labels, "xgboost", params, func() *Model { return p.boost(ours, Run{}) })
	})
}

func TestAgainstScikitLearn(t *testing.T) {
	stacked(newProblem(2000, 10_000, 32), func(name string, run func(testing.TB) match) {
		m := run(t)
		if t.Logf("%s: %.4f wrong, and the peer %.4f", name, m.ourLoss, m.theirLoss); m.ourLoss > m.theirLoss+0.01 {
			t.Fail()
		}
	})
}

func (m match) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(m.ours.Seconds(), "s")
	b.ReportMetric(m.theirs.Seconds(), "peer-s")
	b.ReportMetric(m.ourLoss, "loss")
	b.ReportMetric(m.theirLoss, "peer-loss")
	b.ReportMetric(float64(m.memory)/1e9, "GB")
}

func BenchmarkStacker(b *testing.B) {
	stacked(newProblem(7893, 6000, 2400), func(name string, run func(testing.TB) match) {
		b.Run(name, func(b *testing.B) { run(b).report(b) })
	})
}

func BenchmarkLAST(b *testing.B) {
	p, params := newProblem(36_784, 4000, 4097), sampled(6000, 0.0095, 0.05)
	against(b, p, p.values, "lightgbm", params, func() *Model { return p.boost(params, Run{}) }).report(b)
}
