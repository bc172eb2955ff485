package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestTheManualHasEveryFlag(t *testing.T) {
	a := &app{}
	pages := map[*cobra.Command]string{a.digestCommand(): "guides/digest.md"}
	for _, cmd := range a.jobCommands() {
		pages[cmd] = "reference/cli.md"
	}
	for cmd, name := range pages {
		page, err := os.ReadFile("../../docs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !regexp.MustCompile("`--" + f.Name + "[ `]").Match(page) {
				t.Errorf("%s --%s is not described", cmd.Name(), f.Name)
			}
		})
	}
}

func TestTheREADMEShowsWhatItsCommandsPrint(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	examples := regexp.MustCompile("(?m)^\\$ salient (.*)\n((?:[^$`\n].*\n|\n)*)").FindAllStringSubmatch(string(readme), -1)
	if err != nil || len(examples) == 0 {
		t.Fatal("no examples", err)
	}
	// A score's last digits depend on the processor.
	shape := func(s string) string {
		return strings.TrimSpace(regexp.MustCompile(`\b[01]\.\d+`).ReplaceAllString(s, "SCORE"))
	}
	for _, example := range examples {
		var out strings.Builder
		a := &app{stdin: strings.NewReader(""), stdout: &out, stderr: &out, getenv: func(string) string { return "" }}
		if status := a.run(t.Context(), shellWords(example[1])); status != exitOK || shape(out.String()) != shape(example[2]) {
			t.Errorf("salient %s: exit %d, with\n%s", example[1], status, out.String())
		}
	}
}

// Most commands in the manual need files that only its reader has. Their subcommands and flags can still be checked.
func TestTheManualsCommandsParse(t *testing.T) {
	for path, page := range manual(t) {
		for _, line := range regexp.MustCompile(`(?m)^salient ([^\[|#>\n]*)(?:#.*)?$`).FindAllStringSubmatch(page, -1) {
			cmd, args, err := (&app{}).rootCommand().Find(shellWords(line[1]))
			if err == nil {
				err = cmd.ParseFlags(args)
			}
			if err != nil && !strings.Contains(err.Error(), "there is no such file") || !cmd.HasParent() {
				t.Errorf("%s: salient %s: %v", path, line[1], err)
			}
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			heading := regexp.MustCompile("(?mi)^#+ " + strings.ReplaceAll(link[2], "-", `\W+`) + "$")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(pages[target]) {
				t.Errorf("%s links to %s#%s", path, link[1], link[2])
			}
		}
	}
}

// manual returns the pages by path.
func manual(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*/*.md")
	pages := map[string]string{}
	for _, path := range append(append(top, "../../docs/README.md"), docs...) {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(page)
	}
	return pages
}

func shellWords(line string) (words []string) {
	for _, word := range regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`).FindAllString(line, -1) {
		words = append(words, strings.Trim(word, `"'`))
	}
	return words
}
