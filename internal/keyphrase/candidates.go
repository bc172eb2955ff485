package keyphrase

import (
	"strings"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// maxTokens is the longest phrase that is looked for. Longer ones are rare, and almost never found exactly.
const maxTokens = 12

// candidates lists the spans that could be phrases, of those that start in a range of the window's tokens. They lie in
// one sentence of the text, start with a word, end with a word or a bracket, and close every bracket and quotation mark
// that they open.
func candidates(w encoder.Window, starts nn.Range) (spans []nn.Range) {
	words := make([]bool, w.Seen.Len())
	for i := range words {
		words[i] = text.IsWord(w.Tokens[w.Seen.Lo+i].Form)
	}
	isWord := func(token int) bool { return words[token-w.Seen.Lo] }

	open := make([]byte, 0, maxTokens)
	for first := max(starts.Lo, w.TitleTokens); first < starts.Hi; first++ {
		if !isWord(first) {
			continue
		}
		open = open[:0]
		for last := first; last < min(first+maxTokens, w.Seen.Hi); last++ {
			nested, ok := nest(open, w.Tokens[last].Form)
			if !ok || w.Tokens[last].Sentence != w.Tokens[first].Sentence {
				break
			}
			closesBracket := len(nested) < len(open)
			open = nested
			if len(open) == 0 && (isWord(last) || closesBracket) {
				spans = append(spans, nn.Range{Lo: first, Hi: last + 1})
			}
		}
	}
	return spans
}

// nest updates the stack of closing marks that are owed, and reports false if the token closes what is not open.
func nest(open []byte, token string) ([]byte, bool) {
	const openers, closers = `([{"`, `)]}"`
	switch {
	case len(token) != 1:
	case len(open) > 0 && token[0] == open[len(open)-1]:
		return open[:len(open)-1], true
	case strings.Contains(openers, token):
		return append(open, closers[strings.Index(openers, token)]), true
	case strings.Contains(closers, token):
		return nil, false
	}
	return open, true
}
