package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens returns the words and punctuation marks of s, in order. White space and invisible characters between them
// belong to no token.
//
// What a reader takes as one word is one token: don't, $4.99, 40%, #MondayMood, @name, a URL, an e-mail address,
// Li-ion (even across a line break), Ca(OH)2, CrPS$_4$, Fig. and e.g. Slashes and dashes between words part them.
// Chinese, Japanese, Thai, Lao, Khmer and Burmese are cut into words by a dictionary.
func Tokens(s string) []Span {
	tokens := make([]Span, 0, len(s)/5+1)
	start, _ := gapAt(s, 0)
	for start < len(s) {
		if g := graphemeAt(s, start); g.class == unspaced {
			tokens = appendUnspaced(tokens, s, start)
		} else {
			tokens = append(tokens, Span{start, tokenEnd(s, start, g)})
		}
		start, _ = gapAt(s, tokens[len(tokens)-1].End)
	}
	return tokens
}

// Words returns the [Tokens] of s that are not punctuation.
func Words(s string) []Span {
	return slices.DeleteFunc(Tokens(s), func(t Span) bool { return !IsWord(t.In(s)) })
}

// IsWord reports whether a token is a word, which is to say that it holds a letter, a digit or an emoji.
func IsWord(token string) bool {
	for g := graphemeAt(token, 0); g.class != nothing; g = graphemeAt(token, g.end) {
		if g.class >= emoji {
			return true
		}
	}
	return false
}

// tokenEnd returns the end of the token that starts with g, at s[i].
func tokenEnd(s string, i int, g grapheme) int {
	end := g.end
	switch {
	case g.alphanumeric():
		end = wordEnd(s, i, g)
	case g.class == symbol:
		if head := headEnd(s, i, g); head > i {
			end = wordEnd(s, i, grapheme{end: boundaryFrom(s, i, head), class: symbol})
		} else if g.base == '.' || g.base == '-' { // an ellipsis or a dash, typed as a run
			for next := graphemeAt(s, end); next.base == g.base; next = graphemeAt(s, end) {
				end = next.end
			}
		}
	}
	return end
}

// headEnd returns the end of the part with which a word starts at the symbol g, or i if none starts there.
func headEnd(s string, i int, g grapheme) int {
	if end := latexEnd(s, i); end > i {
		return end
	}
	next := graphemeAt(s, g.end)
	switch g.base {
	case '#', '@':
		if next.alphanumeric() || next.base == '_' {
			return g.end
		}
	case '(', '[', '{':
		return leadingGroupEnd(s, i)
	case '-', '−', '+', '.':
		before, _ := utf8.DecodeLastRuneInString(s[:i])
		if next.class == digit && (i == 0 || unicode.IsSpace(before) || before == '(' || before == '=') {
			return g.end
		}
	case '°':
		if next.class == letter {
			return g.end
		}
	default:
		if unicode.Is(unicode.Sc, g.base) && next.class == digit {
			return g.end
		}
		if unicode.Is(unicode.Sc, g.base) && next.base == '.' && isDigit(byteAt(s, next.end)) {
			return next.end
		}
	}
	return i
}

// wordEnd returns the end of the word that starts at s[start] and has been read as far as last.
func wordEnd(s string, start int, last grapheme) int {
	for {
		// Inside a run of ASCII letters every byte is a grapheme. Only the last may carry a combining mark.
		i := last.end
		for i+1 < len(s) && isLetter(s[i]) && s[i+1] < utf8.RuneSelf {
			i++
		}
		if i > last.end {
			last = grapheme{i, rune(s[i-1]), letter}
		}
		g := graphemeAt(s, i)
		if g.alphanumeric() {
			last = g
			continue
		}
		if g.class != symbol && g.class != invisible {
			return i
		}
		if end := addressEnd(s, start, i); end > i {
			return boundaryFrom(s, i, end)
		}
		if g.base == '.' && takesFullStop(s, Span{start, i}) {
			return g.end
		}
		end := jointEnd(s, start, last, g)
		if end == i {
			return i
		}
		last = grapheme{end: boundaryFrom(s, i, end), class: symbol}
	}
}

