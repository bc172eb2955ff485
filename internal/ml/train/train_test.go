package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/ml/nn"
)

// fit teaches a small network the sign of its first input, and returns its weights and its last loss.
func fit(ctx context.Context, plan Plan, stopAt float64) (weights []float32, loss float64, err error) {
	const rows, cols = 64, 96
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	w := &nn.Weights{Use: nn.Training, Fresh: rand.New(rand.NewPCG(plan.Seed, 0)), RateScale: 1}
	hidden, out := w.Linear("hidden", 256, cols), w.Linear("out", 1, 256)
	plan.Epochs, plan.Rate = 4, 0.02
	plan.Progress = func(p Progress) {
		if loss = p.Loss; p.Done >= stopAt {
			stop()
		}
	}
	err = Run(ctx, w.Params, plan, func(random *rand.Rand) []Batch {
		batches := make([]Batch, 5+random.IntN(3))
		for b := range batches {
			seed := random.Uint64()
			batches[b] = func(g *nn.Graph) {
				x := g.New(rows, cols)
				signs := make([]float32, rows)
				data := rand.New(rand.NewPCG(seed, 0))
				for i := range x.Data {
					x.Data[i] = float32(data.NormFloat64())
				}
				for i := range signs {
					signs[i] = 0.5 + float32(math.Copysign(0.5, float64(x.Row(i)[0])))
				}
				g.SigmoidLoss(g.Linear(out, g.Dropout(g.GELU(g.Linear(hidden, x)), 0.1)), signs, 1.0/rows)
			}
		}
		return batches
	})
	for _, p := range w.Params {
		weights = append(weights, p.Data...)
	}
	return weights, loss, err
}

func TestARunDependsOnItsSeedAlone(t *testing.T) {
	want, loss, err := fit(t.Context(), Plan{Seed: 1}, 2)
	if err != nil || loss > 0.5 {
		t.Fatalf("the loss ended at %v (%v)", loss, err)
	}
	if other, _, _ := fit(t.Context(), Plan{Seed: 2}, 2); slices.Equal(other, want) {
		t.Error("another seed gave the same weights")
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	plan := Plan{Seed: 1, Checkpoint: filepath.Join(t.TempDir(), "checkpoint")}
	for i, stopAt := range []float64{0.1, 0.5, 0.8} {
		runtime.GOMAXPROCS(1 + 2*i)
		if _, _, err := fit(t.Context(), plan, stopAt); !errors.Is(err, context.Canceled) {
			t.Fatalf("stopping at %v: %v", stopAt, err)
		}
	}
	if got, _, err := fit(t.Context(), plan, 2); err != nil || !slices.Equal(got, want) {
		t.Errorf("a run that was stopped three times ended with other weights (%v)", err)
	}
}

func TestARunEndsWithItsBestEpoch(t *testing.T) {
	scores := []float64{
		0.5,
		0.5,
		0.5,
		0.5,
		1,
		1,
		0.4,
		0.1,
		1,
	} // three epochs without gain end a run of nine; of ties, only one at 1 is none
	for _, stopAt := range []int{0, 7} {
		w := &nn.Weights{Use: nn.Training, Fresh: rand.New(rand.NewPCG(1, 0)), RateScale: 1}
		x := w.Embedding("x", 1, 1)
		var judged []float32
		ctx, stop := context.WithCancel(t.Context())
		plan := Plan{
			Epochs:     len(scores),
			Rate:       0.1,
			Checkpoint: filepath.Join(t.TempDir(), "checkpoint"),
			Judge: func() (float64, error) {
				if judged = append(judged, x.Data[0]); len(judged) == stopAt {
					stop()
				}
				return scores[len(judged)-1], nil
			},
		}
		batches := func(*rand.Rand) []Batch { return []Batch{func(g *nn.Graph) { g.SigmoidLoss(x, []float32{1}, 1) }} }
		err := Run(ctx, w.Params, plan, batches)
		if stop(); stopAt > 0 && errors.Is(err, context.Canceled) {
			x.Data[0] = 0
			err = Run(t.Context(), w.Params, plan, batches)
		}
		if err != nil || len(judged) != 8 || x.Data[0] != judged[5] || judged[5] == judged[4] {
			t.Errorf("stopping at %d: ended with %v after %v (%v)", stopAt, x.Data[0], judged, err)
		}
	}
}

func TestAResumedRunDoesNotStartOver(t *testing.T) {
	plan := Plan{Checkpoint: filepath.Join(t.TempDir(), "checkpoint")}
	_, early, _ := fit(t.Context(), Plan{}, 0)
	_, _, _ = fit(t.Context(), plan, 0.8)
	if _, late, _ := fit(t.Context(), plan, 0); late > early*3/4 {
		t.Errorf("the first step after resuming has the loss %v, and that of a new run %v", late, early)
	}
}

func TestAWrongCheckpointIsRefused(t *testing.T) {
	plan := Plan{Checkpoint: filepath.Join(t.TempDir(), "checkpoint"), Fingerprint: "ours"}
	_, _, _ = fit(t.Context(), plan, 0)
	good, err := os.ReadFile(plan.Checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	for want, content := range map[string]string{
		"other data or settings": strings.Replace(string(good), "ours", "OURS", 1),
		"newer Salient":          strings.Replace(string(good), `version\":2`, `version\":3`, 1),
		"cut off":                string(good[:len(good)-1]),
		"it is damaged;":         string(good[:len(good)-1]) + "\x7f",
	} {
		if err := os.WriteFile(plan.Checkpoint, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, _, err := fit(t.Context(), plan, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
