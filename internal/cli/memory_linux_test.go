package cli

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// The real program gets small files that once took gigabytes, under a cap that the kernel enforces.
func TestTinyWordsAreMarkedOrRefusedUnderACap(t *testing.T) {
	const capKB = "700000"
	build, _ := debug.ReadBuildInfo()
	if testing.Short() || slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("it takes some seconds, and the race detector's own memory would pass the cap")
	}
	for _, c := range []struct {
		from, unit string
		times      int
		refusal    string
	}{
		{"text", "a ", 9_500_000, "limit of 5,000,000 words"},
		{"html", "<p>a", 5_000_000, "limit of 2,000,000 tags"},
		{"markdown", "- a\n", 5_000_000, "limit of 1,000,000 lines"},
		{"text", "a ", 500_000, ""},
	} {
		var packed, said bytes.Buffer
		z := gzip.NewWriter(&packed)
		_, err := io.WriteString(z, strings.Repeat(c.unit, c.times))
		if err := errors.Join(err, z.Close()); err != nil {
			t.Fatal(err)
		}
		// Each thread's stack counts against the cap, so their number is fixed.
		script := "ulimit -d " + capKB + ` && GOMAXPROCS=2 exec salient emphasize --to jsonl --model "$0" --from "$1"`
		cmd := exec.CommandContext(t.Context(), "sh", "-c", script, "../../testdata/models/emphasis-finetune", c.from)
		cmd.Stdin, cmd.Stderr = &packed, &said
		if err := cmd.Run(); (err == nil) != (c.refusal == "") || !strings.Contains(said.String(), c.refusal) {
			t.Errorf("%d times %q: %v: %.300s", c.times, c.unit, err, said.String())
		}
	}
}
