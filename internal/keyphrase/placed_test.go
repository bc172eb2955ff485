package keyphrase

import (
	"slices"
	"testing"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
)

func TestOnlyLikelyMentionsMayNest(t *testing.T) {
	outer, inner, crossing := nn.Range{Lo: 0, Hi: 3}, nn.Range{Lo: 1, Hi: 3}, nn.Range{Lo: 2, Hi: 5}
	mentions := []placed{{tokens: outer, score: 0.9}, {tokens: inner, score: 0.6}, {tokens: crossing, score: 0.8}}
	for nesting, want := range map[float64][]nn.Range{0.5: {outer, inner}, 0.7: {outer}} {
		if got := tokensOf(choose(mentions, nesting)); !slices.Equal(got, want) {
			t.Errorf("nesting from %v: got %v, want %v", nesting, got, want)
		}
	}
}

func TestCandidatesCloseTheirBracketsAndStayInTheirSentence(t *testing.T) {
	reading := &encoder.Reading{Tokens: []encoder.Token{
		{Form: "oxide"}, {Form: "("}, {Form: "ZnO"}, {Form: ")"}, {Form: "Films", Sentence: 1},
	}}
	all := nn.Range{Hi: len(reading.Tokens)}
	want := []nn.Range{{Lo: 0, Hi: 1}, {Lo: 0, Hi: 4}, {Lo: 2, Hi: 3}, {Lo: 4, Hi: 5}}
	if got := candidates(encoder.Window{Reading: reading, Seen: all}, all); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
