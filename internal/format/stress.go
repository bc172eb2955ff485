package format

import "github.com/salient/salient/text"

// Stress turns marks into labels: it returns the words of s, of which those that touch a marked span are
// emphasized and score 1. The spans are in order of their starts.
func Stress(s string, marked []text.Span) []text.Word {
	var words []text.Word
	for _, span := range text.Words(s) {
		for len(marked) > 0 && marked[0].End <= span.Start {
			marked = marked[1:]
		}
		w := text.Word{Span: span, Text: span.In(s)}
		if len(marked) > 0 && marked[0].Overlaps(span) {
			w.Score, w.Emphasized = 1, true
		}
		words = append(words, w)
	}
	return words
}
