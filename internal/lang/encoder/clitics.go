package encoder

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// A clitic is written as one word with its neighbour, and is stressed with it, but is no part of a term: the article of
// "l'énergie", and the particle of "정부는".

var (
	// elision matches the short words that French, Italian and Catalan join to a vowel, and that vowel.
	elision = regexp.MustCompile(`^(?i)((?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|` +
		`un|quest|(?:a|da|de|ne|que|su)ll)['’])([aeiouyhàâäáéèêëíîïóòôöúùûœæ])`)
	// particle matches a Korean word that ends as if with a particle. The second group has those that end no noun of
	// three syllables, and the third those that may.
	particle = regexp.MustCompile(`^(..+?)(?:((?:에서|에게|으로|부터|까지|에)[는도의]?|[은는을를]|이다|입니다|이며|처럼|보다)|([이가의와과로도만]))$`)
)

// withCliticsApart cuts the tokens of s that hold a clitic in two.
func (e *Encoder) withCliticsApart(s string, tokens, sentences []text.Span) []text.Span {
	apart := make([]text.Span, 0, len(tokens))
	for _, token := range tokens {
		opensSentence := len(sentences) > 0 && sentences[0].Start == token.Start
		if opensSentence {
			sentences = sentences[1:]
		}
		word := token.In(s)
		if at := max(elisionEnd(word, opensSentence), e.particleStart(word)); at > 0 {
			apart = append(apart, text.Span{Start: token.Start, End: token.Start + at})
			token.Start += at
		}
		apart = append(apart, token)
	}
	return apart
}

// elisionEnd returns the length of the word's elided start, or 0. A name such as "L'Oréal" keeps its own, where its
// capital shows that it is one.
func elisionEnd(word string, opensSentence bool) int {
	if !strings.ContainsAny(word, "'’") {
		return 0
	}
	match := elision.FindStringSubmatch(word)
	if match == nil {
		return 0
	}
	isName := startsWithCapital(match[1]) && startsWithCapital(match[2]) && strings.ContainsFunc(word, unicode.IsLower)
	if isName && !opensSentence {
		return 0
	}
	return len(match[1])
}

func startsWithCapital(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}

// particleStart returns where the word's particle starts, or 0. A syllable that may also end a noun is taken for one
// only if the tokenizer makes it a piece of its own.
func (e *Encoder) particleStart(word string) int {
	if last, _ := utf8.DecodeLastRuneInString(word); !unicode.Is(unicode.Hangul, last) {
		return 0
	}
	match := particle.FindStringSubmatch(word)
	if match == nil {
		return 0
	}
	start := len(match[1])
	if match[3] != "" {
		pieces := e.tokenizer.Append(nil, word)
		if len(pieces) == 0 || pieces[len(pieces)-1].Start != start {
			return 0
		}
	}
	return start
}
