//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// slogans returns n records, of which every tenth is bad.
func slogans(n int) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		if i%10 == 0 {
			b.WriteString("{bad\n")
		} else {
			fmt.Fprintf(&b, "{\"id\":%d,\"text\":\"Etch %d wafers\",\"year\":2020}\n", i, i*i)
		}
	}
	return b.String()
}

// shell runs a command line in a folder, and returns its exit status and standard error.
func shell(t *testing.T, dir, stdin, line string) (int, string) {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), stderr.String()
}

// underWay gives a run its first records, and returns once it has reported the bad one among them.
func underWay(t *testing.T, dir, first, args string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "salient", strings.Fields(args)...)
	cmd.Dir = dir
	stdin, _ := cmd.StdinPipe()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(stdin, first)
	for lines := bufio.NewScanner(stderr); !strings.Contains(lines.Text(), "not valid JSON"); {
		if !lines.Scan() {
			t.Fatal("the run ended by itself")
		}
	}
	return cmd
}

// cutOff sends a signal to a run that is under way.
func cutOff(t *testing.T, dir, first, args string, signal os.Signal) int {
	t.Helper()
	cmd := underWay(t, dir, first, args)
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode()
}

func expectFiles(t *testing.T, dir, want string) {
	t.Helper()
	var names []string
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Fatalf("the folder holds %q, want %q", got, want)
	}
}

func expectSame(t *testing.T, dir, a, b string) {
	t.Helper()
	first, _ := os.ReadFile(filepath.Join(dir, a))
	second, _ := os.ReadFile(filepath.Join(dir, b))
	if len(first) == 0 || !bytes.Equal(first, second) {
		t.Errorf("%s has %d bytes and %s has %d, and they should be the same", a, len(first), b, len(second))
	}
}

func TestAKilledRunResumesToTheSameBytes(t *testing.T) {
	for ext, job := range map[string]string{"jsonl.gz": "emphasize", "csv": "emphasize", "json": "keyphrases", "parquet": "keyphrases", "html": "keyphrases"} {
		t.Run(ext, func(t *testing.T) {
			t.Parallel()
			dir, out := t.TempDir(), "out."+ext
			args := job + " --resume -o " + out
			cutOff(t, dir, slogans(10), args, os.Kill)
			if status, stderr := shell(
				t,
				dir,
				slogans(4),
				"salient "+args,
			); status != exitFailed ||
				!strings.Contains(stderr, "the input ends after 4 records") {
				t.Errorf("a short input gave status %d:\n%s", status, stderr)
			}
			expectFiles(t, dir, out+".resume")
			if status, stderr := shell(
				t,
				dir,
				slogans(25),
				"salient "+args,
			); status != exitFailed || !strings.Contains(stderr, "resumed after 10 of 25") ||
				!strings.Contains(stderr, "bad records: 2 of 25") {
				t.Errorf("status %d:\n%s", status, stderr)
			}
			expectFiles(t, dir, out)
			shell(t, dir, slogans(25), "salient "+job+" -o whole."+ext)
			expectSame(t, dir, out, "whole."+ext)
		})
	}
}

func TestARunThatFillsTheDiskResumesUnlessSomethingChanged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	shell(t, dir, slogans(200), "cat > in.jsonl && salient emphasize in.jsonl -o whole.jsonl")
	const run = "salient emphasize in.jsonl -o out.jsonl --resume"
	for _, step := range []struct{ line, says string }{
		{"ulimit -f 16; " + run, "the work so far is saved"},
		{run + " --top 1", "--top changed"},
		{"cp in.jsonl was; echo '\"more\"' >> in.jsonl; " + run, "the input changed"},
	} {
		if status, stderr := shell(
			t,
			dir,
			"",
			step.line,
		); status != exitFailed ||
			!strings.Contains(stderr, step.says) {
			t.Fatalf("%s: status %d:\n%s", step.line, status, stderr)
		}
	}
	expectFiles(t, dir, "in.jsonl out.jsonl.resume was whole.jsonl")
	shell(t, dir, "", "mv was in.jsonl; "+run)
	expectFiles(t, dir, "in.jsonl out.jsonl whole.jsonl")
	expectSame(t, dir, "out.jsonl", "whole.jsonl")
}

func TestTwoRunsDoNotShareAnOutput(t *testing.T) {
	for _, args := range []string{"emphasize -o out.jsonl", "emphasize --to svg -o cards/"} {
		dir := t.TempDir()
		first := underWay(t, dir, slogans(10), args)
		for _, flag := range []string{"", " --resume"} {
			status, stderr := shell(t, dir, slogans(2), "salient "+args+flag)
			if status != exitFailed || !strings.Contains(stderr, "another run is writing") {
				t.Errorf("%s: status %d:\n%s", args+flag, status, stderr)
			}
		}
		_ = first.Process.Kill()
		_ = first.Wait()
	}
}

func TestAKilledRunLeavesNothingOpenAndARerunTidiesUp(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	shell(t, dir, "", "echo old > out.jsonl; chmod 600 out.jsonl")
	cutOff(t, dir, slogans(10), "emphasize --resume -o out.jsonl", os.Kill)
	if _, open := shell(t, dir, "", `find . -type f \( -size +0 -o -name '*.tmp' \) ! -perm 600 >&2`); open != "" {
		t.Errorf("these are more open than the output:\n%s", open)
	}
	if temps, _ := filepath.Glob(filepath.Join(dir, ".*.tmp")); len(temps) != 1 {
		t.Fatalf("the temporary files are %q", temps)
	}
	shell(t, dir, slogans(12), "salient emphasize --resume -o out.jsonl")
	expectFiles(t, dir, "out.jsonl")
}

func TestCtrlCLeavesNoFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if status := cutOff(t, dir, slogans(10), "emphasize -o out.jsonl", os.Interrupt); status != exitInterrupted {
		t.Errorf("status %d", status)
	}
	expectFiles(t, dir, "")
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	t.Parallel()
	const line = `yes Go 2>/dev/null | { salient emphasize -q; echo status $? >&2; } | head -1`
	if _, stderr := shell(t, t.TempDir(), "", line); stderr != "status 0\n" {
		t.Errorf("got %q", stderr)
	}
}

func TestEachLineIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), "salient", "emphasize", "--to", "jsonl")
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewScanner(stdout)
	for _, line := range []string{"Dream big", "Start small"} {
		if fmt.Fprintln(stdin, line); !answers.Scan() || !strings.Contains(answers.Text(), line) {
			t.Errorf("%s was answered with %q", line, answers.Text())
		}
	}
	stdin.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
