package keyword

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// maxWords is the length of the longest candidate.
const maxWords = 5

// index holds a document's candidates. Plurals, hyphens, case, and an abbreviation with its long form make one term.
type index struct {
	*encoder.Reading
	language *language
	words    []word
	mentions []mention // by position
	terms    []term
}

type mention struct {
	tokens nn.Range
	term   int32
	// abbreviated says that it is the short form of its term.
	abbreviated bool
	// partOfName says that it cuts a name, so that it counts towards its term but cannot make it a keyword.
	partOfName bool
}

type term struct {
	count int32
	first int32 // the token where it is first mentioned
	// longer is the count of the commonest term that is this one and a word more.
	longer int32
	// defined says that the text gives it an abbreviation.
	defined bool
}

// newIndex finds the candidates in the reading of s: the runs of words within a sentence that cross no punctuation,
// and neither start nor end with a stop word.
func newIndex(r *encoder.Reading, s string, l *language) *index {
	x := &index{Reading: r, language: l, words: l.wordsOf(r, s)}
	longForms := l.abbreviations(s)
	termOf := map[string]int32{}
	var key []byte
	for first := range x.words {
		key = key[:0]
		for last := first; x.canExtend(first, last); last++ {
			key = append(key, x.words[last].key...)
			m := mention{tokens: nn.Range{Lo: first, Hi: last + 1}}
			if !x.isCandidate(m.tokens) {
				continue
			}
			termKey := key
			if long, ok := longForms[string(key)]; ok {
				termKey, m.abbreviated = []byte(long), true
			}
			var seen bool
			if m.term, seen = termOf[string(termKey)]; !seen {
				m.term = int32(len(x.terms))
				termOf[string(termKey)] = m.term
				x.terms = append(x.terms, term{first: int32(first)})
			}
			m.partOfName = x.words[first].continuesName || last+1 < len(x.words) && x.words[last+1].continuesName
			x.terms[m.term].count++
			x.terms[m.term].defined = x.terms[m.term].defined || m.abbreviated
			x.mentions = append(x.mentions, m)
		}
	}
	x.countLonger()
	return x
}

func (x *index) countLonger() {
	for _, long := range x.mentions {
		near := x.startingIn(nn.Range{Lo: long.tokens.Lo, Hi: long.tokens.Lo + 2})
		for _, short := range x.mentions[near.Lo:near.Hi] {
			if short.tokens.Hi <= long.tokens.Hi && short.tokens.Len() == long.tokens.Len()-1 {
				x.terms[short.term].longer = max(x.terms[short.term].longer, x.terms[long.term].count)
			}
		}
	}
}

// canExtend reports whether a run that starts at first may go on to last.
func (x *index) canExtend(first, last int) bool {
	if last >= min(first+maxWords, len(x.words)) {
		return false
	}
	return x.words[last].role != nowhere && x.Tokens[last].Sentence == x.Tokens[first].Sentence
}

func (x *index) isCandidate(tokens nn.Range) bool {
	words := x.words[tokens.Lo:tokens.Hi]
	return words[0].role != inside && words[len(words)-1].role != inside &&
		slices.ContainsFunc(words, func(w word) bool { return w.role == anywhere })
}

// abbreviations maps the key of each abbreviation that s defines to that of its long form. One that is defined twice
// keeps its first meaning.
func (l *language) abbreviations(s string) map[string]string {
	longForms := map[string]string{}
	for _, d := range slices.Backward(keyphrase.Definitions(s)) {
		longForms[l.keyOf(d.Short)] = l.keyOf(d.Long)
	}
	return longForms
}

func (l *language) keyOf(phrase string) string {
	var key strings.Builder
	phrase = text.Tidy(phrase)
	for _, token := range text.Tokens(phrase) {
		key.WriteString(l.describe(token.In(phrase)).key)
	}
	return key.String()
}

// startingIn returns the indexes of the mentions that start in a range of tokens.
func (x *index) startingIn(tokens nn.Range) nn.Range {
	before := func(m mention, token int) int { return cmp.Compare(m.tokens.Lo, token) }
	lo, _ := slices.BinarySearchFunc(x.mentions, tokens.Lo, before)
	hi, _ := slices.BinarySearchFunc(x.mentions, tokens.Hi, before)
	return nn.Range{Lo: lo, Hi: hi}
}
