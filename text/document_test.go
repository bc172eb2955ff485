package text_test

import (
	"testing"

	"github.com/salient/salient/text"
)

func TestSpansOverlapOnlyIfTheyShareAByte(t *testing.T) {
	p := text.Span{Start: 2, End: 6}
	for q, want := range map[text.Span]bool{{0, 3}: true, {3, 4}: true, {0, 2}: false, {6, 9}: false, {3, 3}: false} {
		if p.Overlaps(q) != want || q.Overlaps(p) != want {
			t.Errorf("%v and %v: want %t", p, q, want)
		}
	}
}
