package salient_test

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
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/hub/hubtest"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// recipes returns documents in which the second of two foods is stressed, and is the Sauce that goes On the Dish.
func recipes(n int, seed uint64) (docs []text.Document) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for i := range n {
		lead := pick("we ate ", "they had ", "so, i got ")
		dish := pick("rice", "thin toast", "fish")
		sauce := pick("oil", "hot jam", "cream")
		doc := text.Document{ID: fmt.Sprint(i), Text: lead + dish + " with " + sauce + pick(" today", " again", "")}
		first := text.Span{Start: len(lead), End: len(lead + dish)}
		second := text.Span{Start: first.End + 6, End: first.End + 6 + len(sauce)}
		doc.Phrases = []text.Phrase{{Span: first, Type: "Dish"}, {Span: second, Type: "Sauce"}}
		doc.Relations = []text.Relation{{Type: "On", From: 1, To: 0}}
		for _, span := range text.Words(doc.Text) {
			word := text.Word{Span: span}
			if second.Contains(span) {
				word.Score = 1
			}
			doc.Words = append(doc.Words, word)
		}
		docs = append(docs, doc)
	}
	return docs
}

var tinyOptions = salient.TrainOptions{Encoder: "internal/lang/encoder/testdata/bert", LearningRate: 0.004, Seed: 1}

// tinyFile has both jobs, trained on a random encoder that is quick enough for thousands of calls.
var tinyFile = sync.OnceValue(func() []byte {
	dir := must(os.MkdirTemp("", "salient"))
	defer os.RemoveAll(dir)
	var parts []model.Part
	for _, job := range []text.Job{text.Emphasis, text.Keyphrases} {
		path := filepath.Join(dir, string(job))
		must(0, must(salient.Train(context.Background(), job, recipes(80, 1), tinyOptions)).Save(path))
		parts = append(parts, must(model.Open(path)).Parts...)
	}
	var file strings.Builder
	must(0, model.NewFile(parts...).Write(&file))
	return []byte(file.String())
})

func written(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "model")
	return must(path, os.WriteFile(path, content, 0o600))
}

func tinyModel(t *testing.T) *salient.Model {
	return must(salient.Load(t.Context(), written(t, tinyFile())))
}

func TestNewLabelsAreLearnt(t *testing.T) {
	m := tinyModel(t)
	if info := m.Info(); !slices.Equal(info.PhraseTypes, []string{"Dish", "Sauce"}) ||
		!slices.Equal(info.RelationTypes, []string{"On"}) {
		t.Errorf("the model is %+v", info)
	}
	for _, want := range recipes(10, 2) {
		doc := must(m.Extract(t.Context(), want.Text, salient.KeyphraseOptions{}))
		link := want.Phrases[1].In(want.Text) + " On " + want.Phrases[0].In(want.Text)
		if !slices.Equal(relations(doc), []string{link}) || len(doc.Phrases) != 2 || doc.Phrases[0].Type != "Dish" ||
			doc.Phrases[1].Type != "Sauce" {
			t.Errorf("%q has %+v and %q", doc.Text, doc.Phrases, relations(doc))
		}
		for i, w := range must(m.Emphasize(t.Context(), want.Text, salient.EmphasisOptions{Threshold: 0.5})).Words {
			if w.Emphasized != (want.Words[i].Score == 1) {
				t.Errorf("%q in %q has the score %v", w.Text, want.Text, w.Score)
			}
		}
	}
}

func TestPicksWithoutScoresAreLabels(t *testing.T) {
	scored, picked := recipes(8, 1), recipes(8, 1)
	for _, doc := range picked {
		for i, w := range doc.Words {
			doc.Words[i] = text.Word{Span: w.Span, Emphasized: w.Score == 1}
		}
	}
	opts := salient.TrainOptions{
		Encoder:    "testdata/models/emphasis-finetune",
		Epochs:     1,
		Checkpoint: filepath.Join(t.TempDir(), "new", "checkpoint"),
	}
	want := must(salient.Train(t.Context(), text.Emphasis, scored, opts)).Info().Checksum
	must(os.Stat(filepath.Dir(opts.Checkpoint)))
	opts.Checkpoint = ""
	if got := must(salient.Train(t.Context(), text.Emphasis, picked, opts)).Info().Checksum; got != want {
		t.Error("the picks gave another model than their scores")
	}
	if slices.ContainsFunc(picked[0].Words, func(w text.Word) bool { return w.Score != 0 }) {
		t.Error("the caller's words were changed")
	}
}

