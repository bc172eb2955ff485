package lexicon

import (
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/salient/salient/internal/keyphrase"
)

// word is what a search needs to know of one.
type word struct {
	key string // when it stands alone
	// forms holds what it adds to a folded key inside a term and, if that differs, as the term's head, which may be a
	// plural.
	forms []string
}

// Making keys would be most of the work, so the first words that are met are cached. They include the common ones.
const maxCachedWords, maxCachedLength = 50_000, 40

var (
	wordCache   sync.Map
	cachedWords atomic.Int32
)

func wordOf(s string) *word {
	if w, ok := wordCache.Load(s); ok {
		return w.(*word)
	}
	// Underscores stand for a term's other words.
	inner := fold(keyphrase.Key("_ " + s + " _"))
	head := fold(keyphrase.Key("_ " + strings.ToLower(s)))
	inner = strings.TrimSuffix(strings.TrimPrefix(inner, "_"), "_")
	head = strings.TrimPrefix(head, "_")
	w := &word{key: keyphrase.Key(s), forms: []string{inner}}
	if head != inner {
		w.forms = append(w.forms, head)
	}
	if len(s) <= maxCachedLength && cachedWords.Load() < maxCachedWords {
		cachedWords.Add(1)
		wordCache.Store(strings.Clone(s), w)
	}
	return w
}

// IsShouted reports whether s has several words, and capitals but no small letters.
func IsShouted(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsLower) && strings.Contains(s, " ") && IsAcronym(s)
}

// IsAcronym reports whether a word has two capitals or more.
func IsAcronym(word string) bool {
	return strings.IndexFunc(word, unicode.IsUpper) != strings.LastIndexFunc(word, unicode.IsUpper)
}

// IsFunctionWord reports whether a word, in any case, is one of English grammar.
func IsFunctionWord(word string) bool { return functionWords[strings.ToLower(word)] }

var functionWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`a about after all also am an and any are as at be been before between both but
		by can could do does each for from had has have he here how however i if in into is it its may me might more
		most much must my no not of off on only or other our out over same she should so some such than that the their
		them then there these they this those through thus to under up us very via was we were what when where whether
		which while who why will with within without would you`) {
		set[word] = true
	}
	return set
}()
