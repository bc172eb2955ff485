package keyphrase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// maxTokens is the longest phrase that is looked for. Longer ones are rare, and almost never found exactly.
const maxTokens = 12

// placed is a mention of a phrase as a range of tokens.
type placed struct {
	tokens nn.Range
	score  float64
	types  []float32 // the probability of each
	index  int       // of a given phrase in its document
}

func byPosition(a, b placed) int {
	return cmp.Or(cmp.Compare(a.tokens.Lo, b.tokens.Lo), cmp.Compare(a.tokens.Hi, b.tokens.Hi))
}

// candidates lists the spans that start in the window's core and could be phrases. They lie in one sentence, start
// with a word, end with a word or a bracket, and close every bracket and quotation mark that they open.
func candidates(w encoder.Window) []nn.Range {
	var spans []nn.Range
	words := make([]bool, w.Seen.Len())
	for i := range words {
		words[i] = text.IsWord(w.Tokens[w.Seen.Lo+i].Form)
	}
	for lo := w.Core.Lo; lo < w.Core.Hi; lo++ {
		var buffer [maxTokens]byte
		open := buffer[:0]
		for i := lo; words[lo-w.Seen.Lo] && i < min(lo+maxTokens, w.Seen.Hi) && w.Tokens[i].Sentence == w.Tokens[lo].Sentence; i++ {
			depth := len(open)
			var ok bool
			if open, ok = nest(open, w.Tokens[i].Form); !ok {
				break
			}
			if len(open) == 0 && (words[i-w.Seen.Lo] || depth > 0) {
				spans = append(spans, nn.Range{Lo: lo, Hi: i + 1})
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

// choose keeps the best of mentions that overlap. One may still lie inside another if the model is sure of both.
// It takes them by position and returns them so.
func choose(mentions []placed) []placed {
	const sure = 0.6
	order := make([]int, len(mentions))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(mentions[j].score, mentions[i].score) })
	kept := make([]bool, len(mentions))
	for _, i := range order {
		m := mentions[i]
		j, _ := slices.BinarySearchFunc(mentions, m.tokens.Lo-maxTokens, func(m placed, lo int) int { return cmp.Compare(m.tokens.Lo, lo) })
		for kept[i] = true; kept[i] && j < len(mentions) && mentions[j].tokens.Lo < m.tokens.Hi; j++ {
			if common := m.tokens.Within(mentions[j].tokens); j != i && kept[j] && common.Len() > 0 {
				kept[i] = m.score >= sure && (common == m.tokens || common == mentions[j].tokens)
			}
		}
	}
	var chosen []placed
	for i, m := range mentions {
		if kept[i] {
			chosen = append(chosen, m)
		}
	}
	return chosen
}

// snap returns the tokens of a span that someone else chose: those that it touches, without stray punctuation at
// the edges. The range is empty if it touches none.
func snap(r *encoder.Reading, span text.Span) nn.Range {
	tokens := r.TokensIn(span)
	stray := func(i int) bool {
		return tokens.Len() > 1 && !text.IsWord(r.Tokens[i].Form) && !strings.ContainsAny(r.Tokens[i].Form, "()[]{}")
	}
	for stray(tokens.Lo) {
		tokens.Lo++
	}
	for stray(tokens.Hi - 1) {
		tokens.Hi--
	}
	return tokens
}

// place returns the document's phrases that touch a token, by position.
func place(r *encoder.Reading, phrases []text.Phrase) []placed {
	var mentions []placed
	for i, p := range phrases {
		if tokens := snap(r, p.Span); tokens.Len() > 0 {
			mentions = append(mentions, placed{tokens: tokens, index: i})
		}
	}
	slices.SortStableFunc(mentions, byPosition)
	return mentions
}

// startingIn returns the mentions that start in a range of tokens.
func startingIn(mentions []placed, tokens nn.Range) []placed {
	before := func(m placed, lo int) int { return cmp.Compare(m.tokens.Lo, lo) }
	lo, _ := slices.BinarySearchFunc(mentions, tokens.Lo, before)
	hi, _ := slices.BinarySearchFunc(mentions, tokens.Hi, before)
	return mentions[lo:hi]
}
