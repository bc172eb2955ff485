package keyphrase

import (
	"strings"
	"sync"
	"unicode"

	"github.com/salient/salient/text"
)

// Key returns a string that the variants of a phrase share: singular and plural, with a hyphen, a space or neither,
// in British or American spelling, with or without a possessive, an article or its own abbreviation in brackets, and in
// any case unless case carries meaning, as in CO and Co, TiN and tin. It is for comparing, not for showing.
func Key(phrase string) string {
	phrase, _ = splitDefinition(text.Tidy(phrase))
	phrase = withoutArticle(phrase)
	words := strings.FieldsFunc(phrase, isJoiner)
	shouted := len(words) > 1 && !strings.ContainsFunc(phrase, unicode.IsLower)
	var key strings.Builder
	for i, word := range words {
		isHead := i == len(words)-1 || strings.EqualFold(words[i+1], "of") // degrees of freedom
		if i > 0 && unicode.IsDigit(rune(word[0])) && unicode.IsDigit(rune(words[i-1][len(words[i-1])-1])) {
			key.WriteByte('-') // 1-2 is not 12
		}
		word = withoutShortPlural(withoutPossessive(word))
		capitals, small := countCases(word)
		acronym := capitals > 1 && small == 0 && capitals <= maxSymbol && !shouted
		switch lower := strings.ToLower(word); {
		case caseMatters(lower, capitals, small, len(words) == 1):
			key.WriteString(word)
		case isHead && !acronym:
			key.WriteString(american(singular(lower)))
		default:
			key.WriteString(american(lower))
		}
	}
	if strings.HasSuffix(phrase, "-") {
		key.WriteByte('-') // a charge
	}
	return key.String()
}

// maxSymbol is the most letters in a word whose capitals are taken to mean something. Longer ones, such as LiDAR
// and LASER, are written in many ways.
const maxSymbol = 4

func caseMatters(lower string, capitals, small int, alone bool) bool {
	switch letters := capitals + small; {
	case capitals == 0 || letters > maxSymbol:
		return false
	case alone:
		return letters <= 2 || capitals > 1
	case letters == 2:
		return lower != "of" && lower != "to" && lower != "on" && lower != "by"
	}
	return capitals > 1 && small > 0
}

func countCases(word string) (capitals, small int) {
	for _, r := range word {
		if unicode.IsUpper(r) {
			capitals++
		} else if unicode.IsLower(r) {
			small++
		}
	}
	return capitals, small
}

func isJoiner(r rune) bool { return r == ' ' || r == '-' || r == '–' }

// withoutArticle leaves a capital A, which is as often a name: A site.
func withoutArticle(phrase string) string {
	first, rest, ok := strings.Cut(phrase, " ")
	if ok && (first == "a" || strings.EqualFold(first, "an") || strings.EqualFold(first, "the")) {
		return rest
	}
	return phrase
}

// withoutShortPlural makes CNTs into CNT, but leaves Cs and GaAs.
func withoutShortPlural(word string) string {
	if stem, ok := strings.CutSuffix(word, "s"); ok && len(stem) >= 2 {
		if capitals, small := countCases(stem[len(stem)-2:]); capitals > 0 && small == 0 {
			return stem
		}
	}
	return word
}

// singular takes a word in lower case.
func singular(word string) string {
	if len(word) <= 3 {
		return word
	}
	for _, rule := range pluralEndings() {
		if stem, ok := strings.CutSuffix(word, rule[0]); ok {
			return stem + rule[1]
		}
	}
	return word
}

// pluralEndings pairs the ending of a plural with that of its singular. The first that fits is used.
var pluralEndings = sync.OnceValue(func() (rules [][2]string) {
	const table = `spectra:spectrum criteria:criterion phenomena:phenomenon maxima:maximum
		minima:minimum bacteria:bacterium media:medium automata:automaton quanta:quantum momenta:momentum corpora:corpus
		nuclei:nucleus radii:radius stimuli:stimulus moduli:modulus fungi:fungus loci:locus mulae:mula mice:mouse
		matrices:matrix vortices:vortex vertices:vertex indices:index helices:helix
		yses:ysis theses:thesis gnoses:gnosis gases:gas lenses:lens lens:lens biases:bias bias:bias viruses:virus
		caches:cache niches:niche lanches:lanche movies:movie news:news
		sses:ss xes:x ches:ch shes:sh ies:y ss:ss us:us is:is s:`
	for rule := range strings.FieldsSeq(table) {
		plural, single, _ := strings.Cut(rule, ":")
		rules = append(rules, [2]string{plural, single})
	}
	return rules
})
