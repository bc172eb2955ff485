package emphasis

import (
	"sort"
	"strings"
	"unicode"

	"github.com/salient/salient/text"
)

// word is one of a document's Words, with what the rules for the picks ask about it. A corpus's Words include its
// punctuation, which those rules see only in the gaps.
type word struct {
	index        int // in the document's Words
	span         text.Span
	folded, stem string
	gap          string // the text since the word before
	sentence     int
	slide        int
}

// newWords returns the document's Words that are not punctuation.
func newWords(doc text.Document) []word {
	words := make([]word, 0, len(doc.Words))
	sentences := text.Sentences(doc.Text)
	sentence, end := 0, 0
	for i, w := range doc.Words {
		if !text.IsWord(w.In(doc.Text)) {
			continue
		}
		for sentence+1 < len(sentences) && sentences[sentence+1].Start <= w.Start {
			sentence++
		}
		folded := fold(w.In(doc.Text))
		words = append(words, word{
			index:    i,
			span:     w.Span,
			folded:   folded,
			stem:     stem(folded),
			gap:      doc.Text[min(end, w.Start):w.Start],
			sentence: sentence,
			slide:    sort.SearchInts(doc.Slides, w.Start+1),
		})
		end = w.End
	}
	return words
}

func (w word) isContent() bool { return !isFunctionWord(w.folded) && !isNegation(w.folded) }

func (w word) isNegation() bool { return isNegation(w.folded) }

func (w word) isNumber() bool { return isNumber(w.folded) }

func isNumber(s string) bool {
	return strings.ContainsFunc(s, unicode.IsDigit) && !strings.ContainsFunc(s, unicode.IsLetter)
}

// isUnspaced reports whether a word is of a script that puts no spaces between words.
func isUnspaced(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unspacedScripts...) })
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// followsPause reports whether punctuation that ends a phrase stands before the word.
func (w word) followsPause() bool {
	return strings.ContainsAny(w.gap, ",;:.!?…—–()[]•、。，；：！？（）،؛؟।") || w.opensBlock()
}

func (w word) opensLine() bool { return strings.Contains(w.gap, "\n") }

func (w word) opensBlock() bool { return strings.Count(w.gap, "\n") > 1 }

// stretch is the words from lo up to hi.
type stretch struct{ lo, hi int }

func (s stretch) len() int { return s.hi - s.lo }

func (s stretch) has(i int) bool { return s.lo <= i && i < s.hi }

// split cuts a stretch before each word that opens a new one. The test is also told how long the last has become.
func (s stretch) split(opens func(i, length int) bool) (parts []stretch) {
	for i := s.lo; i < s.hi; i++ {
		if i == s.lo || opens(i, parts[len(parts)-1].len()) {
			parts = append(parts, stretch{i, i})
		}
		parts[len(parts)-1].hi++
	}
	return parts
}
