package office

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
)

// seen is what python-pptx or python-docx finds in a file.
type seen struct{ Text, Bold []string }

func TestOtherProgramsOpenTheResult(t *testing.T) {
	python := os.Getenv("SALIENT_TEST_PYTHON")
	if python == "" {
		t.Skip("set SALIENT_TEST_PYTHON to a Python that has python-pptx and python-docx")
	}
	peer := func(t *testing.T, command, path string) (s seen) {
		out, err := exec.CommandContext(t.Context(), python, "testdata/peer.py", command, path).CombinedOutput()
		if err != nil || json.Unmarshal(out, &s) != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return s
	}
	for _, f := range []format.Format{PPTX, DOCX} {
		t.Run(f.Name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file"+f.Extensions[0])
			before := peer(t, "make", path)
			file, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			marked := emphasize(t, f, emphasize(t, f, string(file), "", "big"), "accent2", "step")
			if err := os.WriteFile(path, []byte(marked), 0o600); err != nil {
				t.Fatal(err)
			}
			after := peer(t, "read", path)
			if !slices.Equal(after.Text, before.Text) || !slices.Equal(after.Bold, []string{"big", "big", "big"}) {
				t.Errorf("%q became %q, with %q in bold", before.Text, after.Text, after.Bold)
			}
			checkInLibreOffice(t, f, path, marked)
		})
	}
}

// checkInLibreOffice has LibreOffice save the file anew, which must keep its text and its marks.
func checkInLibreOffice(t *testing.T, f format.Format, path, marked string) {
	if _, err := exec.LookPath("soffice"); err != nil || testing.Short() {
		t.Skip("LibreOffice is not installed, or too slow for -short")
	}
	dir := t.TempDir()
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(filepath.Join(dir, "profile"))
	out, err := exec.CommandContext(t.Context(), "soffice", profile, "--headless", "--convert-to", f.Name, "--outdir",
		dir, path).
		CombinedOutput()
	saved, readErr := os.ReadFile(filepath.Join(dir, filepath.Base(path)))
	if err != nil || readErr != nil {
		t.Fatalf("%v, %v: %s", err, readErr, out)
	}
	opts := format.ReadOptions{Marks: format.Words}
	if got, want := read(t, f, string(saved), opts)[0].Text, read(t, f, marked, opts)[0].Text; got != want {
		t.Errorf("LibreOffice has %q, want %q", got, want)
	}
	part := map[string]string{"pptx": "ppt/slides/slide1.xml", "docx": mainDocument}[f.Name]
	if bold := boldIn(t, string(saved), part); strings.Count(bold, "big") < 3 {
		t.Errorf("LibreOffice has %q in bold", bold)
	}
}
