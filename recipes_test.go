package salient_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/hub/hubtest"
	"github.com/salient/salient/text"
)

var addFixtures = flag.Bool(
	"add-fixtures",
	false,
	"write the stored models and checkpoints that testdata lacks; those that exist are never changed",
)

// tinyHub serves the tiny encoders as org/bert and org/roberta.
func tinyHub(t *testing.T) {
	server := hubtest.New(t)
	for _, encoder := range []string{"bert", "roberta"} {
		files := map[string]string{}
		for _, name := range hub.EncoderFiles {
			files[name] = string(must(os.ReadFile(filepath.Join("internal/lang/encoder/testdata", encoder, name))))
		}
		server.Push("org/"+encoder, "main", files)
	}
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
	t.Setenv("HF_HUB_CACHE", t.TempDir())
}

// parsed writes the documents as CoNLL-U, with each word hanging on the one before.
func parsed(t *testing.T, docs []text.Document) string {
	var file strings.Builder
	for _, doc := range docs {
		for i, span := range text.Tokens(doc.Text) {
			fmt.Fprintf(&file, "%d\t%[2]s\t%[2]s\tX\tNN\t_\t%d\tdep\t_\t_\n", i+1, span.In(doc.Text), i)
		}
		file.WriteString("\n")
	}
	return written(t, []byte(file.String()))
}

type tinyRecipe struct {
	job  text.Job
	opts salient.TrainOptions
}

func tinyRecipes(t *testing.T, docs []text.Document) map[string]tinyRecipe {
	vectors := []string{
		written(t, []byte("rice 1 0\ntoast 0.9 0.1\nfish 0.8 0\noil 0 1\njam 0.1 0.9\ncream 0 0.8\nwith -1 -1\n")),
	}
	recipes := map[string]tinyRecipe{}
	for _, r := range []tinyRecipe{
		{text.Emphasis, salient.TrainOptions{Recipe: "finetune", Encoder: "org/bert", LearningRate: 0.004}},
		{text.Emphasis, salient.TrainOptions{Recipe: "adapters", Encoder: "org/bert", LearningRate: 0.004}},
		{text.Emphasis, salient.TrainOptions{Recipe: "last-base", Encoder: "org/bert", ELMo: "org/roberta", Epochs: 150}},
		{text.Emphasis, salient.TrainOptions{Recipe: "last-extended", Encoder: "org/bert", ELMo: "org/roberta", Epochs: 150, CoNLLU: parsed(t, docs)}},
		{text.Keyphrases, salient.TrainOptions{Recipe: "finetune", Encoder: "org/bert", LearningRate: 0.004}},
		{text.Keyphrases, salient.TrainOptions{Recipe: "adapters", Encoder: "org/bert", LearningRate: 0.004}},
		{text.Keyphrases, salient.TrainOptions{Recipe: "char-cnn", Epochs: 2}},
		{text.Keyphrases, salient.TrainOptions{Recipe: "stacker", Vectors: vectors, Epochs: 20}},
		{text.Keyphrases, salient.TrainOptions{Recipe: "ab-lstm", Vectors: vectors, Epochs: 3}},
		{text.Keyphrases, salient.TrainOptions{Recipe: "eelection", Vectors: vectors, Epochs: 20, Members: salient.Members{Stackers: 2}}},
	} {
		recipes[string(r.job)+"-"+r.opts.Recipe] = r
	}
	return recipes
}

// marked returns what the model makes of the documents, given their spans.
func marked(t *testing.T, m *salient.Model, docs []text.Document) []text.Document {
	if m.Info().Jobs[0] == text.Emphasis {
		return must(m.EmphasizeAll(t.Context(), docs, salient.EmphasisOptions{Threshold: 0.5}))
	}
	return must(m.ExtractAll(t.Context(), docs, salient.KeyphraseOptions{Given: salient.GivenSpans}))
}

