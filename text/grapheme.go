package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/text/internal/dictionary"
)

// class sorts graphemes by the part that they play in a token.
type class uint8

const (
	nothing   class = iota // past the end of the text
	space                  // line breaks too
	invisible              // zero-width and control characters, and the soft hyphen
	symbol                 // punctuation, signs and invalid bytes
	emoji
	unspaced // a letter of a script that is written without spaces
	letter
	digit
)

const softHyphen = '\u00ad'

// grapheme is one character as a reader sees it. Everything in this package steps by graphemes, which is why no
// boundary falls inside one.
type grapheme struct {
	end   int
	base  rune // the first visible rune, if there is one
	class class
}

func (g grapheme) alphanumeric() bool { return g.class >= letter }

// graphemeAt returns the grapheme that starts at s[i].
func graphemeAt(s string, i int) grapheme {
	if i >= len(s) {
		return grapheme{end: len(s)}
	}
	if b := s[i]; b < utf8.RuneSelf && b != '\r' && (i+1 == len(s) || s[i+1] < utf8.RuneSelf) {
		return grapheme{i + 1, rune(b), asciiClass(b)}
	}
	cluster, _, width, _ := uniseg.FirstGraphemeClusterInString(s[i:], -1)
	end := i + len(cluster)
	if meant, size := mojibake(s[i:]); size > 0 {
		cluster = meant
		width = uniseg.StringWidth(meant)
		end = i + size
	}
	first, _ := utf8.DecodeRuneInString(cluster)
	g := grapheme{end, first, invisible}
	for _, r := range cluster {
		if c := runeClass(r); c != invisible {
			g.base, g.class = r, c
			break
		}
	}
	if g.class > invisible && isEmoji(cluster, g.base, width) {
		g.class = emoji
	}
	return g
}

func asciiClass(b byte) class {
	switch {
	case isLetter(b):
		return letter
	case isDigit(b):
		return digit
	case b == ' ' || '\t' <= b && b <= '\r':
		return space
	case b < ' ' || b == 0x7f:
		return invisible
	}
	return symbol
}

func runeClass(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		return asciiClass(byte(r))
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return invisible
	case dictionary.For(r) != nil:
		return unspaced
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return digit
	case unicode.IsSpace(r):
		return space
	case unicode.IsControl(r):
		return invisible
	}
	return symbol
}

// isEmoji tells pictures from signs such as ™, ° and ♪, which are narrow unless a selector asks for the picture.
func isEmoji(cluster string, base rune, width int) bool {
	const pictures, picturesEnd, firstCJK = 0x1f000, 0x1fb00, 0x2e80
	return pictures <= base && base < picturesEnd || base == '❤' ||
		base < firstCJK && unicode.Is(unicode.So, base) && (width == 2 || strings.ContainsRune(cluster, '\ufe0f')) ||
		strings.ContainsRune(cluster, '\u20e3') // a keycap
}

// boundaryFrom returns the first grapheme boundary at or after end, given that start is one.
func boundaryFrom(s string, start, end int) int {
	for start < end {
		start = graphemeAt(s, start).end
	}
	return start
}

// skip returns the end of the run of graphemes of class c that starts at s[i].
func skip(s string, i int, c class) int {
	for g := graphemeAt(s, i); g.class == c; g = graphemeAt(s, i) {
		i = g.end
	}
	return i
}

// gapAt returns the end of the white space and invisible characters that start at s[i], and how many lines they end.
func gapAt(s string, i int) (end, lineBreaks int) {
	for {
		g := graphemeAt(s, i)
		if g.class != space && g.class != invisible {
			return i, lineBreaks
		}
		switch g.base {
		case '\n', '\r', '\v', '\f', '\u0085', '\u2028':
			lineBreaks++
		case '\u2029': // the paragraph separator
			lineBreaks += 2
		}
		i = g.end
	}
}

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// ahead returns at most n bytes of s from i on. Every search for a closing mark is bounded by it, to keep time linear.
func ahead(s string, i, n int) string { return s[i:min(len(s), i+n)] }

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isHyphen(r rune) bool { return r == '-' || r == '\u2010' || r == '\u2011' }
