package language

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// The two lists come from the 10,000 commonest words of BERT's vocabulary, which is that of the model small.
var (
	//go:embed english.txt
	englishWords string
	// sharedWords are common in another language too, or are units and abbreviations, and so say nothing.
	//go:embed shared.txt
	sharedWords string
)

// isOnlyEnglish has the words of both lists.
var isOnlyEnglish = sync.OnceValue(func() map[string]bool {
	words := make(map[string]bool, 10_000)
	for word := range strings.FieldsSeq(englishWords) {
		words[word] = true
	}
	for word := range strings.FieldsSeq(sharedWords) {
		words[word] = false
	}
	return words
})

// unspaced are the scripts that put no spaces between words.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// classify counts a run of letters. A capitalised word may be a name, which belongs to no language, unless it opens
// a sentence.
func classify(word string, opensSentence bool) tally {
	if n := countUnspaced(word); n > 0 {
		const lettersPerWord = 2
		return tally{otherScript: (n + lettersPerWord - 1) / lettersPerWord}
	}
	mayBeName := isCapitalised(word) && !opensSentence
	if strings.ContainsFunc(word, isOtherScript) {
		if mayBeName {
			return tally{}
		}
		return tally{otherScript: 1}
	}
	if utf8.RuneCountInString(word) == 1 || !strings.ContainsFunc(word, isLatin) {
		return tally{}
	}
	if mayBeName {
		return tally{latin: 1}
	}
	onlyEnglish, listed := isOnlyEnglish()[strings.ToLower(word)]
	switch {
	case onlyEnglish, !listed && hasEnglishEnding(word):
		return tally{latin: 1, english: 1}
	case listed:
		return tally{latin: 1}
	}
	return tally{latin: 1, foreign: 1}
}

// englishEndings tell the technical words that are too rare for the lists.
var englishEndings = []string{"ing", "ed", "ly", "ic", "ics", "ity", "ous", "ness", "ogy"}

func hasEnglishEnding(word string) bool {
	const leastLetters = 7
	return len(word) >= leastLetters && !hasAccent(word) &&
		slices.ContainsFunc(englishEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

func countUnspaced(word string) (letters int) {
	for _, r := range word {
		if r >= utf8.RuneSelf && unicode.In(r, unspaced...) {
			letters++
		}
	}
	return letters
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// hasAccent also counts the letters that English lacks, such as ß.
func hasAccent(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf && isInWord(r) })
}

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

// isOtherScript leaves out the letters of formulas. Greek has those too, but nearly all of its words have an accent.
func isOtherScript(r rune) bool {
	isGreekSymbol := 'Α' <= r && r <= 'Ω' || 'α' <= r && r <= 'ω' || 'ϐ' <= r && r <= 'ϵ'
	return r >= utf8.RuneSelf && !isGreekSymbol && !unicode.In(r, unicode.Latin, unicode.Common, unicode.Inherited)
}
