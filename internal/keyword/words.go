package keyword

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/text"
)

// role is where in a keyword a token may stand.
type role uint8

const (
	nowhere role = iota // punctuation, most stop words, and side matter
	inside              // "of"
	numeral             // anywhere, beside a word
	anywhere
)

// word is what the search for candidates knows of a token.
type word struct {
	key  string // what its variants share
	role role
	// continuesName says that it and the token before are parts of one name, which no keyword cuts.
	continuesName bool
}

// wordsOf describes the tokens of the reading of s.
func (l *language) wordsOf(r *encoder.Reading, s string) []word {
	words := make([]word, len(r.Tokens))
	known := map[string]word{}
	for first := 0; first < len(words); {
		end := first + 1
		for end < len(words) && r.Tokens[end].Sentence == r.Tokens[first].Sentence {
			end++
		}
		l.describeSentence(words[first:end], r.Tokens[first:end], known)
		first = end
	}
	for _, span := range append(sideMatter(s), keyphrase.FindBoilerplate(s)...) {
		tokens := r.TokensIn(span)
		clear(words[tokens.Lo:tokens.Hi])
	}
	return words
}

func (l *language) describeSentence(words []word, tokens []encoder.Token, known map[string]word) {
	for i, token := range tokens {
		form := token.Form
		if isShouted(tokens, i) {
			form = strings.ToLower(form)
		}
		w, ok := known[form]
		if !ok {
			w = l.describe(form)
			known[form] = w
		}
		words[i] = w
	}

	if !l.capitalisesNouns {
		markNames(words, tokens)
	}
}

// markNames finds a sentence's names by their capitals.
func markNames(words []word, tokens []encoder.Token) {
	// In a heading every word has a capital, and none is a name for that.
	capitalised, plain := 0, 0
	for i, token := range tokens {
		if words[i].role == anywhere && isCapitalised(token.Form) {
			capitalised++
		} else if words[i].role == anywhere {
			plain++
		}
	}
	if plain == 0 || capitalised > 2*plain {
		return
	}
	isName := func(i int) bool { return words[i].role == anywhere && isCapitalised(tokens[i].Form) }
	for i := 2; i < len(tokens); i++ { // the first word has its capital anyway
		words[i].continuesName = isName(i-1) && isName(i)
	}
}

func (l *language) describe(form string) word {
	lower := strings.TrimSuffix(strings.ToLower(form), ".")
	isAcronym := utf8.RuneCountInString(strings.TrimSuffix(form, "'")) > 1 && isInCapitals(form) // WHO, IT
	switch {
	case !text.IsWord(form) || strings.Contains(lower, "://") || strings.Contains(lower, "@"):
		return word{}
	case l.linkingWords[lower] && !isAcronym:
		return word{key: lower, role: inside}
	case l.stopWords[lower] && !isAcronym:
		return word{}
	case !strings.ContainsFunc(form, unicode.IsLetter) || utf8.RuneCountInString(form) == 1 && form[0] < utf8.RuneSelf:
		return word{key: lower, role: numeral}
	case l.inflected && !isAcronym:
		return word{key: l.stem(lower), role: anywhere}
	}
	return word{key: keyphrase.Key(form), role: anywhere}
}

// isShouted tells a word of a heading in capitals from an acronym, by the long words in capitals beside it.
func isShouted(tokens []encoder.Token, i int) bool {
	const longestAcronym = 5
	if !isInCapitals(tokens[i].Form) {
		return false
	}
	for _, step := range []int{-1, 1} {
		for distance := 1; distance <= maxWords; distance++ {
			j := i + step*distance
			if j < 0 || j >= len(tokens) || !isInCapitals(tokens[j].Form) {
				break
			}
			if len(tokens[j].Form) > longestAcronym {
				return true
			}
		}
	}
	return false
}

func isInCapitals(form string) bool {
	return !strings.ContainsFunc(form, unicode.IsLower) && strings.ContainsFunc(form, unicode.IsUpper)
}

// isCapitalised holds for "Korea", but not for "DNA".
func isCapitalised(form string) bool {
	first, size := utf8.DecodeRuneInString(form)
	second, _ := utf8.DecodeRuneInString(form[size:])
	return unicode.IsUpper(first) && unicode.IsLower(second)
}
