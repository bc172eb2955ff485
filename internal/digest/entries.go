package digest

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// maxPaired is how many tasks, and how many processes, are counted in pairs. It bounds the pairs at its square.
const maxPaired = 500

// maxMeanings is how many meanings of an ambiguous abbreviation are named.
const maxMeanings = 8

// A document that uses an abbreviation without defining it is taken to mean what the others define it as, if
// they agree and are not too few. Nine in ten agree, since a model's stray span gives even "DNA" a second meaning.
// Two letters mean so many things that it takes several documents to settle them: one paper's "gravitational waves
// (GW)" says nothing about another's GW approximation.
const (
	leastAgreement          = 0.9
	usesPerDefinition       = 10
	definitionsOfTwoLetters = 3
)

// documentsPerAbbreviation keeps one paper's own shorthand, such as "graphene (Gr)", from labelling a common term.
const documentsPerAbbreviation = 10

// Entry is what the census settled about a term.
type Entry struct {
	Name         string   `json:"name"`
	Type         string   `json:"type"`
	Abbreviation string   `json:"abbreviation,omitempty"`
	Meanings     []string `json:"meanings,omitempty"` // of an abbreviation that stays apart
	Paired       bool     `json:"paired,omitempty"`
}

// settle makes the census's plan into the last pass's.
func (p *Plan) settle(c *Counts) {
	p.Sieve, p.Meanings, p.Omit = nil, meanings(c), maps.Clone(p.Omit)
	var longForms []string
	for short, longs := range c.Definitions {
		if p.Omit[strings.ToLower(short)] {
			longForms = slices.AppendSeq(longForms, maps.Keys(longs))
		}
	}
	for _, long := range longForms {
		p.Omit[strings.ToLower(long)] = true
	}

	var documents Tally[string]
	var types Table
	for key, t := range c.Terms {
		if long, ok := p.Meanings[key]; ok {
			key = long
		}
		if !p.omits(key) {
			documents.add(key, t.Documents)
			types.merge(Table{key: t.Types})
		}
	}
	keys := documents.ranked()
	if limit := p.Options.Terms; len(keys) > limit {
		// Terms that tie at the limit are dropped together, unless they are all there is.
		p.Floor = max(p.Floor, min(documents[keys[limit]]+1, documents[keys[0]]))
		keys = keys[:limit]
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return documents[key] < p.Floor })

	p.Entries = make(map[string]Entry, len(keys))
	var ranks Tally[string]
	for _, key := range keys {
		t := c.Terms[key]
		e := Entry{Name: t.Forms.commonest(), Type: types[key].commonest()}
		if t.Abbreviations.total()*documentsPerAbbreviation >= t.Documents {
			e.Abbreviation = t.Abbreviations.commonest()
		}
		if isUsedAsAbbreviation(c, key) {
			longs := c.Definitions[key].ranked()
			for _, long := range longs[:min(len(longs), maxMeanings)] {
				e.Meanings = append(e.Meanings, c.Terms[long].Forms.commonest())
			}
		}
		ranks.add(e.Type, 1)
		e.Paired = (e.Type == text.Task || e.Type == text.Process) && ranks[e.Type] <= maxPaired
		p.Entries[key] = e
	}
}

// meanings returns the long form's key for each abbreviation that is used without a definition, and that the
// corpus leaves in no doubt.
func meanings(c *Counts) map[string]string {
	sure := map[string]string{}
	for short, longs := range c.Definitions {
		long := longs.commonest()
		_, chained := c.Definitions[long]
		if !chained && isUsedAsAbbreviation(c, short) &&
			(utf8.RuneCountInString(short) > 2 || longs[long] >= definitionsOfTwoLetters) &&
			float64(longs[long]) >= leastAgreement*float64(longs.total()) &&
			c.Terms[short].Documents <= usesPerDefinition*longs[long] {
			sure[short] = long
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
