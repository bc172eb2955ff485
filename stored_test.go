package salient_test

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

// A user's stored models must open in every later release. So these files are never made again.
func TestStoredModelsStillGiveTheirPredictions(t *testing.T) {
	tinyHub(t)
	for name := range tinyRecipes(t, nil) {
		var want []text.Document
		fixture := filepath.Join("testdata/models", name)
		must(0, json.Unmarshal(must(os.ReadFile(fixture+".json")), &want))
		got := marked(t, must(salient.Load(t.Context(), fixture)), recipes(2, 2))
		if diff := cmp.Diff(
			want,
			got,
			cmpopts.EquateApprox(0, 0.02),
			cmpopts.EquateEmpty(),
		); diff != "" { // processors round differently
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// rawTexts come with no words or spans, so a model must find its own.
var rawTexts = []text.Document{
	{Text: "We ate rice with oil, and then toast with jam."},
	{Text: "Fish with cream is good. We deposited zinc oxide films on silicon wafers."},
}

// An EELECTION model types the spans of whichever Small is built in, so it is held to the types that it gave the
// recorded spans. Which words are picked may improve from release to release; their scores may not change.
func TestStoredModelsStillMarkRawText(t *testing.T) {
	tinyHub(t)
	for name, r := range tinyRecipes(t, nil) {
		fixture := filepath.Join("testdata/models", name)
		m := must(salient.Load(t.Context(), fixture))
		var got, want []text.Document
		if r.job == text.Emphasis {
			got = must(m.EmphasizeAll(t.Context(), rawTexts, salient.EmphasisOptions{Top: 2}))
		} else {
			got = must(m.ExtractAll(t.Context(), rawTexts, salient.KeyphraseOptions{}))
		}
		if _, err := os.Stat(fixture + ".raw.json"); *addFixtures && errors.Is(err, fs.ErrNotExist) {
			must(0, os.WriteFile(fixture+".raw.json", must(json.Marshal(got)), 0o666))
		}
		must(0, json.Unmarshal(must(os.ReadFile(fixture+".raw.json")), &want))

		options := cmp.Options{cmpopts.EquateApprox(0, 0.02), cmpopts.EquateEmpty()}
		if typesOnly := r.job == text.Keyphrases && r.opts.Encoder == ""; typesOnly {
			got = must(m.ExtractAll(t.Context(), want, salient.KeyphraseOptions{Given: salient.GivenSpans}))
			options = append(
				options,
				cmpopts.IgnoreFields(text.Phrase{}, "Score"),
				cmpopts.IgnoreFields(text.Document{}, "Relations", "Summary"),
			)
		}
		if diff := cmp.Diff(want, got, options); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// The papers' recipes keep a folder as their checkpoint. internal/cli has the other kinds of unfinished run.
func TestStoredCheckpointsStillResume(t *testing.T) {
	tinyHub(t)
	docs := slices.Repeat(recipes(4, 1), 30)
	for name, c := range map[string]struct {
		from, to float64 // the part of the run that the checkpoint spares
		newFiles int
	}{
		"emphasis-last-base":   {0.5, 0.75, 0},
		"keyphrases-eelection": {0, 0.5, 1},
	} {
		r, fixture := tinyRecipes(t, nil)[name], filepath.Join("testdata/checkpoints", name)
		if _, err := os.Stat(fixture); *addFixtures && errors.Is(err, fs.ErrNotExist) {
			ctx, cancel := context.WithCancel(t.Context())
			r.opts.Checkpoint, r.opts.Progress = fixture, func(p salient.Progress) {
				if p.Download == "" && p.Done > c.to {
					cancel()
				}
			}
			if _, err := salient.Train(ctx, r.job, docs, r.opts); !errors.Is(err, context.Canceled) {
				t.Fatalf("%s was not cut off: %v", name, err)
			}
			cancel()
		}

		repeated := false
		r.opts.Checkpoint, r.opts.Progress = t.TempDir(), func(p salient.Progress) {
			repeated = repeated || p.Download == "" && c.from < p.Done && p.Done < c.to
		}
		must(0, os.CopyFS(r.opts.Checkpoint, os.DirFS(fixture)))
		must(salient.Train(t.Context(), r.job, docs, r.opts))
		if added := countFiles(r.opts.Checkpoint) - countFiles(fixture); repeated || added != c.newFiles {
			t.Errorf("%s: work was repeated: %t; new files: %d, want %d", name, repeated, added, c.newFiles)
		}
	}
}

func countFiles(dir string) (n int) {
	must(0, filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			n++
		}
		return err
	}))
	return n
}