func TestEveryRecipeLearnsSavesAndLoads(t *testing.T) {
	tinyHub(t)
	docs, asked := recipes(120, 1), append(recipes(6, 2), text.Document{})
	for name, r := range tinyRecipes(t, docs) {
		t.Run(name, func(t *testing.T) {
			path, done := filepath.Join(t.TempDir(), "model"), []float64{0}
			r.opts.Checkpoint, r.opts.Progress = path+".checkpoint", func(p salient.Progress) {
				if p.Download == "" {
					done = append(done, p.Done)
				}
			}
			trained := must(salient.Train(t.Context(), r.job, docs, r.opts))
			want := marked(t, trained, asked)
			must(0, errors.Join(trained.Save(path), os.RemoveAll(r.opts.Checkpoint)))
			loaded := must(salient.Load(t.Context(), path))
			if diff := cmp.Diff(
				want,
				marked(t, loaded, asked),
			); diff != "" || !slices.IsSorted(done) ||
				done[len(done)-1] < 0.99 {
				t.Errorf("after the progress %.2f, loading changed: %s", done, diff)
			}
			for i, doc := range want {
				if diff := cmp.Diff(doc, marked(t, loaded, asked[i:i+1])[0]); diff != "" {
					t.Errorf("a text on its own: %s", diff)
				}
				stressed := slices.EqualFunc(
					doc.Words,
					asked[i].Words,
					func(a, b text.Word) bool { return a.Emphasized == (b.Score == 1) },
				)
				typed := slices.EqualFunc(
					doc.Phrases,
					asked[i].Phrases,
					func(a, b text.Phrase) bool { return a.Type == b.Type },
				)
				if r.job == text.Emphasis && !stressed || r.job == text.Keyphrases && !typed {
					t.Errorf("it did not learn: %+v", doc)
				}
			}
			if fixture := filepath.Join("testdata/models", name); *addFixtures {
				if _, err := os.Stat(fixture); errors.Is(err, fs.ErrNotExist) {
					must(
						0,
						errors.Join(
							loaded.Save(fixture),
							os.WriteFile(fixture+".json", must(json.Marshal(want[:2])), 0o666),
						),
					)
				}
			}
		})
	}
}

func TestATyperTypesWhatSmallFinds(t *testing.T) {
	const s = "We deposited zinc oxide films on silicon wafers."
	opts := salient.KeyphraseOptions{Threshold: 0.3}
	want := must(small().Extract(t.Context(), s, opts)).Phrases
	got := must(
		must(salient.Load(t.Context(), "testdata/models/keyphrases-eelection")).Extract(t.Context(), s, opts),
	).Phrases
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b text.Phrase) bool {
		return a.Span == b.Span && a.Score == b.Score && (a.Type == "Dish" || a.Type == "Sauce")
	}) {
		t.Errorf("got %+v, want the spans of %+v", got, want)
	}
}

func TestOptionsThatARecipeWouldPassOverAreRefused(t *testing.T) {
	for want, r := range map[string]tinyRecipe{
		"finetune takes no word vectors":    {text.Keyphrases, salient.TrainOptions{Vectors: []string{"levy"}}},
		"stacker takes no encoder":          {text.Keyphrases, salient.TrainOptions{Recipe: "stacker", Encoder: "org/bert"}},
		"char-cnn takes no members":         {text.Keyphrases, salient.TrainOptions{Recipe: "char-cnn", Members: salient.Members{CharCNNs: 2}}},
		"cannot start from the model small": {text.Emphasis, salient.TrainOptions{Recipe: "last-base", Encoder: salient.Small}},
		"use adapters, finetune, last-base": {text.Emphasis, salient.TrainOptions{Recipe: "stacker"}},
	} {
		if _, err := salient.Train(
			t.Context(),
			r.job,
			recipes(1, 1),
			r.opts,
		); !errors.Is(err, salient.ErrOption) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
