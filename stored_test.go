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
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 0.02), cmpopts.EquateEmpty()); diff != "" { // processors round differently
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
