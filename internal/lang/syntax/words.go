package syntax

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is what the features can say about a token.
type word struct {
	form, lower, shape atom
	usual              atom    // its entry in the lexicon
	prefixes           [3]atom // of one to three letters
	suffixes           [4]atom
	tag, coarse        atom // once it is tagged; coarse is the tag's first two letters
}

type sentence []word

var noWord word

// at returns an empty word for any index outside the sentence.
func (s sentence) at(i int) *word {
	if i < 0 || i >= len(s) {
		return &noWord
	}
	return &s[i]
}

func (m *Model) describe(forms []string) sentence {
	s := make(sentence, len(forms))
	for i, form := range forms {
		lower := folded(form)
		w := word{
			form:  atomOf(form),
			lower: atomOf(lower),
			shape: atomOf(shapeOf(form)),
			usual: atomOf(m.Lexicon[lower]),
		}
		for n := range w.prefixes {
			w.prefixes[n] = atomOf(lower[:min(n+1, len(lower))])
		}
		for n := range w.suffixes {
			w.suffixes[n] = atomOf(lower[max(len(lower)-n-1, 0):])
		}
		s[i] = w
	}
	return s
}

func (s sentence) setTags(names []string, tags []int) {
	for i, tag := range tags {
		name := names[tag]
		s[i].tag, s[i].coarse = atomOf(name), atomOf(name[:min(2, len(name))])
	}
}

// folded is a word in lower case, with every digit a zero.
func folded(form string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		return unicode.ToLower(r)
	}, plain(form))
}

// shapeOf turns McDonald's into XxXxx'x, and 1984 into dd.
func shapeOf(form string) string {
	var shape []rune
	for _, r := range form {
		switch {
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLetter(r):
			r = 'x'
		case unicode.IsDigit(r):
			r = 'd'
		}
		if n := len(shape); n < 2 || shape[n-1] != r || shape[n-2] != r {
			shape = append(shape, r)
		}
	}
	return string(shape)
}

// newLexicon lists the tags that each word usually has, as in "NN VB". It leaves out rare words, since for those it
// would give the answer away in training, and teach nothing about unknown ones.
func newLexicon(tokens []Token) map[string]string {
	const leastCount, leastShare = 4, 10 // a tag has to be one in leastShare of the word's uses
	counts, totals := map[string]map[string]int{}, map[string]int{}
	for _, token := range tokens {
		lower := folded(token.Form)
		totals[lower]++
		if counts[lower] == nil {
			counts[lower] = map[string]int{}
		}
		counts[lower][token.Tag]++
	}
	lexicon := map[string]string{}
	for lower, tags := range counts {
		if totals[lower] >= leastCount && utf8.ValidString(lower) {
			maps.DeleteFunc(tags, func(_ string, n int) bool { return n*leastShare < totals[lower] })
			lexicon[lower] = strings.Join(slices.Sorted(maps.Keys(tags)), " ")
		}
	}
	return lexicon
}
