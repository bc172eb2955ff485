package marked

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/text"
)

func TestLinesGiveTheirMarksToTheTextsInTurn(t *testing.T) {
	texts := []string{"Don't stop\n\nnow", "", "2*3 is six"}
	for file, want := range map[string]string{
		"**Don't** stop\n\nnow\n\n2\\*3 is **six**\n":     "**Don't** stop\n\nnow||2\\*3 is **six**",
		"\ufeffDon’t **stop now**\r\n2*3\r\n is  s**i**x": "Don't **stop**\n\n**now**||2\\*3 is **six**",
		"Don't stop now\n2*3 is ten\n":                    `f:2: the marks have "ten" where the input has "six"`,
		"Don't stop now\n":                                `f:1: the marks have no more words where the input has "2*3"`,
		"Don't stop now 2*3 is six\n\nagain":              `f:3: the marks have "again" where the input has no more words`,
		"Don't stop now\n2*3 **is six":                    "f:2: a ** is not closed",
		"Don't stop now\n\xe9":                            "f:2: the text is not UTF-8",
	} {
		got, err := markWith(t, file, texts)
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), ";")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
	}
}

func markWith(t *testing.T, file string, texts []string) (string, error) {
	lines, err := ReadLines("f", []byte(file))
	if err != nil {
		return "", err
	}
	m := Marker{Marks: format.Words, Lines: lines}
	var results []string
	for _, s := range texts {
		batch := []format.Record{{Document: text.Document{Text: s}}}
		if err := m.Mark(t.Context(), batch); err != nil {
			return "", err
		}
		results = append(results, plain.Mark(batch[0].Document))
	}
	return strings.Join(results, "|"), m.End()
}
