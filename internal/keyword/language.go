package keyword

import (
	"embed"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/porter"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/text"
)

// language is what the search for candidates knows of one.
type language struct {
	code string
	// stemmer, if there is one, tells which keywords repeat each other.
	stemmer func(*snowballstem.Env) bool
	// inflected says that nouns have cases, so that all words with one stem are one term. Elsewhere only plurals are.
	inflected bool
	// capitalisesNouns says that a capital does not show a name.
	capitalisesNouns bool

	// No keyword starts or ends with one of the stopWords, and only the linkingWords among them stand inside one.
	stopWords, linkingWords map[string]bool
}

//go:embed stopwords
var stopWordFiles embed.FS

var english = sync.OnceValue(func() *language {
	return &language{
		code:         "en",
		stemmer:      porter.Stem,
		stopWords:    readStopWords("en"),
		linkingWords: setOf(`of the a and in on for to by with as per`), // as in "quality of life"
	}
})

// languages are those that have a list of stop words. Outside English, the head judges which may link.
var languages = sync.OnceValue(func() []*language {
	others := []*language{
		{code: "fr", stemmer: french.Stem},
		{code: "es", stemmer: spanish.Stem},
		{code: "pt", stemmer: portuguese.Stem},
		{code: "it", stemmer: italian.Stem},
		{code: "de", stemmer: german.Stem, inflected: true, capitalisesNouns: true},
		{code: "nl", stemmer: dutch.Stem},
		{code: "sv", stemmer: swedish.Stem, inflected: true},
		{code: "ru", stemmer: russian.Stem, inflected: true},
		{code: "tr", stemmer: turkish.Stem, inflected: true},
		{code: "ar", stemmer: arabic.Stem, inflected: true},
		{code: "pl"}, {code: "uk"}, {code: "id"}, {code: "hi"}, {code: "zh"}, {code: "ja"}, {code: "ko"}, {code: "th"},
	}
	for _, l := range others {
		l.stopWords = readStopWords(l.code)
		l.linkingWords = l.stopWords
	}
	return append([]*language{english()}, others...)
})

// unlisted is any other language. Every run of its words is a candidate.
var unlisted = &language{}

// leastStopShare is the share of a text's words that a language's stop words must have. Most have 0.2 to 0.5.
const leastStopShare = 0.08

// languageOf returns the language whose stop words are commonest in the text. To an encoder that is not multilingual,
// all text is English.
func languageOf(r *encoder.Reading) *language {
	if !r.Multilingual {
		return english()
	}
	counts, words := map[string]int{}, 0
	for _, token := range r.Tokens {
		if text.IsWord(token.Form) {
			counts[strings.ToLower(token.Form)]++
			words++
		}
	}
	best, most := unlisted, int(leastStopShare*float64(words))
	for _, l := range languages() {
		stops := 0
		for word := range l.stopWords {
			stops += counts[word]
		}
		if stops > most {
			best, most = l, stops
		}
	}
	return best
}

func (l *language) stem(phrase string) string { return stemWith(l.stemmer, phrase) }

func readStopWords(code string) map[string]bool {
	words, err := stopWordFiles.ReadFile("stopwords/" + code + ".txt")
	if err != nil {
		panic(err) // the file is part of the program
	}
	return setOf(string(words))
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
