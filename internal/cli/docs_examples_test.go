package cli

import (
	"bytes"
	"flag"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
)

var updateExamples = flag.Bool("update-examples", false, "write what the manual's commands print into its pages")

// TestTheManualsExamples runs the commands in each page's console blocks. CONTRIBUTING.md describes the convention.
func TestTheManualsExamples(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need sh")
	}
	total := 0
	for _, page := range manual(t) {
		examples := page.examples(t)
		if len(examples) == 0 {
			continue
		}
		total += len(examples)
		t.Run(filepath.Base(page.path), func(t *testing.T) {
			t.Parallel()
			checkExamples(t, page, examples)
		})
	}
	if total == 0 {
		t.Error("the manual has no examples")
	}
}

// An example is a command, and the output that a page shows for it.
type example struct {
	command    string
	start, end int // of the output, in the page's source
}

func (p manualPage) examples(t *testing.T) (examples []example) {
	for _, block := range descendants[*ast.FencedCodeBlock](p.root) {
		if string(block.Language(p.source)) != "console" {
			continue
		}
		if !bytes.HasPrefix(block.Lines().Value(p.source), []byte("$ ")) || block.Parent() != p.root {
			t.Fatalf("%s: a console block must start with a command, and cannot stand in a list", p.path)
		}
		for i := range block.Lines().Len() {
			line := block.Lines().At(i)
			if command, ok := strings.CutPrefix(string(line.Value(p.source)), "$ "); ok {
				examples = append(examples, example{command: command, start: line.Stop})
			}
			examples[len(examples)-1].end = line.Stop
		}
	}
	return examples
}

// withoutProgress keeps a slow machine from adding lines of progress to an example's output.
const withoutProgress = `salient() { command salient --quiet "$@"; }; `

func checkExamples(t *testing.T, page manualPage, examples []example) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(repository, "docs/examples"))); err != nil {
		t.Fatal(err)
	}
	// No example may depend on the network, or on what this machine has downloaded.
	cache := t.TempDir()
	environment := append(os.Environ(),
		"HF_HUB_OFFLINE=1", "HF_HUB_CACHE="+cache, "SALIENT_DATA="+cache, "XDG_CACHE_HOME="+cache)

	updated := page.source
	for _, example := range examples {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", withoutProgress+example.command)
		cmd.Dir = folder
		cmd.Env = environment
		printed, err := cmd.CombinedOutput()
		shown := string(page.source[example.start:example.end])
		switch {
		case err != nil && !strings.Contains(shown, "salient: "): // a page may show an error on purpose
			t.Errorf("%s\n$ %s%s%v", page.path, example.command, printed, err)
		case outputMatches(shown, string(printed)):
		case *updateExamples:
			shift := len(updated) - len(page.source)
			updated = slices.Concat(updated[:example.start+shift], printed, updated[example.end+shift:])
		default:
			t.Errorf("%s\n$ %sthe page shows:\n%sthe command prints:\n%s", page.path, example.command, shown, printed)
		}
	}
	if !bytes.Equal(updated, page.source) {
		if err := os.WriteFile(filepath.Join(repository, page.path), updated, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// scoreTolerance allows for the arithmetic of other processors, and for a score that then rounds the other way.
const scoreTolerance = 0.02

// looseParts finds what need not match to the letter: a line of three dots, three dots in a line, and a score.
var looseParts = regexp.MustCompile(`(?m)^\.\.\.\n|\.\.\.|\b[01]\.\d+`)

// outputMatches reports whether a command printed what a page shows.
func outputMatches(shown, printed string) bool {
	shown, printed = trimLines(shown), trimLines(printed)
	var pattern strings.Builder
	var scores []string
	literals := looseParts.Split(shown, -1)
	for i, part := range looseParts.FindAllString(shown, -1) {
		pattern.WriteString(regexp.QuoteMeta(literals[i]))
		switch part {
		case "...\n":
			pattern.WriteString(`(?:.*\n)*?`)
		case "...":
			pattern.WriteString(`.*?`)
		default:
			pattern.WriteString(`([01](?:\.\d+)?)`)
			scores = append(scores, part)
		}
	}
	pattern.WriteString(regexp.QuoteMeta(literals[len(literals)-1]))

	match := regexp.MustCompile("^" + pattern.String() + "$").FindStringSubmatch(printed)
	return match != nil && slices.EqualFunc(scores, match[1:], func(a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return math.Abs(x-y) <= scoreTolerance
	})
}

// trimLines drops the white space at the ends of lines and of the text, which a reader of the page cannot see.
func trimLines(s string) string {
	return regexp.MustCompile(`(?m)[ \t\r]+$`).ReplaceAllString(strings.TrimRight(s, " \t\r\n"), "") + "\n"
}

func TestOutputMatches(t *testing.T) {
	for _, c := range []struct {
		shown, printed string
		want           bool
	}{
		{"", "", true},
		{"", "salient: warning\n", false},
		{"a **b**\n", "a **b** \r\n\n", true},
		{"a **b**\n", "**a** b\n", false},
		{"a\n", "a\nb\n", false},
		{"b\n", "a\nb\n", false},
		{"1\t0.32\tfire\n", "1\t0.3312\tfire\n", true},
		{"1\t0.32\tfire\n", "1\t0.36\tfire\n", false},
		{"1\t0.32\tfire\n", "2\t0.32\tfire\n", false},
		{"0.999\n", "1\n", true},
		{"$4.99\n", "$4.98\n", false},
		{"{a,...,d}\n", "{a,b,c,d}\n", true},
		{"{a,...,d}\n", "{a,b\nc,d}\n", false},
		{"...\nb\n...\n", "a\nb\nc\nd\n", true},
		{"...\nb\n...\n", "a\nab\nc\n", false},
	} {
		if got := outputMatches(c.shown, c.printed); got != c.want {
			t.Errorf("outputMatches(%q, %q) = %v", c.shown, c.printed, got)
		}
	}
}
