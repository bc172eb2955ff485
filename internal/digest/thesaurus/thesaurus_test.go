package thesaurus

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/salient/salient/internal/keyphrase"
)

// outcome returns the name and the type of what a spelling counts for.
func outcome(t Thesaurus, spelling string) string {
	key, found := t.Lookup(spelling, keyphrase.Key(spelling))
	switch {
	case !found:
		return "(untouched)"
	case key == "":
		return "(dropped)"
	}
	return strings.TrimSpace(t.Terms[key].Name + " " + t.Terms[key].Type)
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const plain = "label\treplace by\ttype\nwildfire\tblaze\nblaze\tFire\tProcess\nplots\nsers\tRaman\nsnag\t\tMaterial\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(plain)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, content := range map[string]string{
		"plain":      plain,
		"Windows":    "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"old Mac":    strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16":     string(wide),
		"commas":     strings.ReplaceAll(plain, "\t", ","),
		"semicolons": strings.ReplaceAll(plain, "\t", ";"),
		"untidy":     "\n" + strings.Replace(plain, "label\treplace by", "Label \t\"Replace By\"", 1) + "\t\t\n\n",
	} {
		words, err := Parse("t.txt", []byte(content))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for spelling, want := range map[string]string{
			"Wildfires": "Fire Process", "fire": "Fire Process", "plot": "(dropped)",
			"SERS": "Raman", "snags": "snag Material", "owl": "(untouched)",
		} {
			if got := outcome(words, spelling); got != want {
				t.Errorf("%s: %s gives %q, want %q", name, spelling, got, want)
			}
		}
	}
}

func TestMistakesAreNamedWithTheirLines(t *testing.T) {
	const header = "label\treplace by\ttype\n"
	for content, want := range map[string]string{
		"":                                     "t.txt:1: the first line must name",
		"fire\tblaze\n":                        "t.txt:1: the first line must name",
		header + "ash\tsoot\nsoot\tash\n":      "t.txt:2: the replacements of \"ash\" lead in a circle",
		header + "ash\tsoot\nash\tdust\n":      "t.txt:3: \"ash\" is dealt with otherwise on line 2",
		header + "ash\t\tTask\nash\t\tProcess": "t.txt:3: \"ash\" is given the types",
		header + "\tsoot\n":                    "t.txt:2: the label is empty",
		header + "ash\tsoot\tTask\tmore\n":     "t.txt:2: the line has 4 columns",
		header + "\"ash\tsoot\ndust\tsoot\n":   "t.txt:2: a double quote",
		header + "caf\xe9\tbar\n":              "t.txt:2: the text is not UTF-8",
		"label,replace by\nash\tsoot\n":        "t.txt:2: the line does not part",
	} {
		if _, err := Parse("t.txt", []byte(content)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", content, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("label\treplace by\ttype\na\tb\nb\t\nc\t\tTask\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		words, _ := Parse("t.txt", content)
		for label, key := range words.Labels {
			if key != "" && words.Terms[key].Name == "" {
				t.Errorf("%q leads to %q, which has no name", label, key)
			}
		}
	})
}
