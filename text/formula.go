package text

import (
	"strings"
	"unicode"
)

// The most bytes between a pair of marks that still make one token.
const (
	maxGroup = 64
	maxLatex = 400
)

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
			if closers = closers[:len(closers)-1]; len(closers) == 0 {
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
		end += through(rest, `\)`)
	case strings.HasPrefix(rest, `\[`):
		end += through(rest, `\]`)
	case strings.HasPrefix(rest, `{\`): // {\it ab initio}
		end = bracesEnd(s, i)
	case rest[0] == '\\':
		end = commandEnd(s, i)
	}
	for j := i; j < end; j++ { // a blank line ends a paragraph, in LaTeX too
		gapEnd, lineBreaks := gapAt(s[:end], j)
		if lineBreaks > 1 {
			return i
		}
		j = gapEnd
	}
	return end
}

// through returns the length of s up to and with the first closer, or 0 if there is none.
func through(s, closer string) int {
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
	case padded && (inside[0] != ' ' || !strings.HasSuffix(inside, " ") || !strings.ContainsFunc(inside, unicode.IsLetter) || isDigit(byteAt(inside, 1))):
		return false // "$ B $" is a formula, but not "$ 5 or $"
	case !strings.ContainsFunc(inside, unicode.IsSpace):
		return true
	}
	letters := 0 // in a row: three make a word of prose
	for i := 0; i < len(inside) && letters < 3; i++ {
		if letters++; !isLetter(inside[i]) {
			letters = 0
		}
	}
	return letters < 3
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
			if depth--; depth == 0 {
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
