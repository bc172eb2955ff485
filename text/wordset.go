package text

import "strings"

// wordSet is a set of short ASCII words that is searched in any case.
type wordSet map[string]bool

const maxListed = 24 // bytes in a word of a wordSet

func newWordSet(lowerCaseWords string) wordSet {
	set := wordSet{}
	for w := range strings.FieldsSeq(lowerCaseWords) {
		set[w] = true
	}
	return set
}

func (set wordSet) has(word string) bool {
	var lower [maxListed]byte
	if len(word) > len(lower) {
		return false
	}
	for i := range len(word) {
		lower[i] = word[i]
		if isLetter(word[i]) {
			lower[i] |= 0x20
		}
	}
	return set[string(lower[:len(word)])]
}