func TestAStoppedRunEndsInTheSameModel(t *testing.T) {
	docs, opts := recipes(40, 1), tinyOptions
	opts.Epochs, opts.Validation = 4, recipes(5, 3)
	want := must(salient.Train(t.Context(), text.Keyphrases, docs, opts))

	ctx, stop := context.WithCancel(t.Context())
	opts.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	var epochs []int
	opts.Progress = func(p salient.Progress) {
		if epochs = append(epochs, p.Epoch); p.Epoch == 3 {
			stop()
		}
	}
	if _, err := salient.Train(ctx, text.Keyphrases, docs, opts); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := salient.Train(
		t.Context(),
		text.Keyphrases,
		docs[1:],
		opts,
	); err == nil ||
		!strings.Contains(err.Error(), "other data") {
		t.Errorf("resuming with other data: %v", err)
	}
	got := must(salient.Train(t.Context(), text.Keyphrases, docs, opts))
	if diff := cmp.Diff(want.Info(), got.Info()); diff != "" || !slices.IsSorted(epochs) {
		t.Errorf("after the epochs %v: %s", epochs, diff)
	}
	if _, err := got.Emphasize(
		t.Context(),
		"tin",
		salient.EmphasisOptions{},
	); err == nil ||
		!strings.Contains(err.Error(), "is for keyphrases, not for emphasis") {
		t.Errorf("for the other job: %v", err)
	}
}

func TestTrainingGoesOnFromAModelAndCountsWhatItSnaps(t *testing.T) {
	doc := text.Document{Text: "TiO2-coated glass ", Phrases: []text.Phrase{
		{
			Span: text.Span{Start: 0, End: 4},
			Type: "Coat",
		},
		{Span: text.Span{Start: 12, End: 17}, Type: "Base"},
		{Span: text.Span{Start: 11, End: 12}, Type: "Gap"},
	}}
	var warnings []string
	opts := salient.TrainOptions{
		Encoder: written(t, tinyFile()),
		Epochs:  1,
		Warn:    func(s string) { warnings = append(warnings, s) },
	}
	m := must(salient.Train(t.Context(), text.Keyphrases, []text.Document{doc}, opts))
	if len(m.Info().PhraseTypes) != 3 || len(warnings) != 1 ||
		!strings.Contains(warnings[0], "of 3 spans, 1 snapped to whole words and 1 dropped") {
		t.Errorf("%+v, with the warnings %q", m.Info(), warnings)
	}

	m = must(salient.Train(t.Context(), text.Emphasis, recipes(1, 1), opts))
	if words := must(
		m.Emphasize(t.Context(), "we ate fish with cream", salient.EmphasisOptions{}),
	).Words; words[4].Score < 0.8 {
		t.Errorf("one step on from a trained model gave %+v", words)
	}
}

func TestOneCorrectionIsLearntAndNoTypeIsForgotten(t *testing.T) {
	doc := text.Document{
		Text:    "we ate fish with cream",
		Phrases: []text.Phrase{{Span: text.Span{Start: 7, End: 11}, Type: "Sauce"}},
	}
	opts := salient.TrainOptions{Encoder: written(t, tinyFile()), LearningRate: tinyOptions.LearningRate}
	m := must(salient.Train(t.Context(), text.Keyphrases, []text.Document{doc}, opts))
	got := must(m.Extract(t.Context(), doc.Text, salient.KeyphraseOptions{})).Phrases
	if info := m.Info(); len(got) != 1 || got[0].Type != "Sauce" || got[0].Text != "fish" ||
		len(info.PhraseTypes) != 2 ||
		len(info.RelationTypes) != 1 {
		t.Errorf("%+v gave %+v", info, got)
	}
}

func TestBadModelFilesAreExplained(t *testing.T) {
	good := string(tinyFile())
	edited := func(edit func(*model.Part)) string {
		part := must(model.Open(written(t, tinyFile()))).Parts[1]
		edit(&part)
		var file strings.Builder
		must(0, model.NewFile(part).Write(&file))
		return file.String()
	}
	for i, c := range []struct{ content, want string }{
		{"", "not a safetensors file"},
		{"just some text, and no model", "not a safetensors file"},
		{"\xff\xff\xff\xff\xff\xff\xff\x7f{}", "cut off"},
		{good[:len(good)/2], "cut off"},
		{good[:len(good)-9] + "X" + good[len(good)-8:], "checksum does not match"},
		{strings.Replace(good, "Sauce", "Gravy", 1), "checksum does not match"},
		{strings.Replace(good, `"version":"2"`, `"version":"3"`, 1), "install a newer Salient"},
		{string(must(os.ReadFile(tinyOptions.Encoder + "/model.safetensors"))), "not a Salient model"},
		{edited(func(p *model.Part) { p.Recipe = "future" }), `recipe "future"`},
		{edited(func(p *model.Part) { p.Heads[0].Labels = nil }), "no types"},
		{edited(func(p *model.Part) { p.Heads[0].Name = "future" }), `head "future"`},
		{edited(func(p *model.Part) { p.Heads[0].Job = text.Keywords }), `head "spans"`},
		{edited(func(p *model.Part) { p.Heads = nil }), "metadata is unreadable"},
		{edited(func(p *model.Part) { p.Body = nil }), "no backbone"},
		{edited(func(p *model.Part) { p.Body.Cut.Aim = 0 }), "no text can be cut"},
		{edited(func(p *model.Part) { delete(p.Tensors, "encoder.tokenizer") }), "cannot use"},
		{edited(func(p *model.Part) { p.Body.Encoder.Width = 32e9 }), "cannot use"},
		{edited(func(p *model.Part) { p.Body.Encoder.Layers = 2e9 }), "is missing"},
		{edited(func(p *model.Part) { p.Body.Encoder.Heads = 0 }), "must be positive"},
	} {
		path := written(t, []byte(c.content))
		if _, err := salient.Load(
			t.Context(),
			path,
		); err == nil || !strings.Contains(err.Error(), c.want) ||
			!strings.Contains(err.Error(), path) {
			t.Errorf("file %d: got %v, want %q", i, err, c.want)
		}
	}
}

