package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A run that one release left unfinished must go on in every later one. So testdata/stored is never made again.
func TestStoredRunsStillResume(t *testing.T) {
	dir := t.TempDir()
	base, err := os.ReadFile("../../testdata/models/emphasis-finetune")
	if err := errors.Join(err, os.CopyFS(dir, os.DirFS("testdata/stored")), os.WriteFile(filepath.Join(dir, "base"), base, 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	expectRun(t, "train emphasis --data labels.txt --encoder base --epochs 400 --holdout 0 -o mine", exitOK, "Resuming from", "Trained on 12")
	expectRun(t, "cross-validate emphasis --data labels.txt --encoder base --epochs 2 --folds 3 -o folds", exitOK, "Resuming: 2 of 3 steps")

	var out strings.Builder
	labels, _ := os.ReadFile("labels.txt")
	a := &app{stdin: strings.NewReader(string(labels)), stdout: &out, stderr: &out, getenv: os.Getenv}
	if a.run(t.Context(), strings.Fields("emphasize --model base --resume -o out.jsonl")) != exitOK || !strings.Contains(out.String(), "resumed after 5 of 12") {
		t.Errorf("resuming the journal gave %q", out.String())
	}
}
