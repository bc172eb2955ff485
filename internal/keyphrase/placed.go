package keyphrase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// placed is a mention of a phrase as a range of tokens.
type placed struct {
	tokens nn.Range
	score  float64
	types  []float32 // the probability of each
	index  int       // of the phrase in its document
}

func byPosition(a, b placed) int {
	return cmp.Or(cmp.Compare(a.tokens.Lo, b.tokens.Lo), cmp.Compare(a.tokens.Hi, b.tokens.Hi))
}

// choose keeps the best of mentions that overlap. One may still lie inside another if both score at least nesting.
// It takes them by position and returns them so.
func choose(mentions []placed, nesting float64) (chosen []placed) {
	bestFirst := make([]int, len(mentions))
	for i := range bestFirst {
		bestFirst[i] = i
	}
	slices.SortStableFunc(bestFirst, func(i, j int) int { return cmp.Compare(mentions[j].score, mentions[i].score) })

	kept := make([]bool, len(mentions))
	clashes := func(m placed) bool {
		near := indexesIn(mentions, nn.Range{Lo: m.tokens.Lo - maxTokens, Hi: m.tokens.Hi})
		for j := near.Lo; j < near.Hi; j++ {
			common := m.tokens.Within(mentions[j].tokens)
			nested := common == m.tokens || common == mentions[j].tokens
			if kept[j] && common.Len() > 0 && (!nested || m.score < nesting) {
				return true
			}
		}
		return false
	}
	for _, i := range bestFirst {
		kept[i] = !clashes(mentions[i])
	}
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

// place returns the phrases that touch a token, by position. A phrase without a score is certain.
func place(r *encoder.Reading, phrases []text.Phrase) (mentions []placed) {
	for i, p := range phrases {
		if tokens := snap(r, p.Span); tokens.Len() > 0 {
			mentions = append(mentions, placed{tokens: tokens, score: cmp.Or(p.Score, 1), index: i})
		}
	}
	slices.SortStableFunc(mentions, byPosition)
	return mentions
}

// indexesIn returns the indexes of the mentions that start in a range of tokens.
func indexesIn(mentions []placed, tokens nn.Range) nn.Range {
	before := func(m placed, lo int) int { return cmp.Compare(m.tokens.Lo, lo) }
	lo, _ := slices.BinarySearchFunc(mentions, tokens.Lo, before)
	hi, _ := slices.BinarySearchFunc(mentions, tokens.Hi, before)
	return nn.Range{Lo: lo, Hi: hi}
}

// startingIn returns the mentions that start in a range of tokens.
func startingIn(mentions []placed, tokens nn.Range) []placed {
	indexes := indexesIn(mentions, tokens)
	return mentions[indexes.Lo:indexes.Hi]
}

// at returns the mentions of exactly these tokens.
func at(mentions []placed, tokens nn.Range) []placed {
	lo, _ := slices.BinarySearchFunc(mentions, placed{tokens: tokens}, byPosition)
	hi := lo
	for hi < len(mentions) && mentions[hi].tokens == tokens {
		hi++
	}
	return mentions[lo:hi]
}

func tokensOf(mentions []placed) []nn.Range {
	spans := make([]nn.Range, len(mentions))
	for i, m := range mentions {
		spans[i] = m.tokens
	}
	return spans
}

// rowsOf returns the rows in the states of spans of window i's tokens.
func rowsOf(s *model.States, i int, spans []nn.Range) []nn.Range {
	rows := make([]nn.Range, len(spans))
	for j, span := range spans {
		rows[j] = s.TokenRows(i, span)
	}
	return rows
}
