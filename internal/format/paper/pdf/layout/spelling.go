package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/salient/salient/text"
)

// spell turns glyphs into characters: it expands ligatures, puts loose accents on their letters, and drops what
// stands for no character.
func spell(glyphs string) string {
	// TeX draws an accent and then its letter, and its fonts keep ligatures at codes that mean control characters.
	const looseAccents, combining = "´ˆ˜¯˘˙¨˚˝ˇ¸", "\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
	const ligaturesOT1, ligaturesT1 = "\x0b\x0c\x0d\x0e\x0f", "\x1b\x1c\x1d\x1e\x1f"
	ligatures := [...]string{"ff", "fi", "fl", "ffi", "ffl"}

	in := []rune(" " + glyphs + " ")
	var out strings.Builder
	for i := 1; i < len(in)-1; i++ {
		r, next := in[i], in[i+1]
		switch {
		case ' ' <= r && r <= '~':
			out.WriteRune(r)
		case 'ﬀ' <= r && r <= 'ﬆ':
			out.WriteString(norm.NFKC.String(string(r)))
		case r == '\u00ad' && i == len(in)-2:
			out.WriteByte('-')
		case strings.ContainsRune(looseAccents, r) && unicode.Is(unicode.Latin, next):
			mark := []rune(combining)[utf8.RuneCountInString(looseAccents[:strings.IndexRune(looseAccents, r)])]
			out.WriteString(norm.NFC.String(strings.ReplaceAll(string(next), "ı", "i") + string(mark)))
			i++
		case strings.ContainsRune(ligaturesOT1+ligaturesT1, r) && (unicode.IsLower(in[i-1]) || unicode.IsLower(next)):
			out.WriteString(ligatures[strings.IndexRune(ligaturesOT1+ligaturesT1, r)%len(ligatures)])
		case unicode.IsGraphic(r) && r != utf8.RuneError, r == '\u200c', r == '\u200d':
			out.WriteRune(r)
		}
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

// speller counts a document's words, in lower case, to learn how it spells those that a line's end breaks.
type speller map[string]int

const longestWord = 64 // bytes; no more of a word is looked at

func newSpeller(lines []line) speller {
	s := speller{}
	for i, l := range lines {
		whole := l.text // without the halves of broken words
		if i > 0 && endsInHyphen(lines[i-1].text) {
			_, whole, _ = strings.Cut(whole, " ")
		}
		if endsInHyphen(whole) {
			whole = whole[:strings.LastIndexByte(whole, ' ')+1]
		}
		isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }
		for word := range strings.FieldsFuncSeq(strings.ToLower(whole), isSeparator) {
			before := ""
			for part := range strings.SplitSeq(word, "-") {
				s[singular(part)]++
				if before != "" {
					s[before+"-"+singular(part)]++
				}
				before = part
			}
		}
	}
	return s
}

func singular(word string) string { return strings.TrimSuffix(word, "s") }

func endsInHyphen(s string) bool { return strings.HasSuffix(s, "-") || strings.HasSuffix(s, "‐") }

// join readies out, which ends with a line, for the next line: it adds a space, or mends a broken word.
func (s speller) join(out []byte, next string) []byte {
	tail := string(out[max(0, len(out)-longestWord):])
	tail = tail[strings.LastIndexAny(tail, " \n")+1:]
	last, size := utf8.DecodeLastRuneInString(tail)
	stem, head := tail[:len(tail)-size], next[:min(len(next), longestWord)]
	address := strings.Contains(tail, "://") || strings.HasPrefix(tail, "www.")
	switch {
	case address && (last == '-' || last == '.' && startsLower(next)), last == ':' && strings.HasPrefix(next, "//"),
		stem != "" && strings.ContainsRune("–—/", last),
		unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return out
	case stem == "" || !endsInHyphen(tail):
		return append(out, ' ')
	}
	left := strings.ToLower(stem[len(strings.TrimRightFunc(stem, unicode.IsLetter)):])
	right := strings.ToLower(head[:len(head)-len(strings.TrimLeftFunc(head, unicode.IsLetter))])
	guess, _ := strings.CutPrefix(text.Tidy(tail+"\n"+head), text.Tidy(stem))
	if strings.HasPrefix(guess, "- ") { // micro- and nanoscale
		return append(out, ' ')
	}
	if s.hyphenates(left, right, strings.HasPrefix(guess, "-")) {
		return out
	}
	return out[:len(out)-size]
}

// hyphenates reports whether a hyphen belongs between two runs of letters. The document's own spelling counts
// most, then whether both are words by themselves, then the guess from general rules.
func (s speller) hyphenates(left, right string, guess bool) bool {
	solid, hyphenated := s[singular(left+right)], s[left+"-"+singular(right)]
	switch {
	case left == "" || right == "":
		return true
	case solid != hyphenated:
		return hyphenated > solid
	}
	isWord := func(w string) bool { return len(w) >= 4 && s[singular(w)] > 0 }
	return guess || isWord(right) && len(left) > 5 && (isWord(left) || strings.HasSuffix(left, "ly"))
}