func TestAdaptersNeedTheEncoderThatTheyWereTrainedOn(t *testing.T) {
	server, files := hubtest.New(t), map[string]string{}
	for _, name := range hub.EncoderFiles {
		files[name] = string(must(os.ReadFile(filepath.Join(tinyOptions.Encoder, name))))
	}
	commit := server.Push("org/tiny", "main", files)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	opts, path := salient.TrainOptions{Recipe: "adapters", Encoder: "org/tiny", LearningRate: 0.004}, written(t, nil)
	must(0, must(salient.Train(t.Context(), text.Emphasis, recipes(80, 1), opts)).Save(path))
	if info := must(
		salient.Inspect(path),
	); info.Recipe != "adapters" ||
		!slices.Equal(info.Encoders, []string{"org/tiny@" + commit}) {
		t.Errorf("the model is %+v", info)
	}

	// On another machine, after the encoder's main branch has moved on.
	changed := []byte(files["model.safetensors"])
	changed[len(changed)-4]++
	files["model.safetensors"] = string(changed)
	server.Push("org/tiny", "main", files)
	cache, downloaded := t.TempDir(), ""
	t.Setenv("HF_HUB_CACHE", cache)
	must(0, salient.Download(t.Context(), path, func(p salient.Progress) { downloaded = p.Download }))
	t.Setenv("HF_HUB_OFFLINE", "1")
	for _, m := range []*salient.Model{
		must(salient.Load(t.Context(), path)),
		must(salient.Train(t.Context(), text.Emphasis, recipes(1, 1), salient.TrainOptions{Encoder: path, Epochs: 1})),
	} {
		words := must(m.Emphasize(t.Context(), "we ate fish with cream", salient.EmphasisOptions{})).Words
		if words[4].Score < 0.8 || words[2].Score > 0.2 || m.Info().Recipe != "adapters" ||
			downloaded != "model.safetensors" {
			t.Errorf("after downloading %q, %s gave %+v", downloaded, m.Info().Name, words)
		}
	}

	weights := filepath.Join(cache, "models--org--tiny", "snapshots", commit, "model.safetensors")
	must(0, errors.Join(os.Remove(weights), os.WriteFile(weights, changed, 0o600)))
	if _, err := salient.Load(
		t.Context(),
		path,
	); err == nil ||
		!strings.Contains(err.Error(), "not the file that the model was trained with") {
		t.Errorf("with other weights: %v", err)
	}
}

func TestScoresOfPhrasesAreLearntAsProbabilities(t *testing.T) {
	docs := recipes(80, 1)
	for i := range docs {
		docs[i].Phrases[0].Score = 0.4
	}
	m := must(salient.Train(t.Context(), text.Keyphrases, docs, tinyOptions))
	found := must(m.Extract(t.Context(), "we ate fish with cream", salient.KeyphraseOptions{})).Phrases
	if len(found) != 2 || math.Abs(found[0].Score-0.4) > 0.1 || found[1].Score < 0.8 {
		t.Errorf("got %+v, want scores near 0.4 and 1", found)
	}
}

func TestTheBuiltInFilesAreSound(t *testing.T) {
	for pattern, limit := range map[string]int64{
		"models/small/*.safetensors": 36e6,
		"models/best/*.safetensors":  16e6,
	} {
		var size int64
		for _, path := range must(filepath.Glob(pattern)) {
			size += must(os.Stat(path)).Size()
			must(0, tensors.Use(path, model.VerifyShard))
		}
		if size == 0 || size >= limit {
			t.Errorf("%s has %d bytes, and may have %d", pattern, size, limit)
		}
	}
}
