package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/model"
)

// A run that one release left unfinished must go on in every later one. So testdata/stored is never made again.
func TestStoredRunsStillResume(t *testing.T) {
	dir := t.TempDir()
	base, err := os.ReadFile("../../testdata/models/emphasis-finetune")
	if err := errors.Join(
		err,
		os.CopyFS(dir, os.DirFS("testdata/stored")),
		os.WriteFile(filepath.Join(dir, "base"), base, 0o600),
	); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	expectRun(
		t,
		"train emphasis --data labels.txt --encoder base --epochs 400 --holdout 0 -o mine",
		exitOK,
		"Resuming from",
		"Trained on 12",
	)
	expectRun(
		t,
		"cross-validate emphasis --data labels.txt --encoder base --epochs 2 --folds 3 -o folds",
		exitOK,
		"Resuming: 2 of 3 steps",
	)

	var out strings.Builder
	labels, _ := os.ReadFile("labels.txt")
	a := &app{stdin: strings.NewReader(string(labels)), stdout: &out, stderr: &out, getenv: os.Getenv}
	if a.run(t.Context(), strings.Fields("emphasize --model base --resume -o out.jsonl")) != exitOK ||
		!strings.Contains(out.String(), "resumed after 5 of 12") {
		t.Errorf("resuming the journal gave %q", out.String())
	}
}

// resumeLines finishes the stored run of the built-in model, and returns what it says.
func resumeLines(t *testing.T, flags string, status int) string {
	t.Helper()
	var said strings.Builder
	lines, _ := os.ReadFile("lines.txt")
	a := &app{stdin: strings.NewReader(string(lines)), stdout: &said, stderr: &said, getenv: os.Getenv}
	if got := a.run(t.Context(), strings.Fields("emphasize --resume -o small.jsonl "+flags)); got != status {
		t.Fatalf("%s: status %d: %s", flags, got, said.String())
	}
	return said.String()
}

func TestAStoredRunOfABuiltInModelOutlivesItsWeights(t *testing.T) {
	const released = "sha256:aedb835c097430fe5ce4b6d304730c544da74dcb3f3eeb8806ca52b09e774e8b"
	current, err := salient.Inspect(salient.Small)
	if err != nil {
		t.Fatal(err)
	}
	stored, _ := filepath.Abs("testdata/stored")
	for _, checksum := range []string{released, "sha256:of-a-later-release"} {
		t.Chdir(t.TempDir())
		if err := os.CopyFS(".", os.DirFS(stored)); err != nil {
			t.Fatal(err)
		}
		if checksum != released {
			const path = "small.jsonl.resume/state.json"
			state, _ := os.ReadFile(path)
			later := strings.NewReplacer(
				released,
				checksum,
				`"version":1`,
				`"version":1,"built_in":"small"`,
			).Replace(
				string(state),
			)
			if err := os.WriteFile(path, []byte(later), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if said := resumeLines(t, "--style speech", exitFailed); !strings.Contains(said, "--style changed") {
			t.Errorf("an option that the stored run lacked gave %q", said)
		}
		said := resumeLines(t, "", exitOK)
		if !strings.Contains(said, "resumed after 3 of 6") ||
			strings.Contains(said, "the model changed") != (checksum != current.Checksum) {
			t.Errorf("%s: %q", checksum, said)
		}
		if results, _ := os.ReadFile("small.jsonl"); strings.Count(string(results), `"words":[{`) != 6 {
			t.Errorf("%s: the results are %s", checksum, results)
		}
	}
}

func TestAStoredStudyOfABuiltInModelOutlivesItsWeights(t *testing.T) {
	current, err := salient.Inspect(salient.Small)
	if err != nil {
		t.Fatal(err)
	}
	stored, _ := filepath.Abs("testdata/stored")
	for _, later := range []bool{false, true} {
		t.Chdir(t.TempDir())
		if err := os.CopyFS(".", os.DirFS(stored)); err != nil {
			t.Fatal(err)
		}
		if later { // the first release noted no model
			if err := os.WriteFile(
				"small-folds/steps/model",
				[]byte(`"sha256:of-a-later-release"`),
				0o600,
			); err != nil {
				t.Fatal(err)
			}
		}
		var said strings.Builder
		a := &app{stdout: &said, stderr: &said, getenv: os.Getenv}
		status := a.run(
			t.Context(),
			strings.Fields("cross-validate emphasis --data labels.txt --epochs 1 --folds 2 -o small-folds"),
		)
		if status != exitOK || !strings.Contains(said.String(), "Resuming: 1 of 2 steps") {
			t.Fatalf("status %d: %s", status, said.String())
		}
		changed := later || current.Checksum != model.Version1Checksums[salient.Small]
		report, _ := os.ReadFile("small-folds/report.json")
		if strings.Contains(said.String(), "the model changed") != changed ||
			strings.Contains(string(report), "small changed") != changed {
			t.Errorf("the model changed: %t, but the run said %q", changed, said.String())
		}
		if predictions, _ := os.ReadFile(
			"small-folds/predictions.jsonl",
		); strings.Count(
			string(predictions),
			`"words":[{`,
		) != 12 {
			t.Errorf("the predictions are %s", predictions)
		}
	}
}
