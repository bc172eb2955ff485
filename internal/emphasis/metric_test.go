package emphasis

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/text"
)

// withScores returns s with its words scored in turn. Those past the last score get 0.
func withScores(s string, scores ...float64) text.Document {
	doc := text.Document{ID: "x", Text: s}
	for i, span := range text.Words(s) {
		doc.Words = append(doc.Words, text.Word{Span: span, Text: span.In(s)})
		if i < len(scores) {
			doc.Words[i].Score = scores[i]
		}
	}
	return doc
}

func TestMatch(t *testing.T) {
	gold := []text.Document{withScores("a b c d", 0.9, 0.5, 0.5, 0.1), withScores("a b", 1, 0), withScores("a", 1)}
	predicted := []text.Document{
		withScores("a b c d", 0.8, 0.1, 0.7, 0.2), // c ties for second in the gold, so it counts
		withScores("a b", 0.5, 0.5),               // the later token wins, wrongly
		withScores("a", 0),
	}
	e, err := Evaluate(gold, predicted)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []struct {
		score float64
		texts int
	}{{0.5, 2}, {1, 1}, {2.0 / 3, 1}, {0, 0}} {
		if score, texts := e.Match(i + 1); score != want.score || texts != want.texts {
			t.Errorf("Match_%d = %v on %d texts, want %v", i+1, score, texts, want)
		}
	}
	if mean := e.Mean(); mean < 0.7222 || mean > 0.7223 {
		t.Errorf("the mean is %v, want 13/18", mean)
	}
	if _, err := Evaluate(gold, predicted[:2]); err == nil {
		t.Error("a missing prediction was taken")
	}
}

func TestAlign(t *testing.T) {
	tokens := withScores("Do n't stop", 0.1, 0.6, 0.3)
	tokens.Text += " !"
	tokens.Words = append(tokens.Words, text.Word{Span: text.Span{Start: 12, End: 13}, Text: "!", Score: 0.2})
	words := withScores("Don't stop!", 0.4, 0.9)
	if got, err := Align(tokens, words); err != nil || !slices.Equal(got, []float64{0.4, 0.4, 0.9, 0}) {
		t.Errorf("words to tokens: %v, %v", got, err)
	}
	if got, err := Align(words, tokens); err != nil || !slices.Equal(got, []float64{0.6, 0.3}) {
		t.Errorf("tokens to words: %v, %v", got, err)
	}
	if _, err := Align(
		words,
		withScores("Don't step!"),
	); err == nil ||
		!strings.Contains(err.Error(), `"step!" where the gold text reads "stop!"`) {
		t.Errorf("another text: %v", err)
	}
	if _, err := Align(words, text.Document{Text: words.Text}); err == nil {
		t.Error("a prediction without scores was taken")
	}
}
