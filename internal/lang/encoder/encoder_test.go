package encoder

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/train"
)

var families = []string{"bert", "roberta", "distilbert", "xlm-roberta"}

// referenceTexts are those of tools/encoder_golden.py.
var referenceTexts = []string{"Small steps every day", "We etched the silicon wafers with acid, and then dried them.", "Go"}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func load(dir string, use nn.Use) (*Encoder, *nn.Weights) {
	source := must(Import(dir))
	w := &nn.Weights{Use: use, From: source.Tensors}
	return must(New(w, source.Config)), w
}

// reference is what transformers gave for the reference texts, stacked.
type reference struct {
	tensors.Set
	ids    []int32
	texts  []nn.Range
	states []float32
}

func readReference(dir string) reference {
	set, _, err := tensors.Parse(must(os.ReadFile(filepath.Join(dir, "expected.safetensors"))))
	r := reference{Set: must(set, err)}
	for i := range referenceTexts {
		lo := len(r.ids)
		for _, id := range r.floats(fmt.Sprint("ids.", i)) {
			r.ids = append(r.ids, int32(id))
		}
		r.texts, r.states = append(r.texts, nn.Range{Lo: lo, Hi: len(r.ids)}), append(r.states, r.floats(fmt.Sprint("states.", i))...)
	}
	return r
}

func (r reference) floats(name string) []float32 {
	values := make([]float32, r.Set[name].Len())
	return must(values, r.Set[name].ReadFloats(values))
}

// checkStates holds floats to the reference element by element, and integers by the angle of each state.
func checkStates(t *testing.T, dir string, want reference, leastCosine float64) {
	e, _ := load(dir, nn.Float32)
	var windows []Window
	for i, s := range referenceTexts {
		windows = append(windows, e.Windows(e.Read(s), i, Cut{Aim: 70, Limit: 70, RunOn: 70})...)
	}
	if got := e.Stack(windows); !slices.Equal(got.IDs, want.ids) || !slices.Equal(got.Texts, want.texts) {
		t.Fatalf("the batch is %v in %v, want %v in %v", got.IDs, got.Texts, want.ids, want.texts)
	}
	worst := 0.0
	for i, v := range e.Encode(nn.NewGraph(2), want.ids, want.texts, nil).Data {
		worst = max(worst, math.Abs(float64(v-want.states[i])))
	}

	e = must(Open(dir, nn.Int8))
	got, cosine := e.Encode(nn.NewGraph(2), want.ids, want.texts, nil), 0.0
	for i := range got.Rows {
		x, y := got.Row(i), want.states[i*got.Cols:][:got.Cols]
		cosine += float64(kernel.Dot(x, y)) / math.Sqrt(float64(kernel.Dot(x, x)*kernel.Dot(y, y))) / float64(got.Rows)
	}
	t.Logf("float32 is off by at most %.1e; int8 has a mean cosine of %.4f", worst, cosine)
	if !(worst < 1e-3 && cosine > leastCosine) {
		t.Fail()
	}
}

func TestStatesMatchTransformers(t *testing.T) {
	for _, family := range families {
		dir := filepath.Join("testdata", family)
		t.Run(family, func(t *testing.T) { checkStates(t, dir, readReference(dir), 0.999) })
	}
}

func TestPretrainedStatesMatchTransformers(t *testing.T) {
	if os.Getenv("SALIENT_TEST_HUB") == "" {
		t.Skip("SALIENT_TEST_HUB is not set, and these encoders need a download")
	}
	const root = "testdata/pretrained"
	dirs := must(filepath.Glob(filepath.Join(root, "*", "*")))
	if len(dirs) == 0 {
		t.Fatal("no references in ", root)
	}
	for _, dir := range dirs {
		name := filepath.ToSlash(must(filepath.Rel(root, dir)))
		t.Run(name, func(t *testing.T) {
			checkStates(t, must(hub.FromEnv().Encoder(t.Context(), name)), readReference(dir), 0.95)
		})
	}
}

func TestInferenceAllocatesNothing(t *testing.T) {
	want := readReference("testdata/bert")
	w := &nn.Weights{Fresh: rand.New(rand.NewPCG(1, 2))}
	e := must(must(Open("testdata/bert", nn.Int8)).Adapt(w, Adapters{Rank: 16, Layers: 1}))
	table, rows := w.Embedding("extra", 1, e.Width), make([]nn.Range, len(want.ids))
	for _, threads := range []int{1, 2} {
		g := nn.NewGraph(threads)
		allocations := testing.AllocsPerRun(100, func() {
			g.Reset(nil)
			e.Encode(g, want.ids, want.texts, g.Pick(table, rows))
		})
		if allocations > 0 {
			t.Errorf("on %d threads, a pass allocates %v times", threads, allocations)
		}
	}
}

