package lexicon

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// Passage is a text that is ready to be searched.
type Passage struct {
	clean   text.Cleaned
	pieces  []piece
	shouted bool // it is all in capitals, as the titles in old databases are
}

// piece is a word, a part of a hyphenated one, or a punctuation mark. A term begins and ends only where a piece does.
type piece struct {
	text.Span // in the cleaned text
	*word
	apart bool // no term runs on into it
}

// Read prepares a text.
func Read(s string) *Passage {
	p := &Passage{clean: text.Clean(s), shouted: IsShouted(s)}
	cleaned := p.clean.Text
	p.pieces = make([]piece, 0, len(cleaned)/5)
	for _, token := range text.Tokens(cleaned) {
		for span := range parts(cleaned, token) {
			next := piece{Span: span, word: wordOf(span.In(cleaned))}
			next.apart = p.breaksBefore(next, s)
			p.pieces = append(p.pieces, next)
		}
	}
	return p
}

// breaksBefore reports whether the next piece begins a paragraph, or is a dash between spaces.
func (p *Passage) breaksBefore(next piece, original string) bool {
	if len(p.pieces) == 0 {
		return true
	}
	gap := text.Span{Start: p.pieces[len(p.pieces)-1].End, End: next.Start}
	if gap.In(p.clean.Text) != " " {
		return false
	}
	return next.forms[0] == "" || strings.Count(p.clean.Original(gap).In(original), "\n") > 1
}

// parts cuts a token at its hyphens, after an elided article such as the l' of French, and around each character of
// the scripts that put no spaces between words.
func parts(s string, token text.Span) iter.Seq[text.Span] {
	return func(yield func(text.Span) bool) {
		start := token.Start
		cut := func(end, next int) bool {
			part := text.Span{Start: start, End: end}
			start = next
			return part.Start >= part.End || yield(part)
		}
		for offset, r := range token.In(s) {
			at := token.Start + offset
			after := at + utf8.RuneLen(r)
			goOn := true
			switch {
			case r == '-' && at > start && after < token.End:
				goOn = cut(at, after)
			case r == '\'' && at-start <= 2 && token.End-after > 2:
				goOn = cut(after, after)
			case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
				goOn = cut(at, at) && cut(after, after)
			}
			if !goOn {
				return
			}
		}
		cut(token.End, token.End)
	}
}

// Words yields the tokens of s, and also the parts of those that have several, as DFT-based does.
func Words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, token := range text.Tokens(s) {
			if !yield(token.In(s)) {
				return
			}
			for part := range parts(s, token) {
				if part != token && !yield(part.In(s)) {
					return
				}
			}
		}
	}
}
