package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Superscript returns plain text for what is raised after the text before it. A citation is set apart from its word,
// as in "boron nitride [14]". An exponent stays raised, so that 10⁵ does not become 105. The rest runs on, as people
// type it: cm2, Ca2+, 13C, 2nd.
func Superscript(before, raised string) string {
	const longestBase = 32
	before = before[max(0, len(before)-longestBase):]
	stem := strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	base := before[len(stem):]
	last, _ := utf8.DecodeLastRuneInString(before)
	switch {
	case raised == "" || before == "" || unicode.IsSpace(last):
		return raised
	case cites(base, last, raised):
		return " [" + strings.Trim(raised, "[]() ") + "]"
	case unicode.IsDigit(last) && !slices.Contains([]string{"st", "nd", "rd", "th"}, raised):
		return Exponent(raised)
	}
	return raised
}

// cites reports whether what is raised numbers references. The base is the word that it touches, if any, and last is
// the character before it.
func cites(base string, last rune, raised string) bool {
	numbers := strings.Trim(raised, "[]() ")
	isNumbers := numbers != "" && strings.Trim(numbers, "0123456789,-–− ") == ""
	if !isNumbers || !unicode.IsDigit(rune(numbers[0])) || !unicode.IsDigit(rune(numbers[len(numbers)-1])) {
		return false
	}
	if strings.ContainsAny(raised, "[,-–") {
		return true
	}
	if base == "" {
		return strings.ContainsRune(".,;:?!”’\"", last) || last == ')' && numbers != "2" && numbers != "3"
	}
	const longestSymbol = 2 // cm, sp, R
	return strings.ContainsFunc(base, unicode.IsLetter) && utf8.RuneCountInString(base) > longestSymbol
}

// Exponent writes s in raised characters, or behind a caret if Unicode has none for some of it.
func Exponent(s string) string {
	plain := []rune("0123456789+-−–=()ni")
	raised := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ")
	var out strings.Builder
	for _, r := range s {
		i := slices.Index(plain, r)
		if i < 0 && (unicode.IsLetter(r) || strings.ContainsAny(s, "0123456789")) {
			return "^" + s
		}
		if i >= 0 {
			r = raised[i]
		}
		out.WriteRune(r)
	}
	return out.String()
}
