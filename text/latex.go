package text

import (
	"strings"
	"unicode"
)

// maxLatex is the most bytes of LaTeX that still make one token.
const maxLatex = 400

// latexEnd returns the end of the inline LaTeX that starts at s[i], or i if none does.
func latexEnd(s string, i int) int {
	end := i
	switch rest := ahead(s, i, maxLatex); {
	case rest[0] != '$' && rest[0] != '\\' && rest[0] != '{':
	case strings.HasPrefix(rest, "$$"):
		if n := strings.Index(rest[2:], "$$"); n > 0 && hasMathMarks(rest[2:2+n]) {
			end += n + 4
		}
	case rest[0] == '$':
		if n := strings.IndexByte(rest[1:], '$'); n > 0 && isMath(rest[1:1+n], byteAt(s, i+n+2)) {
			end += n + 2
		}
	case strings.HasPrefix(rest, `\(`):
		end += lengthThrough(rest, `\)`)
	case strings.HasPrefix(rest, `\[`):
		end += lengthThrough(rest, `\]`)
	case strings.HasPrefix(rest, `{\`): // {\it ab initio}
		end = bracesEnd(s, i)
	case rest[0] == '\\':
		end = commandEnd(s, i)
	}
	if hasBlankLine(s[i:end]) { // it ends a paragraph, in LaTeX too
		return i
	}
	return end
}

func hasBlankLine(s string) bool {
	i := 0
	for i < len(s) {
		gapEnd, lineBreaks := gapAt(s, i)
		if lineBreaks > 1 {
			return true
		}
		i = gapEnd + 1
	}
	return false
}

// lengthThrough returns the length of s up to and with the first closer, or 0 if there is none.
func lengthThrough(s, closer string) int {
	if n := strings.Index(s, closer); n >= 0 {
		return n + len(closer)
	}
	return 0
}

// isMath tells what stands between two dollar signs in a formula from what stands there in "$5 or $10".
func isMath(inside string, after byte) bool {
	padded := inside != strings.TrimSpace(inside)
	switch {
	case isDigit(inside[0]) && (padded || isDigit(after)):
		return strings.Contains(inside, `\`) && (!padded || !isDigit(after))
	case hasMathMarks(inside):
		return true
	case padded && !isPaddedSymbol(inside):
		return false
	case !strings.ContainsFunc(inside, unicode.IsSpace):
		return true
	}
	letters := 0 // in a row: three make a word of prose
	for _, b := range []byte(inside) {
		letters++
		if !isLetter(b) {
			letters = 0
		}
		if letters == 3 {
			return false
		}
	}
	return true
}

// isPaddedSymbol tells the inside of "$ B $", which is a formula, from that of "$ 5 or $".
func isPaddedSymbol(inside string) bool {
	onBothSides := strings.HasPrefix(inside, " ") && strings.HasSuffix(inside, " ")
	return onBothSides && strings.ContainsFunc(inside, unicode.IsLetter) && !isDigit(byteAt(inside, 1))
}

func hasMathMarks(s string) bool { return strings.ContainsAny(s, `\^_{=`) }

// commandEnd returns the end of the command at s[i] with its arguments, or of an accent or escape such as \"o and \%.
func commandEnd(s string, i int) int {
	end := i + 1
	for isLetter(byteAt(s, end)) {
		end++
	}
	if end == i+1 {
		b, next := byteAt(s, end), byteAt(s, end+1)
		isAccent := strings.IndexByte("\"'`^~", b) >= 0 && (isLetter(next) || next == '{')
		if !isAccent && b != '%' && b != '&' && b != '_' {
			return i
		}
		end++
	}
	for byteAt(s, end) == '{' && end-i < maxLatex {
		next := bracesEnd(s, end)
		if next == end {
			break
		}
		end = next
	}
	return end
}

// bracesEnd returns the end of the braces that open at s[i], or i if they do not close.
func bracesEnd(s string, i int) int {
	depth := 0
	for j, b := range []byte(ahead(s, i, maxLatex)) {
		switch b {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i + j + 1
			}
		case '\n', '\r':
			if _, lineBreaks := gapAt(ahead(s, i+j, maxLatex), 0); lineBreaks > 1 {
				return i
			}
		}
	}
	return i
}
