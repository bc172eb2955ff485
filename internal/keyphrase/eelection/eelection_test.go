package eelection

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func marked(s, phrase, class string) text.Document {
	start := strings.Index(s, phrase)
	return text.Document{
		Text:    s,
		Phrases: []text.Phrase{{Span: text.Span{Start: start, End: start + len(phrase)}, Type: class}},
	}
}

func TestContextsArePaddedAndStopAtTheSentence(t *testing.T) {
	const s = "It was late. We used very thin zinc oxide films here. Then more."
	docs := []text.Document{marked(s, "very thin zinc oxide films", "B"), marked(s, "zinc oxide", "A")}
	examples := Examples(docs, []string{"A", "B"})
	long, short := examples[0], examples[1]
	if diff := cmp.Diff(Example{
		Left:       strings.Fields("was late . We used"),
		Centre:     strings.Fields("very thin zinc oxide films"),
		Right:      strings.Fields("here . Then more ."),
		LeftBeyond: 3, RightBeyond: 3, Class: 1,
	}, long); diff != "" {
		t.Fatal(diff)
	}
	const file = "we 1\nused 2.0\nvery 3\nzinc 4\noxide 5\nfilms 6\nhere 7\n. 8\nthen 9\n"
	table := must(vectors.Read(t.Context(), strings.NewReader(file)))
	for _, c := range []struct {
		Context
		example Example
		want    []float32
	}{
		{Context{3, false, PadBefore}, long, []float32{0, 1, 2, 3, 0, 4, 5, 7, 8, 0}},
		{Context{3, true, PadBefore}, long, []float32{8, 1, 2, 3, 0, 4, 5, 7, 8, 9}},
		{Context{1, true, PadAfter}, long, []float32{2, 3, 0, 4, 5, 7}},
		{Context{2, true, PadBefore}, short, []float32{3, 0, 0, 0, 4, 5, 6, 7}},
		{Context{2, true, PadAfter}, short, []float32{3, 0, 4, 5, 0, 0, 6, 7}},
	} {
		got := make([]float32, c.slots())
		c.embed(got, c.example, table)
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %v for %q, want %v", c.Context, got, c.example.Centre, c.want)
		}
	}
}

func TestTheCharCNNsWindowsKeepWhatIsNextToThePhrase(t *testing.T) {
	n := charCNN{Member: Member{FilterWidth: 2, Characters: [3]int{3, 12, 3}}, alphabet: []rune(" abcde")}
	n.Side = 2
	e := Example{Left: []string{"ab", "cd"}, Centre: strings.Fields("a b c d e"), Right: []string{"az", "cd"}}
	for layout, want := range map[Layout][]string{
		PadBefore: {" cd", "a b c d e__", "a? "},
		PadAfter:  {" cd", "a b c d__", "a? "},
	} {
		n.Layout = layout
		for tower := range want {
			var got []byte
			for _, row := range n.appendWindow(nil, e, tower) {
				got = append(got, "_? abcde"[row.Lo])
			}
			if string(got) != want[tower] {
				t.Errorf("in layout %d, tower %d sees %q, want %q", layout, tower, got, want[tower])
			}
		}
	}
}

// The settings that a member is loaded with may come from a later run than its weights, if that resumed a checkpoint.
func TestAMemberIsReadInTheLayoutThatItLearnt(t *testing.T) {
	table := must(vectors.Read(t.Context(), strings.NewReader("tin 1 0\netching 0 1\n")))
	task := Task{Classes: 2, Vectors: []*vectors.Table{table}}
	pair := []Example{{Centre: []string{"tin"}, Class: 0}, {Centre: []string{"etching"}, Class: 1}}
	for _, family := range []Family{Stacker, ABLSTM} {
		for _, layout := range []Layout{PadAfter, PadBefore} {
			drawn := draw(family, 0, 1, 1)
			drawn.Folds, drawn.Trees = 2, 5
			drawn.Filters, drawn.Epochs = 4, 5
			trained := drawn
			trained.Layout = layout
			set := must(trained.Train(t.Context(), task, slices.Repeat(pair, 20), func(float64) {}))
			want := must(must(families[family].load(trained, task, set))(t.Context(), pair))
			if layout == PadAfter { // as the first release stored it
				delete(set, layoutTensor)
			}
			if diff := cmp.Diff(want, must(must(drawn.Load(task, set))(t.Context(), pair))); diff != "" {
				t.Errorf("%s in layout %d: %s", family, layout, diff)
			}
			if drawn.Layout != PadBefore || slices.Equal(want[0], want[1]) {
				t.Errorf("%s is drawn in layout %d, or cannot tell the examples apart", family, drawn.Layout)
			}
			(PadBefore + 1).store(set)
			if _, err := drawn.Load(task, set); err == nil || !strings.Contains(err.Error(), "newer Salient") {
				t.Errorf("with an unknown layout: %v", err)
			}
		}
	}
}

// A forest knows every example that it learnt. With labels that are noise, it can do no better than chance on others.
func TestTheMetaClassifierLearnsFromHeldOutPredictions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	m := Member{Family: Stacker, Vectors: NoVectors, Folds: 3, Trees: 10}
	run := training{Member: m, task: Task{Classes: 2}, progress: func(float64) {}}
	for i := range 300 {
		run.examples = append(run.examples, Example{Class: i % 2, Extra: []float32{random.Float32(), random.Float32()}})
	}
	meta, _, err := newStacker(m.freshWeights(), m, run.task).fitBase(t.Context(), run, random)
	must(0, err)
	var opinion Opinion
	for _, e := range meta {
		opinion = append(opinion, []float32{e.Extra[0], 1 - e.Extra[0]})
	}
	if accuracy := opinion.Accuracy(meta); accuracy > 0.6 {
		t.Errorf("the first forest is right for %.2f of the noise", accuracy)
	}
}

