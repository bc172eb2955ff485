package output

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAnyIDNamesAFileInTheFolder(t *testing.T) {
	for _, id := range []string{"", "..", "../../up", `a\b`, "10.1000/xyz", "tab\there", strings.Repeat("語", 101)} {
		name := safeName(id)
		if !filepath.IsLocal(name) || strings.ContainsAny(name, "/\\\t") || len(name) > 200 || !utf8.ValidString(name) {
			t.Errorf("%q becomes %q", id, name)
		}
	}
}

func TestNamesThatDifferOnlyInCaseAreNumbered(t *testing.T) {
	taken := names{}
	var got []string
	for _, stem := range []string{"a", "A", "a-2"} {
		got = append(got, taken.unique(stem, ".svg"))
	}
	if want := []string{"a", "A-2", "a-2-2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
