package jsonl

import (
	"testing"

	"github.com/salient/salient/internal/format"
)

func TestSpansWithoutTextAreReadInTheUnitThatMeetsTheWords(t *testing.T) {
	for spans, want := range map[string]string{
		`[[2,6,"M"]]`:   "gold",  // code points
		`[[3,7,"M"]]`:   "gold",  // UTF-16
		`[[13,18,"M"]]`: "metal", // past the end in code points
		`[[2,4,"M"]]`:   "go",    // a part of a word
	} {
		rec := Unmarshal([]byte(`{"text":"🎉 gold is a metal","label":`+spans+`}`),
			format.ReadOptions{Marks: format.Spans, Labels: true})
		if rec.Err != nil || rec.Phrases[0].Text != want {
			t.Errorf("%s: got %v, %v", spans, rec.Phrases, rec.Err)
		}
	}
}
