// Package lexicon finds where terms stand in a text: whole words, in order, in any spelling that shares the term's
// [keyphrase.Key], and also inside a longer term.
//
// A key joins its words without spaces. So a search starts at each word and narrows the sorted keys to those that go
// on as the text does, which takes time in proportion to the text.
package lexicon

import (
	"slices"
	"sort"
	"strings"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

// maxPieces is the most words and punctuation marks of a term that is looked for.
const maxPieces = 32

// Lexicon is a set of terms to look for. The zero value is empty. It survives encoding/json.
type Lexicon struct {
	Keys []string `json:"keys,omitempty"` // folded and sorted
	// Phrasal holds the keys that begin with a function word, as "in situ" does and "information" does not.
	Phrasal map[string]bool `json:"phrasal,omitempty"`
}

// New returns the lexicon of some terms.
func New(terms []string) Lexicon {
	l := Lexicon{Phrasal: map[string]bool{}}
	for _, term := range terms {
		key := fold(keyphrase.Key(term))
		l.Keys = append(l.Keys, key)
		if i := strings.IndexAny(term, " -"); i > 0 && IsFunctionWord(term[:i]) {
			l.Phrasal[key] = true
		}
	}
	slices.Sort(l.Keys)
	l.Keys = slices.Compact(l.Keys)
	return l
}

// fold drops what a key holds only for some neighbours of a word: its case, and the hyphen between two numbers.
func fold(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "") }

// Match is a place whose words are those of a term, if case is left aside. Its Key tells which term it is, if any.
type Match struct {
	text.Span
	Spelling, Key string
}

// Find returns the matches of a lexicon's terms, in order of their starts. They may overlap, or repeat.
func (p *Passage) Find(l Lexicon) []Match {
	if len(l.Keys) == 0 {
		return nil
	}
	s := search{Passage: p, lexicon: l}
	for first, piece := range p.pieces {
		if piece.forms[0] != "" {
			s.extend(first, first, l.Keys, 0)
		}
	}
	return s.matches
}

type search struct {
	*Passage
	lexicon Lexicon
	matches []Match
}

// extend adds the piece last to those from first, which spell the first done bytes of all the keys.
func (s *search) extend(first, last int, keys []string, done int) {
	for _, form := range s.pieces[last].forms {
		left := narrow(keys, done, form)
		if len(left) == 0 {
			continue
		}
		if len(left[0]) == done+len(form) && s.mayBeTerm(first, last, left[0]) {
			s.add(first, last)
		}
		if next := last + 1; next < len(s.pieces) && next-first < maxPieces && !s.pieces[next].apart {
			s.extend(first, next, left, done+len(form))
		}
	}
}

// narrow returns those of some sorted keys that have form after the bytes that they all share.
func narrow(keys []string, shared int, form string) []string {
	keys = keys[sort.Search(len(keys), func(i int) bool { return keys[i][shared:] >= form }):]
	if len(keys) == 0 || !strings.HasPrefix(keys[0][shared:], form) {
		return nil
	}
	return keys[:sort.Search(len(keys), func(i int) bool { return !strings.HasPrefix(keys[i][shared:], form) })]
}

// mayBeTerm keeps "In" at the start of a sentence from being indium, and "in formation" from being information.
func (s *search) mayBeTerm(first, last int, key string) bool {
	opening := s.pieces[first]
	word := opening.In(s.clean.Text)
	switch {
	case !IsFunctionWord(word):
		return true
	case first == last:
		return IsAcronym(word) && !s.shouted
	}
	return s.lexicon.Phrasal[key] || s.clean.Text[opening.End] != ' '
}

func (s *search) add(first, last int) {
	cleaned := text.Span{Start: s.pieces[first].Start, End: s.pieces[last].End}
	at, spelling := s.clean.Original(cleaned), cleaned.In(s.clean.Text)
	key := s.pieces[first].key
	if first != last {
		key = keyphrase.Key(spelling)
	}
	s.matches = append(s.matches, Match{Span: at, Spelling: spelling, Key: key})
	alsoAs := func(other string) {
		s.matches = append(s.matches, Match{Span: at, Spelling: other, Key: keyphrase.Key(other)})
	}
	switch opening := s.pieces[first].In(s.clean.Text); {
	case s.shouted: // FIRE may then be the word as well as an acronym
		alsoAs(strings.ToLower(spelling))
	case first != last && IsFunctionWord(opening) && !IsAcronym(opening): // a key takes the In of "In situ" for indium
		alsoAs(strings.ToLower(opening) + spelling[len(opening):])
	}
}