func TestFoldsHaveTheClassesInTheSameShares(t *testing.T) {
	examples := slices.Repeat([]Example{{Class: 0}, {Class: 0}, {Class: 1}}, 20)
	var counts [4][2]int
	for i, fold := range stratified(examples, len(counts), rand.New(rand.NewPCG(1, 1))) {
		counts[fold][examples[i].Class]++
	}
	if counts != [4][2]int{{10, 5}, {10, 5}, {10, 5}, {10, 5}} {
		t.Error(counts)
	}
}

func TestABalancedMemberWeightsRareClassesMore(t *testing.T) {
	run := training{task: Task{Classes: 2}, examples: []Example{{}, {}, {}, {}, {Class: 1}}}
	plain := run.classWeights()
	run.Balanced = true
	if balanced := run.classWeights(); !slices.Equal(plain, []float32{1, 1}) ||
		!slices.Equal(balanced, []float32{0.625, 2.5}) {
		t.Errorf("the weights are %v, and %v when balanced", plain, balanced)
	}
}

func TestDrawsFollowThePaper(t *testing.T) {
	var side, filters float64
	members := Counts{CharCNNs: 2000}.Draw(1, 0)
	for _, m := range members {
		side, filters = side+float64(m.Side)/2000, filters+float64(m.Filters)/2000
	}
	if math.Abs(side-35.0/11) > 0.1 || math.Abs(filters-250) > 5 || (Counts{7, 3, 1}).Draw(1, 5)[8] != members[1] {
		t.Errorf("the mean side is %.2f with %.0f filters, or a member depends on the other families", side, filters)
	}
}

func TestVotesCountBeforeProbabilities(t *testing.T) {
	var v Vote
	v.Add(Opinion{{0.4, 0.3, 0.3}, {0.5, 0.4, 0.1}})
	v.Add(Opinion{{0.4, 0.3, 0.3}, {0, 0.9, 0.1}})
	v.Add(Opinion{{0, 1, 0}, {0.3, 0.2, 0.5}})
	majority, _ := v.Winner(0)
	if tied, p := v.Winner(1); majority != 0 || tied != 1 || math.Abs(p-0.5) > 1e-6 {
		t.Errorf("the majority is %d, and the tie went to %d with %v", majority, tied, p)
	}
}

func TestAnEnsembleResumesAndIsStreamed(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "vectors"), []byte("tin 1 0 0.5\netching 0 1 0.5\nof 0.5 0.5 1\n"), 0o600))
	var docs []text.Document
	for i := range 15 {
		s := fmt.Sprint("Sample ", i, " saw etching of tin.")
		docs = append(docs, marked(s, "tin", "Material"), marked(s, "etching", "Process"))
	}
	training := model.Training{
		Corpora: []*model.Corpus{
			{Docs: docs},
		},
		Warn:   func(string) {},
		Plan:   train.Plan{Epochs: 3, Progress: func(train.Progress) {}},
		Inputs: model.Inputs{Vectors: []string{filepath.Join(dir, "vectors")}},
	}
	trainer := Trainer(Counts{CharCNNs: 2, ABLSTMs: 1})
	want := model.NewFile(must(trainer(t.Context(), training)))

	ctx, stop := context.WithCancel(t.Context())
	first := 0.0
	training.Plan.Checkpoint = filepath.Join(dir, "checkpoint")
	training.Plan.Progress = func(train.Progress) {
		if len(must(filepath.Glob(dir+"/checkpoint/*/*.safetensors"))) == 2 {
			stop()
		}
	}
	if _, err := trainer(ctx, training); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	training.Plan.Progress = func(p train.Progress) {
		if first == 0 {
			first = p.Done
		}
	}
	got := model.NewFile(must(trainer(t.Context(), training)))
	if got.Checksum != want.Checksum || first < 0.3 {
		t.Errorf("the resumed run began at %.2f, or gave another model", first)
	}

	fewer := Trainer(Counts{CharCNNs: 1, ABLSTMs: 1})
	reused, fresh := must(fewer(t.Context(), training)).Members, want.Parts[0].Members
	if reused[0].Checksum != fresh[0].Checksum || reused[1].Checksum != fresh[2].Checksum ||
		reused[1].File != fresh[2].File {
		t.Errorf("with other counts, the checkpoint gave %v of %v", reused, fresh)
	}

	saved := filepath.Join(dir, "ensemble")
	must(0, errors.Join(got.Save(saved), os.RemoveAll(training.Plan.Checkpoint)))
	defer func(before int) { residentBytes = before }(residentBytes)
	residentBytes = 1
	typer, asked := must(
		Load(must(model.Open(saved)).Parts[0]),
	), []text.Document{
		marked("We saw etching of tin.", "etching", ""),
	}
	if must(0, typer.Type(t.Context(), asked)); asked[0].Phrases[0].Type != "Process" {
		t.Errorf("got %+v", asked[0].Phrases)
	}
	last := filepath.Join(saved, "ab-lstm-001.safetensors")
	must(0, os.WriteFile(last, must(os.ReadFile(filepath.Join(saved, "char-cnn-001.safetensors"))), 0o600))
	if err := typer.Type(t.Context(), asked); err == nil || !strings.Contains(err.Error(), last+" is damaged") {
		t.Errorf("with another file for a member: %v", err)
	}
	must(0, os.Remove(last))
	if _, err := model.Open(saved); err == nil || !strings.Contains(err.Error(), "lacks its member ab-lstm-001") {
		t.Errorf("without a member: %v", err)
	}
}
