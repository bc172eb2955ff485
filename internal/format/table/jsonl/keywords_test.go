package jsonl

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/text"
)

func TestKeywordsAreWrittenWithTheirPlaces(t *testing.T) {
	const want = `"keywords":[` +
		`{"text":"atomic layer deposition","score":0.9,"spans":[{"start":2,"end":27},{"start":29,"end":32}]},` +
		`{"text":"zinc oxide","score":0.75,"spans":[{"start":37,"end":47}]},{"text":"R&D","score":0.5,"spans":[]}],"meta"`
	for _, marks := range []format.Marks{format.Keywords, format.Spans} {
		if got := string(Marshal(formattest.Keywords(), marks, text.CodePoints)); !strings.Contains(got, want) {
			t.Errorf("%s: %s", marks, got)
		}
	}
}

func TestOnlyAResultsKeywordsAreReplaced(t *testing.T) {
	for line, meta := range map[string]string{
		`{"text":"a","keywords":["x","y"]}`:                                   `{"keywords":["x","y"]}`,
		`{"text":"a","keywords":[]}`:                                          `{"keywords":[]}`,
		`{"text":"a","keywords":[{"text":"x"}]}`:                              `{"keywords":[{"text":"x"}]}`,
		`{"text":"a","keywords":[],"meta":{"keywords":["x"]}}`:                `{"keywords":["x"]}`,
		`{"text":"a","keywords":[{"text":"a","spans":[]}],"meta":{"year":1}}`: `{"year":1}`,
		`{"text":"a","phrases":[],"relations":[],"summary":[],"keywords":[]}`: ``,
	} {
		for _, marks := range format.Text.Each() {
			if rec := Unmarshal([]byte(line), format.ReadOptions{Marks: marks}); string(rec.Meta) != meta ||
				rec.Keywords != nil {
				t.Errorf("%s for %s has the meta %s and the keywords %v", line, marks, rec.Meta, rec.Keywords)
			}
		}
	}
}
