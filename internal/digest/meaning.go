package digest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/keyphrase"
)

// A document that uses an abbreviation without defining it is taken to mean what the others define it as, if
// they agree and are not too few. Nine in ten agree, since a model's stray span gives even "DNA" a second meaning.
// Two letters mean so many things that it takes several documents to settle them: one paper's "gravitational waves
// (GW)" says nothing about another's GW approximation.
const (
	minAgreement            = 0.9
	usesPerDefinition       = 10
	definitionsOfTwoLetters = 3
)

// meanings returns, by key, the abbreviations that the corpus leaves in no doubt.
func meanings(c *Counts) map[string]Definition {
	sure := map[string]Definition{}
	for short, longs := range c.Definitions {
		long := longs.commonest()
		undefined, isWord := c.Undefined[short], false
		if t := c.Terms[short]; t != nil {
			undefined, isWord = max(undefined, t.Documents), !isUsedAsAbbreviation(c, short)
		}
		_, chained := c.Definitions[long]
		agreed := float64(longs[long]) >= minAgreement*float64(longs.total())
		tooFew := undefined > usesPerDefinition*longs[long] ||
			utf8.RuneCountInString(short) <= 2 && longs[long] < definitionsOfTwoLetters
		if agreed && !tooFew && !isWord && !chained {
			spellings := c.Terms[long].Abbreviations.ranked()
			i := slices.IndexFunc(spellings, func(s string) bool { return keyphrase.Key(s) == short })
			sure[short] = Definition{Short: spellings[i], Term: long}
		}
	}
	return sure
}

// isUsedAsAbbreviation reports whether a term is written as some document writes an abbreviation. The key does not
// tell, since a system called SPACE shares its key with the word "space".
func isUsedAsAbbreviation(c *Counts, key string) bool {
	t := c.Terms[key]
	if t == nil {
		return false
	}
	name := strings.TrimSuffix(t.Forms.commonest(), "s")
	for long := range c.Definitions[key] {
		if defined := c.Terms[long].Abbreviations; defined[name] > 0 || defined[name+"s"] > 0 {
			return true
		}
	}
	return false
}
