package eelection

import (
	"context"
	"errors"
	"fmt"
	"math"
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
	return text.Document{Text: s, Phrases: []text.Phrase{{Span: text.Span{Start: start, End: start + len(phrase)}, Type: class}}}
}

func TestContextsArePaddedAndStopAtTheSentence(t *testing.T) {
	doc := marked("It was late. We used very thin zinc oxide films here. Then more.", "very thin zinc oxide films", "B")
	e := Examples([]text.Document{doc}, []string{"A", "B"})[0]
	if diff := cmp.Diff(Example{
		Left: strings.Fields("was late . We used"), Centre: strings.Fields("very thin zinc oxide"), Right: strings.Fields("here . Then more ."),
		LeftBeyond: 3, RightBeyond: 3, Class: 1,
	}, e); diff != "" {
		t.Fatal(diff)
	}
	table := must(vectors.Read(t.Context(), strings.NewReader("we 1.5\nused 2.5\nvery 3.5\nzinc 4.5\nhere 5.5\n. 6.5\nthen 7.5\n")))
	for context, want := range map[Context][]float32{
		{3, false}: {0, 1.5, 2.5, 3.5, 0, 4.5, 0, 5.5, 6.5, 0}, {3, true}: {6.5, 1.5, 2.5, 3.5, 0, 4.5, 0, 5.5, 6.5, 7.5}, {1, true}: {2.5, 3.5, 0, 4.5, 0, 5.5},
	} {
		got := make([]float32, context.slots())
		if context.embed(got, e, table); !slices.Equal(got, want) {
			t.Errorf("%+v gives %v, want %v", context, got, want)
		}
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
		Corpora: []*model.Corpus{{Docs: docs}}, Warn: func(string) {}, Plan: train.Plan{Epochs: 3, Progress: func(train.Progress) {}},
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
	if reused[0].Checksum != fresh[0].Checksum || reused[1].Checksum != fresh[2].Checksum || reused[1].File != fresh[2].File {
		t.Errorf("with other counts, the checkpoint gave %v of %v", reused, fresh)
	}

	saved := filepath.Join(dir, "ensemble")
	must(0, errors.Join(got.Save(saved), os.RemoveAll(training.Plan.Checkpoint)))
	defer func(before int) { residentBytes = before }(residentBytes)
	residentBytes = 1
	typer, asked := must(Load(must(model.Open(saved)).Parts[0])), []text.Document{marked("We saw etching of tin.", "etching", "")}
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
