package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// firstMatch returns the first group of the pattern's first match in a file of the repository.
func firstMatch(t *testing.T, path, pattern string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../..", path))
	if err != nil {
		t.Fatal(err)
	}
	match := regexp.MustCompile("(?m)" + pattern).FindSubmatch(content)
	if len(match) < 2 {
		t.Fatalf("%s has nothing like %s", path, pattern)
	}
	return string(match[1])
}

func TestTheChangelogAndThePythonPackageHaveTheProgramsVersion(t *testing.T) {
	if !regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString(release) {
		t.Errorf("the version %q is not of a form that Go and Python share", release)
	}
	if newest := firstMatch(t, "CHANGELOG.md", `^## (\d\S*)`); newest != release {
		t.Errorf("the newest release in CHANGELOG.md is %s, and the program is %s", newest, release)
	}

	var project struct {
		Tool struct {
			Hatch struct {
				Version struct{ Path, Pattern string }
			}
		}
	}
	if err := toml.Unmarshal([]byte(firstMatch(t, "python/pyproject.toml", `(?s)(.*)`)), &project); err != nil {
		t.Fatal(err)
	}
	source := project.Tool.Hatch.Version
	if got := firstMatch(t, filepath.Join("python", source.Path), source.Pattern); got != release {
		t.Errorf("a wheel would be of version %s, and the program is %s", got, release)
	}
}

func TestTheVersionNamesTheCommitIfItIsKnown(t *testing.T) {
	commit := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef"}
	for want, settings := range map[string][]debug.BuildSetting{
		"":                            {{Key: "GOOS", Value: "linux"}},
		" (commit 0123456)":           {commit, {Key: "vcs.modified", Value: "false"}},
		" (commit 0123456, modified)": {commit, {Key: "vcs.modified", Value: "true"}},
	} {
		if got := commitNote(settings); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