func TestFreshAdaptersChangeNothingAndTrainedOnesLeaveTheBaseAlone(t *testing.T) {
	want, base := readReference("testdata/roberta"), must(Open("testdata/roberta", nn.Int8))
	states := func(e *Encoder) []float32 { return e.Encode(nn.NewGraph(1), want.ids, want.texts, nil).Data }
	before, w := states(base), &nn.Weights{Use: nn.Training, Fresh: rand.New(rand.NewPCG(1, 2))}
	adapted := must(base.Adapt(w, Adapters{Rank: 4, Layers: 1}))
	if !slices.Equal(states(adapted), before) {
		t.Error("fresh adapters changed the states")
	}
	var losses []float64
	must(0, train.Run(t.Context(), w.Params, train.Plan{Epochs: 20, Rate: 0.01}, func(*rand.Rand) []train.Batch {
		return []train.Batch{func(g *nn.Graph) {
			g.SoftmaxLoss(adapted.Encode(g, want.ids, want.texts, nil), make([]int, len(want.ids)), 1)
			losses = append(losses, g.Loss())
		}}
	}))
	if losses[19] > losses[0]/2 || !slices.Equal(states(base), before) {
		t.Errorf("the losses were %v, or the base changed", losses)
	}
}

func TestTenStepsFollowPyTorch(t *testing.T) {
	for _, family := range families {
		dir := filepath.Join("testdata", family)
		want := readReference(dir)
		e, w := load(dir, nn.Training)
		w.From = want.Set
		head := w.Linear("head", 1, e.Width)
		for i := range w.Params {
			w.Params[i].RateScale = 1
		}
		var odd, got []float32
		for _, id := range want.ids {
			odd = append(odd, float32(id%2))
		}
		err := train.Run(t.Context(), w.Params, train.Plan{Epochs: 10, Rate: 0.01}, func(*rand.Rand) []train.Batch {
			return []train.Batch{func(g *nn.Graph) {
				g.SigmoidLoss(g.Linear(head, e.Encode(g, want.ids, want.texts, nil)), odd, 1/float32(len(odd)))
				got = append(got, float32(g.Loss()))
			}}
		})
		if err != nil || !slices.EqualFunc(got, want.floats("losses"), func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Errorf("%s: the losses are\n%v, want\n%v (%v)", family, got, want.floats("losses"), err)
		}
	}
}

func TestImportExplainsWhatItRefuses(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"bert"`, `"gpt2"`, `"gpt2" is not supported; the supported ones are bert, distilbert, roberta`},
		{`"gelu"`, `"relu"`, `"relu" is not supported`},
		{`"hidden_size": 32`, `"hidden_size": 3200000000`, "has shape [32], not [3200000000]"},
		{`"num_hidden_layers": 2`, `"num_hidden_layers": 2000000000`, "encoder.layer.2.attention.self.query.weight is missing"},
		{`"num_attention_heads": 2`, `"num_attention_heads": 5`, "the heads must divide the width"},
		{`{`, `[`, "config.json"},
	} {
		dir := t.TempDir()
		must(0, os.CopyFS(dir, os.DirFS("testdata/bert")))
		path := filepath.Join(dir, "config.json")
		must(0, os.WriteFile(path, []byte(strings.Replace(string(must(os.ReadFile(path))), c.old, c.new, 1)), 0o600))
		if _, err := Import(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestTheWeightsOfARunThatDivergedAreRefused(t *testing.T) {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS("testdata/bert")))
	path := filepath.Join(dir, "model.safetensors")
	file := must(os.ReadFile(path))
	set, _, err := tensors.Parse(file)
	must(0, err)
	for name, array := range set {
		if strings.HasSuffix(name, "query.weight") {
			copy(array.Bytes, tensors.Of([]float32{float32(math.NaN())}).Bytes) // a view of the file
		}
	}
	must(0, os.WriteFile(path, file, 0o600))
	if _, err := Open(dir, nn.Int8); err == nil || !strings.Contains(err.Error(), "query.weight holds NaN") {
		t.Errorf("got %v", err)
	}
}
