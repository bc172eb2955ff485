package emphasis

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// Align returns, for each word of target, the best score among the words of scored that overlap it, or 0 if none does.
// So "don't" gives its score to both "do" and "n't", and takes the better of theirs. The two documents must have the
// same words, or the same text apart from white space.
func Align(target, scored text.Document) ([]float64, error) {
	sameWord := func(a, b text.Word) bool { return text.Tidy(a.Text) == text.Tidy(b.Text) }
	if slices.EqualFunc(target.Words, scored.Words, sameWord) {
		return scoresOf(scored.Words), nil
	}
	if a, b := withoutSpace(target.Text), withoutSpace(scored.Text); a != b {
		return nil, differenceError(target.Text, scored.Text, a, b)
	}
	if len(scored.Words) == 0 && len(text.Words(target.Text)) > 0 {
		return nil, errors.New("the prediction has no words with scores")
	}
	from, to := spansWithoutSpace(scored), spansWithoutSpace(target)
	scores := make([]float64, len(to))
	first := 0
	for i, span := range to {
		for first < len(from) && from[first].End <= span.Start {
			first++
		}
		for j := first; j < len(from) && from[j].Overlaps(span); j++ {
			if j == first || scored.Words[j].Score > scores[i] {
				scores[i] = scored.Words[j].Score
			}
		}
	}
	return scores, nil
}

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

// spansWithoutSpace returns the places of a document's words in withoutSpace(doc.Text).
func spansWithoutSpace(doc text.Document) []text.Span {
	spans := make([]text.Span, len(doc.Words))
	at, kept := 0, 0
	advance := func(to int) int {
		if to > at {
			kept += len(withoutSpace(doc.Text[at:to]))
			at = to
		}
		return kept
	}
	for i, w := range doc.Words {
		spans[i] = text.Span{Start: advance(w.Start), End: advance(w.End)}
	}
	return spans
}

// differenceError quotes two texts from the point at which a and b, their forms without white space, part.
func differenceError(gold, predicted, a, b string) error {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := func(s string) string {
		kept := 0
		for i, r := range s {
			if !unicode.IsSpace(r) {
				kept += utf8.RuneLen(r)
			}
			if kept > same {
				return s[strings.LastIndexByte(s[:i], ' ')+1:]
			}
		}
		return ""
	}
	return fmt.Errorf("the prediction reads %.40q where the gold text reads %.40q; "+
		"predict on the gold file's own texts", from(predicted), from(gold))
}
