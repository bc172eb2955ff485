package text

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// brokenWordResumes returns where the word goes on if g is a hyphen at the end of a line, and 0 if it is not.
func brokenWordResumes(s string, g grapheme) int {
	if !isHyphen(g.base) && g.base != softHyphen {
		return 0
	}
	// Indentation is short, and the bound keeps a run of soft hyphens linear.
	const maxGap = 128
	gap, lineBreaks := gapAt(ahead(s, g.end, maxGap), 0)
	if lineBreaks != 1 || gap > maxGap-utf8.UTFMax {
		return 0
	}
	end := g.end + gap
	suspended := g.base != softHyphen && (strings.HasPrefix(s[end:], "and ") || strings.HasPrefix(s[end:], "or ")) // micro- and nanoscale
	if suspended || !graphemeAt(s, end).alphanumeric() {
		return 0
	}
	return end
}

// keepsHyphen guesses whether a hyphen between the end of before and the start of after belongs to the word, or was
// put there to break the line.
func keepsHyphen(before, after string) bool {
	const longest = 32
	before, after = before[max(0, len(before)-longest):], ahead(after, 0, longest)
	stem, rest := strings.TrimRightFunc(before, unicode.IsLetter), strings.TrimLeftFunc(after, unicode.IsLetter)
	left, right := before[len(stem):], after[:len(after)-len(rest)]
	if utf8.RuneCountInString(left) < 2 || utf8.RuneCountInString(right) < 2 || isDigit(byteAt(rest, 0)) {
		return true // X-ray, TiO2-coated: typesetters leave two letters on each side
	}
	lastOfLeft, _ := utf8.DecodeLastRuneInString(left)
	firstOfRight, _ := utf8.DecodeRuneInString(right)
	if unicode.IsUpper(lastOfLeft) != unicode.IsUpper(firstOfRight) {
		return true // DNA-binding, Bose-Einstein
	}
	parts := compounds()
	inChain := (strings.HasSuffix(stem, "-") || strings.HasPrefix(rest, "-")) && (parts.links.has(left) || parts.links.has(right))
	return inChain || parts.heads.has(left) || parts.tails.has(right)
}

type compoundParts struct {
	heads, tails wordSet // nearly always take a hyphen when they start or end a word
	links        wordSet // stand inside chains such as state-of-the-art
}

var compounds = sync.OnceValue(func() compoundParts {
	return compoundParts{
		heads: newWordSet(`self non well high low long short large small half cross quasi two three four five first second
			third single double real full fine open zero`),
		tails: newWordSet(`based like free dependent independent induced driven specific aware dimensional scale level order
			type state doped coated rich term time known ion`),
		links: newWordSet(`of the to by and in on`),
	}
})
