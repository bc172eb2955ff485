package emphasis

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

func stressedBy(s Selection, doc text.Document) (words []string, indexes []int) {
	Select(&doc, s)
	for i, w := range doc.Words {
		if w.Emphasized {
			words, indexes = append(words, w.Text), append(indexes, i)
		}
	}
	return words, indexes
}

func TestSelect(t *testing.T) {
	poster := withScores(
		"Don’t wait. Visit New York, start new. York waits",
		0.5,
		0.9,
		0.3,
		0.6,
		0.7,
		0.2,
		0.1,
		0.1,
		0.4,
	)
	punctuated := text.Document{Text: "Go!", Words: []text.Word{
		{Span: text.Span{Start: 0, End: 2}, Text: "Go"}, {Span: text.Span{Start: 2, End: 3}, Text: "!", Score: 1},
	}}
	for _, c := range []struct {
		name string
		doc  text.Document
		s    Selection
		want string
	}{
		{"ties go to the first", withScores("to be or not to be"), Selection{Top: 2}, "to be"},
		{"more than there are", withScores("Go!"), Selection{Top: 5}, "Go"},
		{"no words", withScores("?!"), Selection{Top: 1, Running: true}, ""},
		{"not punctuation", punctuated, Selection{Top: 1}, "Go"},
		{"threshold", poster, Selection{Threshold: 0.6}, "wait New York"},
		{"top of each sentence", poster, Selection{Top: 1, Running: true}, "wait York waits"},
		{"never leaves its place", poster, Selection{Top: 2, Never: []string{"WAIT!"}}, "New York"},
		{"always adds", poster, Selection{Top: 1, Always: []string{"don't", "new york", "art", ""}}, "Don’t wait New York"},
		{"never wins", poster, Selection{Top: 1, Always: []string{"new york"}, Never: []string{"york"}}, "wait New"},
	} {
		if got, _ := stressedBy(c.s, c.doc); strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func drawText(t *rapid.T) text.Document {
	scores := rapid.SliceOfN(rapid.Float64Range(0, 1), 1, 200).Draw(t, "scores")
	return withScores(strings.Repeat("go ", len(scores)), scores...)
}

func TestARateIsMetAndEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc, rate := drawText(t), rapid.Float64Range(0.05, 1).Draw(t, "rate")
		_, picked := stressedBy(Selection{Rate: rate}, doc)
		if want := max(1, rate*float64(len(doc.Words))); math.Abs(float64(len(picked))-want) > 0.5 {
			t.Fatalf("picked %d, want %v", len(picked), want)
		}
		for i, at := range picked {
			if due := float64(at*len(picked)) / float64(len(doc.Words)); math.Abs(due-float64(i)) > picksPerStretch {
				t.Fatalf("pick %d is word %d of %d", i, at, len(doc.Words))
			}
		}
	})
}

func TestTopCountsWithinStretchesWhereThereIsNoPunctuation(t *testing.T) {
	if got, _ := stressedBy(Selection{Top: 1, Running: true}, withScores(strings.Repeat("go ", 150))); len(got) != 10 {
		t.Errorf("%d words are stressed, want 10", len(got))
	}
}