// jointEnd decides whether g, which is no letter or digit, belongs to the word that runs from start to last. It returns
// how far the word then reaches, or last.end if it stops there.
func jointEnd(s string, start int, last, g grapheme) int {
	i := last.end
	if end := brokenWordResumes(s, g); end > 0 {
		return end
	}
	if end := latexEnd(s, i); end > i {
		return end
	}
	next := graphemeAt(s, g.end)
	inNumber := last.class == digit && next.class == digit
	joins := false
	switch g.base {
	case '-', '\u2010', '\u2011':
		if next.class == symbol && next.base != '-' {
			if end := headEnd(s, g.end, next); end > g.end {
				return end
			}
		}
		joins = next.alphanumeric()
	case '\'', '’', '&':
		joins = next.class == letter
	case '@', '·':
		joins = next.alphanumeric()
	case '_', '^':
		if end := scriptEnd(s, g.end); end > g.end {
			return end
		}
	case '.':
		joins = inNumber || next.class == letter && !startsSentence(s, last, next)
	case ',':
		joins = inNumber && (skip(s, g.end, digit) == g.end+3 || isLocant(s, g.end))
	case ':', '/', '–', '⁄':
		joins = inNumber
	case '%', '‰', '°':
		joins = last.class == digit
	case '+', '−', '±', '⁺', '⁻', '#', '′': // charges, primes, C++ and C#; but a+b is a sum
		joins = !next.alphanumeric() && (g.base != '#' || i-start == 1) || g.base == '′'
	case '(', '[', '{':
		return innerGroupEnd(s, start, i)
	default:
		if g.class == invisible {
			if end := skip(s, i, invisible); graphemeAt(s, end).alphanumeric() {
				return end
			}
		}
		// 5€, and US$5
		joins = unicode.Is(unicode.Sc, g.base) && (last.class == digit) != (next.class == digit) && i-start <= 12
	}
	if joins {
		return g.end
	}
	return i
}

// startsSentence tells a full stop that lacks its space (methods.This, DNA.The) from a dot in a name (Node.js,
// ASP.NET).
func startsSentence(s string, before, after grapheme) bool {
	if !unicode.IsUpper(after.base) {
		return !before.alphanumeric()
	}
	return !unicode.IsUpper(before.base) || unicode.IsLower(graphemeAt(s, after.end).base)
}

// isLocant reports whether s[i:] goes on as a chemical name does after the first comma of 1,3,5-triazine.
func isLocant(s string, i int) bool {
	rest := strings.TrimLeft(ahead(s, i, 24), "0123456789,")
	return byteAt(rest, 0) == '-' && isLetter(byteAt(rest, 1))
}

// addressEnd returns the end of the URL or e-mail address whose first part is s[start:i], or i if it is neither.
func addressEnd(s string, start, i int) int {
	const maxHost, maxMailbox = 253, 64
	switch s[i] {
	case ':':
		if strings.HasPrefix(s[i:], "://") || isDigit(byteAt(s, i+1)) && i-start <= maxHost && isHost(s[start:i]) {
			return urlEnd(s, i)
		}
	case '/', '?':
		if i-start <= maxHost && isHost(s[start:i]) {
			return urlEnd(s, i)
		}
	case '.', '+':
		at := i
		for at-start < maxMailbox && isMailByte(byteAt(s, at)) {
			at++
		}
		if byteAt(s, at) == '@' && isLetter(byteAt(s, at+1)) {
			for at++; isMailByte(byteAt(s, at)); {
				at++
			}
			return i + len(strings.TrimRight(s[i:at], ".+-_"))
		}
	}
	return i
}

func isMailByte(b byte) bool {
	return isLetter(b) || isDigit(b) || b == '.' || b == '+' || b == '-' || b == '_'
}

// isHost reports whether a word ends as a domain name does: with a dot and two or more letters.
func isHost(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return dot > 0 && len(word)-dot > 2 && skip(word, dot+1, letter) == len(word)
}

// urlEnd returns the end of the URL that goes on at s[i], less the punctuation of the sentence around it.
func urlEnd(s string, i int) int {
	end, depth := i, 0
	for g := graphemeAt(s, i); g.class == symbol || g.class >= unspaced; g = graphemeAt(s, g.end) {
		if g.class == unspaced && i < end && s[end-1] < utf8.RuneSelf && asciiClass(s[end-1]) != symbol {
			break // the sentence goes on without a space
		}
		switch g.base {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if resume := brokenWordResumes(s, g); resume > 0 {
			g.end = resume
			continue
		}
		forbidden := g.class == symbol && (g.base >= utf8.RuneSelf || strings.ContainsRune(`"<>{}\`, g.base))
		if forbidden || depth < 0 || g.end-end > maxGroup {
			break
		}
		if depth == 0 && !strings.ContainsRune(".,;:!?'*", g.base) {
			end = g.end
		}
	}
	return end
}
