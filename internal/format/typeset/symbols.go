package typeset

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// In capitals 50 µg would read as 50 MG, and mW as MW. This file finds the letters whose case carries meaning.

var (
	letters = regexp.MustCompile(`[\pL\pM]+(?:['’][\pL\pM]+)*`)
	// The path of a link may depend on its case.
	address = regexp.MustCompile(`\S+://\S+|\S+\.\pL{2,}/\S+`)
	// unit matches the SI's units and their usual companions, with or without a prefix.
	unit = regexp.MustCompile(`^(?:(?:[fpnumcdhkMGTP]|da)?` +
		`(?:g|m|s|l|L|t|b|B|mol|cd|Hz|Pa|Wb|lm|lx|Bq|Gy|Sv|eV|Da|Wh|Ah|Nm|bar|cal|bit|bps|bp|rad|Ci)` +
		`|[KMGT]i?[bB]|h|d|k|x|ha|kn|cc|mcg|min|ppm|ppb|rpm|bpm|dpi|fps|mph|kph|psi|atm|oz|lbs?|ft|yd` +
		`|(?:мк|[нмсдк])?(?:г|м|с|л|моль|Вт|Гц|Па)|ч|т|ккал)$`)

	// Units that are words too. They count only after a number or beside a slash.
	unitsOrWords = strings.Fields("bar bit cal min rad ha dam dal hm um Ms Mt Pa Da Ah Ci ps mol")
	// Words that the pattern takes for units. They never count.
	notUnits = strings.Fields("pm das dat dab")
	// The elements of two letters, but for those that are English words, such as He, In and No.
	elements = strings.Fields("Li Mg Cl Ar Sc Cr Mn Fe Co Cu Zn Ga Ge Br Kr Rb Sr Zr Nb Tc Ru Rh Pd Ag Cd Sn Sb Xe " +
		"Cs Ba Pr Nd Pm Sm Gd Tb Dy Tm Yb Lu Hf Pt Hg Tl Pb Bi Rn Fr Ra Ac Th Np Pu Cm Bk Cf")
	// Elements that begin sentences in other languages. They count elsewhere in a sentence.
	elementsOrWords = strings.Fields("Ne Na Al Si Ca Ti Ni Se Mo Te Ce Eu Er Ta Ir Au Po")
	ordinals        = strings.Fields("st nd rd th")
)

// findSymbols says of each byte of s whether it belongs to a unit, a symbol, a formula or an address.
func findSymbols(s string) []bool {
	cased := make([]bool, len(s))
	keep := func(at []int) {
		for i := at[0]; i < at[1]; i++ {
			cased[i] = true
		}
	}
	for _, at := range address.FindAllStringIndex(s, -1) {
		keep(at)
	}
	words := letters.FindAllStringIndex(s, -1)
	inGreek := slices.ContainsFunc(words, func(at []int) bool { return isGreekWord(s[at[0]:at[1]]) })
	for _, at := range words {
		word := s[at[0]:at[1]]
		hasGreekSymbol := strings.ContainsRune(word, 'µ') || !inGreek && strings.ContainsFunc(word, isGreek)
		if hasGreekSymbol || isSymbol(s[:at[0]], word, s[at[1]:]) {
			keep(at)
		}
	}
	return cased
}

// isSymbol judges a run of letters by itself and by the text before and after it.
func isSymbol(before, word, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	// Past a space or a hyphen, as in "5 mg" and "a 5-mg dose".
	left, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(strings.TrimSuffix(before, "-"), unicode.IsSpace))
	right, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, unicode.IsSpace))
	length := utf8.RuneCountInString(word)

	switch {
	case hasInnerCapital(word), slices.Contains(elements, word):
		return true
	case slices.Contains(elementsOrWords, word) && (unicode.IsLetter(left) || left == ','):
		return true
	case unicode.IsNumber(previous): // 5mg, 10k, '90s
		return !slices.Contains(ordinals, word) && (length <= 3 || isUnit(word))
	case unicode.IsNumber(next): // m², Ca2+
		return length <= 3
	case length <= 2 && word != "a" && (isOperator(previous) || isOperator(next)):
		return true
	case length == 1 && word != "a" && (isOperator(left) || isOperator(right)): // n = 5
		return true
	case length == 1 && next == '-' && strings.Contains("nptkz", word): // p-value, n-type
		return true
	case unicode.IsNumber(left) || previous == '/' || next == '/' || previous == '·' || next == '·':
		return isUnit(word)
	}
	return length > 1 && isUnit(word) && !slices.Contains(unitsOrWords, word)
}

func isUnit(word string) bool {
	// Greek text, too, writes micrograms with its own letter.
	word = strings.Replace(word, "μ", "u", 1)
	return unit.MatchString(word) && !slices.Contains(notUnits, word)
}

// hasInnerCapital reports whether a capital follows a small letter, as in mW, pH and NaCl.
func hasInnerCapital(word string) bool {
	small := strings.IndexFunc(word, unicode.IsLower)
	return small >= 0 && strings.ContainsFunc(word[small:], unicode.IsUpper)
}

func isOperator(r rune) bool { return unicode.Is(unicode.Sm, r) || r == '^' }

func isGreek(r rune) bool { return unicode.Is(unicode.Greek, r) }

// isGreekWord tells the language from symbols, which stand alone or among Latin letters.
func isGreekWord(word string) bool {
	const shortestWord = 4
	allGreek := !strings.ContainsFunc(word, func(r rune) bool { return !isGreek(r) && !unicode.IsMark(r) })
	return allGreek && utf8.RuneCountInString(word) >= shortestWord
}
