package text

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Sentences returns the sentences of s, in order. Each starts and ends with a token, and every token lies in one.
// A blank line always ends a sentence, and a lone line break never does. The rules need no capitals, so they serve
// lower-case captions and posters that shout.
func Sentences(s string) []Span {
	var sentences []Span
	tokens := Tokens(s)
	first := 0 // of the sentence being read
	stop := -1 // the token that may end it, if only closing marks have followed
	for i, t := range tokens {
		if mayEndSentence(t.In(s)) {
			stop = i
		} else if stop >= 0 && !trails(t.In(s)) {
			stop = -1
		}
		if i+1 < len(tokens) {
			_, lineBreaks := gapAt(s, t.End)
			if lineBreaks < 2 && (stop < 0 || !endsSentence(s, tokens, stop, i+1)) {
				continue
			}
		}
		sentences = append(sentences, Span{tokens[first].Start, t.End})
		first, stop = i+1, -1
	}
	return sentences
}

func mayEndSentence(token string) bool {
	last, _ := utf8.DecodeLastRuneInString(token)
	switch last {
	case '.', '!', '?', '…', '。', '！', '？', '؟', '।':
		return true
	}
	return false
}

// trails reports whether a token can stand between a sentence's last mark and its end: a closing quote or bracket,
// or an emoji.
func trails(token string) bool {
	g := graphemeAt(token, 0)
	closes := g.base == '"' || g.base == '\'' || unicode.In(g.base, unicode.Pe, unicode.Pf)
	return g.class == emoji || closes && g.end == len(token)
}

// endsSentence reports whether the mark at the end of tokens[stop] ends a sentence just before tokens[next].
func endsSentence(s string, tokens []Span, stop, next int) bool {
	mark, following := tokens[stop].In(s), tokens[next].In(s)
	g := graphemeAt(following, 0)
	touching := tokens[next-1].End == tokens[next].Start
	switch {
	case g.class == emoji, g.class == symbol && strings.Contains(",;:.!?！？", following), touching && trails(following):
		return false
	case mark == "。" || mark == "！" || mark == "？":
		return true
	case touching && g.class == unspaced && next == stop+1: // Chinese journals end a sentence with a plain stop
		return !IsWord(mark) && (stop == 0 || !isListNumber(s, tokens[stop-1]))
	case touching && (next > stop+1 || !unicode.IsUpper(g.base)):
		return false
	case mark == "…" || strings.HasPrefix(mark, ".."):
		return isCapitalized(following)
	case mark != "." && IsWord(mark): // an abbreviation
		return !abbreviations().leading.has(strings.TrimSuffix(mark, ".")) && opensSentence(s, tokens[next])
	case mark == "." && stop > 0 && isInitial(s, tokens, stop-1):
		return opensSentence(s, tokens[next])
	case mark == "." && stop > 0 && isListNumber(s, tokens[stop-1]):
		return false
	}
	// In `"Why?" she asked` the mark ends only what is quoted.
	return next == stop+1 || mark == "." || !unicode.IsLower(g.base) || IsWord(tokens[next-1].In(s))
}

// isInitial reports whether tokens[i] is a lone letter as in "E. coli", and not the unit of "300 K." or the pronoun.
func isInitial(s string, tokens []Span, i int) bool {
	t := tokens[i].In(s)
	if len(t) != 1 || !isLetter(t[0]) || t == "I" || t == "i" {
		return false
	}
	if i == 0 {
		return true
	}
	before := tokens[i-1]
	standsApart := before.End < tokens[i].Start || s[before.Start] == '(' || s[before.End-1] == '.'
	return standsApart && !isDigit(s[before.End-1])
}

// isListNumber reports whether t is a small number that starts a line, as in "2. Methods".
func isListNumber(s string, t Span) bool {
	return t.End-t.Start <= 2 && isDigit(s[t.Start]) && isDigit(s[t.End-1]) && (t.Start == 0 || s[t.Start-1] == '\n')
}

func isCapitalized(word string) bool {
	first := graphemeAt(word, 0)
	return unicode.IsUpper(first.base) && unicode.IsLower(graphemeAt(word, first.end).base)
}

// opensSentence reports whether t shows that the abbreviation before it also ended a sentence.
func opensSentence(s string, t Span) bool {
	word := t.In(s)
	return isCapitalized(word) && abbreviations().openers.has(word) || word == "A" && byteAt(s, t.End) == ' '
}

// takesFullStop reports whether the full stop after a word is part of an abbreviation, and ends it.
func takesFullStop(s string, word Span) bool {
	w, lists := word.In(s), abbreviations()
	after := byteAt(s, word.End+1)
	switch {
	case after == '.' || len(w) > maxListed:
		return false
	case isLetter(after):
		// "e.g.the" has ended, but "U.S.A" and "co.uk" have not.
		return lists.leading.has(w) && (strings.Contains(w, ".") || after <= 'Z')
	case lists.leading.has(w), lists.trailing.has(w):
		return true
	case lists.numbering.has(w):
		next, lineBreaks := gapAt(s, word.End+1)
		if byteAt(s, next) == '(' || byteAt(s, next) == '[' {
			next++
		}
		return lineBreaks < 2 && isDigit(byteAt(s, next))
	}
	for i := 0; i < len(w); i += 2 { // letters with dots between: U.S., a.m.
		if !isLetter(w[i]) || i+1 < len(w) && w[i+1] != '.' {
			return false
		}
	}
	return len(w) > 1
}

type abbreviationLists struct {
	leading   wordSet // stand before something, so never end a sentence
	trailing  wordSet // may end one
	numbering wordSet // are also plain words, and abbreviations only before a number
	openers   wordSet // words that are capitalised only at the start of a sentence
}

var abbreviations = sync.OnceValue(func() abbreviationLists {
	return abbreviationLists{
		leading: newWordSet(`e.g i.e eg ie cf vs viz approx fig figs eq eqs eqn eqns mr mrs dr prof mt incl w.r.t`),
		trailing: newWordSet(`al etc inc ltd corp jr st ave dept univ resp spp refs wt ibid phys chem lett rev proc natl
			acad sci appl`),
		numbering: newWordSet(`no nos vol p pp ref sec sect tab ch chap art ca ver thm jan feb mar apr jun jul aug sep
			sept oct nov dec`),
		openers: newWordSet(`the this these that those there then thus therefore however moreover furthermore hence here
			we our it its they their he she you in on at for from by as an to with if when while although since
			because but yet finally also such each all both most some what how why`),
	}
})
