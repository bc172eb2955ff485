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
	beforeConjunction := strings.HasPrefix(s[end:], "and ") || strings.HasPrefix(s[end:], "or ")
	suspended := g.base != softHyphen && beforeConjunction // micro- and nanoscale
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
	besideHyphen := strings.HasSuffix(stem, "-") || strings.HasPrefix(rest, "-")
	inChain := besideHyphen && (parts.links.has(left) || parts.links.has(right))
	startsCompound := parts.heads.has(left) && !parts.endings.has(right)
	endsCompound := parts.tails.has(right) && !strings.EqualFold(left, "in")
	return inChain || startsCompound || endsCompound
}

type compoundParts struct {
	heads, tails wordSet // nearly always take a hyphen when they start or end a word
	endings      wordSet // make one word even with a head: high-est, semi-conductor
	links        wordSet // stand inside chains such as state-of-the-art
}

var compounds = sync.OnceValue(func() compoundParts {
	return compoundParts{
		heads: newWordSet(`
			all best black boundary bulk charge closed coarse context cost cross current decision density dipole domain
			double dual edge energy error few field fine finite first five fixed four frequency full gas gate general
			ground half heavy high higher hole human hydrogen ill image language large lattice layer liquid long low
			lower machine many mixed momentum nearest next non object one open particle phase post pseudo quantum quasi
			rare real resource second self semi shear short single six small solid spin state steady strain structure
			surface symmetry task temperature text thin third three time top trade two type user vision water well
			zero`),
		tails: newWordSet(`
			adaptive agnostic art assisted atom augmented aware axis based binding body bound boundary called centered
			centred chain channel class coated conditioned controlled defined density dependent depth derived
			dimensional domain dominated doped driven efficient electron energy enhanced equilibrium field focused free
			frequency generated grained guided hole independent induced informed infrared inspired intensive invariant
			ion known law level like limited loop matrix mediated metal mode model noise only optical orbit order
			oriented performance phase plane polarized precision preserving pressure quality range related resolution
			resolved rich scale selective sensitive shaped shot situ source space specific speed spin stage state
			step style temperature term time tolerant trained type wave weighted world`),
		endings: newWordSet(`
			able al ally conducting conductor conductors ed eous er ers es est ic ics ies ing ise ised istic ities ity
			isation ization ize ized less ly ment ments ness ological ology tronic tronics ward`),
		links: newWordSet(`of the to by and in on`),
	}
})
