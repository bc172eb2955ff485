package subword

import (
	"math"
	"slices"
	"unicode/utf8"
)

// sentencePiece is the tokenizer of XLM-RoBERTa: a normaliser, splitMetaspace, and a model.
type sentencePiece struct {
	normalizer charsMap
	model      *unigram
}

func (t sentencePiece) append(dst []Piece, s string) []Piece {
	return t.appendWords(dst, s, false)
}

// appendPart marks no start of a word where the part follows another without a space.
func (t sentencePiece) appendPart(dst []Piece, s string, start int) ([]Piece, int) {
	return t.appendWords(dst, s[start:], start > 0 && s[start-1] != ' '), start
}

func (t sentencePiece) appendWords(dst []Piece, s string, attached bool) []Piece {
	text := t.normalizer.normalize(make([]aligned, 0, 64), s)
	splitMetaspace(text, attached, func(word []aligned) { dst = t.model.appendWord(dst, word) })
	return dst
}

// unigram covers a word with the pieces whose probabilities have the highest product (Kudo, 2018).
type unigram struct {
	tokens       []string  // by id
	scores       []float64 // by id, the logarithm of the probability
	index        *index
	longest      int // characters of the longest token
	unknown      int32
	unknownScore float64 // of a character that is no token
}

func newUnigram(tokens []string, scores []float64, unknown int32) *unigram {
	const unknownPenalty = 10
	m := &unigram{tokens: tokens, scores: scores, index: newIndex(tokens, ""), unknown: unknown}
	for id, token := range tokens {
		m.longest = max(m.longest, utf8.RuneCountInString(token))
		m.unknownScore = min(m.unknownScore, scores[id]-unknownPenalty)
	}
	return m
}

// viterbiStep is the last piece of the best cover of a word's first characters.
type viterbiStep struct {
	score float64 // of the whole cover
	start int
	id    int32
}

// appendWord adds the word's pieces. A run of unknown characters is one piece.
func (m *unigram) appendWord(dst []Piece, word []aligned) []Piece {
	best, first := m.viterbi(word), len(dst)
	for end := len(word); end > 0; {
		step := best[end]
		if last := len(dst) - 1; last >= first && step.id == m.unknown && dst[last].ID == m.unknown {
			dst[last].Start = word[step.start].start
		} else {
			dst = append(dst, Piece{step.id, word[step.start].start, word[end-1].end})
		}
		end = step.start
	}
	slices.Reverse(dst[first:])
	return dst
}

// viterbi returns a step for each number of characters.
func (m *unigram) viterbi(word []aligned) []viterbiStep {
	best := slices.Repeat([]viterbiStep{{score: math.Inf(-1), id: m.unknown}}, len(word)+1)
	best[0].score = 0
	offer := func(start, end int, id int32, score float64) {
		if score += best[start].score; score > best[end].score {
			best[end] = viterbiStep{score, start, id}
		}
	}
	key := make([]byte, 0, 64)
	for start := range word {
		key = key[:0]
		for i, c := range word[start:min(len(word), start+m.longest)] {
			key = utf8.AppendRune(key, c.r)
			if id, ok := m.index.find(key); ok {
				offer(start, start+i+1, id, m.scores[id])
			}
		}
		offer(start, start+1, m.unknown, m.unknownScore) // any token scores higher
	}
	return best
}
