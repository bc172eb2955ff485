package text

import (
	"strings"
	"unicode"
)

// maxGroup is the most bytes between a pair of brackets that still make one token.
const maxGroup = 64

// groupEnd returns the end of the balanced brackets that open at s[i], or i if they hold white space or do not close.
func groupEnd(s string, i int) int {
	var closers []byte
	window := ahead(s, i, maxGroup)
	for j, r := range window {
		if k := strings.IndexRune("([{", r); k >= 0 {
			closers = append(closers, ")]}"[k])
		} else if unicode.IsSpace(r) {
			break
		} else if r == ')' || r == ']' || r == '}' {
			if closers[len(closers)-1] != byte(r) {
				break
			}
			closers = closers[:len(closers)-1]
			if len(closers) == 0 {
				return i + j + 1
			}
		}
	}
	return i
}

// leadingGroupEnd is groupEnd for brackets that start a word, as in (NH4)2SO4 and (2+1)-dimensional. It returns i for
// those that only stand before one: an equation's number, or the abbreviation in (ALD)-grown.
func leadingGroupEnd(s string, i int) int {
	end := groupEnd(s, i)
	if end == i {
		return i
	}
	inside, next := s[i+1:end-1], graphemeAt(s, end)
	switch {
	case next.alphanumeric() && !isCitation(inside),
		strings.HasPrefix(s[end:], "$_"),
		isHyphen(next.base) && graphemeAt(s, next.end).class == letter && !isAcronym(inside),
		s[i] == '[' && (next.base == '+' || next.base == '−'):
		return end
	}
	return i
}

// innerGroupEnd is groupEnd for brackets inside or at the end of the word at s[start], as in Ca(OH)2 and Fe(III). It
// returns i for those that only lack a space before them: films[12], analysis(PCA).
func innerGroupEnd(s string, start, i int) int {
	const maxSymbol = 4 // the longest name of an element, a group or a function: Fe, SU, poly
	end := groupEnd(s, i)
	if end == i {
		return i
	}
	inside, next := s[i+1:end-1], graphemeAt(s, end)
	short := i-start <= maxSymbol || !isLetter(s[i-1]) || !isLetter(s[i-2]) || s[i-1] <= 'Z' || s[i-2] <= 'Z'
	switch {
	case s[i] == '[' && isCitation(inside):
		if unicode.IsLower(next.base) { // calix[4]arene
			return end
		}
	case short, inside == "s", next.alphanumeric() && !isCitation(inside):
		return end
	}
	return i
}

func isCitation(s string) bool { return strings.Trim(s, "0123456789,-–") == "" }

func isAcronym(s string) bool {
	return len(s) > 1 && strings.Trim(strings.TrimSuffix(s, "s"), "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// scriptEnd returns the end of the start of the subscript or superscript at s[i], or i if there is none.
func scriptEnd(s string, i int) int {
	if byteAt(s, i) == '{' {
		return bracesEnd(s, i)
	}
	j := i
	for byteAt(s, j) == '_' {
		j++
	}
	if byteAt(s, j) == '-' && isDigit(byteAt(s, j+1)) {
		j++
	}
	if g := graphemeAt(s, j); g.alphanumeric() {
		return g.end
	}
	return i
}
