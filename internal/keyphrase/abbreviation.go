package keyphrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// Abbreviates reports whether short can stand for long, much as Schwartz and Hearst (2003) decide it: its letters
// occur in long in order, and the first starts long. Since long is given and not searched for, the last letter must
// also fall in one of its last two words, and a short form without capitals must be just the initials.
func Abbreviates(short, long string) bool {
	const maxShort, maxLong = 12, 200 // characters, bytes
	if len(short) >= len(long) || len(long) > maxLong {
		return false
	}
	short, long = withoutShortPlural(text.Tidy(short)), withoutArticle(text.Tidy(long))
	if utf8.RuneCountInString(short) > maxShort || strings.Count(short, " ") > 1 || strings.ContainsAny(short, ",;=") {
		return false
	}
	letters := []rune(strings.ToLower(strings.Join(alphanumericRuns(short), "")))
	words := alphanumericRuns(strings.ToLower(long))
	if len(letters) < 2 || len(words) == 0 || len(words) > min(len(letters)+5, 2*len(letters)) {
		return false
	}
	if slices.Contains(words, string(letters)) || len(strings.Join(words, "")) < len(letters)+2 {
		return false // it shortens nothing
	}
	isInitial := func(letter rune, word string) bool { return strings.HasPrefix(word, string(letter)) }
	if !strings.ContainsFunc(short, unicode.IsUpper) {
		return len(letters) > 2 && slices.EqualFunc(letters, words, isInitial)
	}
	if capitals, small := countCases(short); capitals == 1 && small == 1 && len(letters) == 2 && len(words) > 1 {
		// More often an example than a definition: "magnetic atoms (Mn)", but "Reynolds number (Re)".
		return strings.HasPrefix(words[0], string(letters)) ||
			isInitial(letters[0], words[0]) && isInitial(letters[1], words[len(words)-1])
	}
	return spellsOut(letters, words)
}

// spellsOut reports whether the letters can be found in the words, both in lower case.
func spellsOut(letters []rune, words []string) bool {
	digit := slices.Index([]string{"zero", "one", "two", "three", "four"}, words[0])
	if digit >= 0 && letters[0] == rune('0'+digit) {
		words[0] = string(letters[0]) // 2D
	} else if letters[0] == 'x' && strings.HasPrefix(words[0], "ex") {
		words[0] = words[0][1:] // XML
	}
	rest, ok := strings.CutPrefix(strings.Join(words, " "), string(letters[0]))
	if !ok {
		return false
	}
	// Matching from the right finds the latest place for the last letter.
	found := 0
	for _, r := range slices.Backward(letters[1:]) {
		at := strings.LastIndex(rest, string(r))
		if at < 0 && unicode.IsDigit(r) {
			continue // TiO2
		}
		if at < 0 || found == 0 && strings.Count(rest[at:], " ") > 1 {
			return false
		}
		rest = rest[:at]
		found++
	}
	return found > 0
}

func alphanumericRuns(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Abbreviations returns the pairs of phrases that doc defines as "long form (SHORT)" or "SHORT (long form)", in order
// of position. Each holds the index in doc.Phrases of the long form, then of the short one.
func Abbreviations(doc text.Document) [][2]int {
	endingAt := map[int][]int{}
	for i, p := range doc.Phrases {
		endingAt[p.End] = append(endingAt[p.End], i)
	}
	var pairs [][2]int
	for inner, p := range doc.Phrases {
		end, ok := beforeBracket(doc.Text, p.Span)
		if !ok {
			continue
		}
		for _, outer := range slices.Backward(endingAt[end]) { // shortest first
			if abbreviatesEnd(p.Text, doc.Phrases[outer].Text) {
				pairs = append(pairs, [2]int{outer, inner})
				break
			}
			if Abbreviates(doc.Phrases[outer].Text, p.Text) {
				pairs = append(pairs, [2]int{inner, outer})
				break
			}
		}
	}
	return pairs
}

// abbreviatesEnd also lets long start with a word that short leaves out, as in "powder X-ray diffraction (XRD)". Only
// brackets and three letters or more make that safe.
func abbreviatesEnd(short, long string) bool {
	_, end, _ := strings.Cut(text.Tidy(long), " ")
	return Abbreviates(short, long) || len(withoutShortPlural(short)) > 2 && Abbreviates(short, end)
}

// beforeBracket reports whether p is the first item in a pair of brackets, and where the text before them ends.
func beforeBracket(s string, p text.Span) (end int, ok bool) {
	const padding = " \t\r\n\u00a0\u2009\"“”"
	before, after := strings.TrimRight(s[:p.Start], padding), strings.TrimLeft(s[p.End:], padding)
	opens := strings.HasSuffix(before, "(") || strings.HasSuffix(before, "[")
	closes := after != "" && strings.Contains(")],;", after[:1])
	if !opens || !closes {
		return 0, false
	}
	return len(strings.TrimRight(before[:len(before)-1], padding)), true
}

// splitDefinition takes apart a single phrase of the form "long form (SHORT)" or "SHORT (long form)". Any other phrase
// comes back as long.
func splitDefinition(phrase string) (long, short string) {
	if outer, inner, ok := strings.Cut(phrase, " ("); ok && strings.HasSuffix(inner, ")") {
		inner = strings.TrimSuffix(inner, ")")
		switch {
		case Abbreviates(inner, outer):
			return outer, inner
		case Abbreviates(outer, inner):
			return inner, outer
		}
	}
	return phrase, ""
}
