package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/salient/salient/internal/digest/lexicon"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
)

// maxMeanings is how many meanings of an ambiguous abbreviation are named.
const maxMeanings = 8

// Entry is what the census settled about a term.
type Entry struct {
	Name         string   `json:"name"`
	Type         string   `json:"type"`
	Abbreviation string   `json:"abbreviation,omitempty"`
	Abbreviated  int      `json:"abbreviated,omitempty"` // how many papers give it one
	Meanings     []string `json:"meanings,omitempty"`    // of an abbreviation that stays apart
	// Acronym marks a term that was only ever chosen with capitals, so that SPACE is not found in every "space".
	Acronym bool `json:"acronym,omitempty"`

	// Rank adds these.
	Number int     `json:"number,omitempty"` // by which the papers refer to it
	Paired [2]bool `json:"paired,omitzero"`  // it is on the first side of the pairs, or on the second
	Mapped bool    `json:"mapped,omitempty"`
}

// chooseTerms settles which terms are listed and what they are called, given the census.
func (p *Plan) chooseTerms(c *Counts) {
	p.Meanings, p.Omit = meanings(c), omitted(p.Options.Never, c.Definitions)
	var documents Tally[string]
	var types Table
	for key, t := range c.Terms {
		if d, ok := p.Meanings[key]; ok {
			key = d.Term
		}
		if key != "" && t.Documents > 0 && !p.omits(key) {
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
	for _, key := range keys {
		e := newEntry(c, key, "")
		e.Type = Keyword
		if len(types[key]) > 0 {
			e.Type = types[key].commonest()
		}
		p.Entries[key] = e
	}
	p.Types = inReportOrder(slices.Collect(maps.Keys(c.Types)))
	p.addThesaurus(c)
	p.Lexicon = lexicon.New(p.spellings())
}

// newEntry gives a term all but its type. The name is for a term that the census has not seen.
func newEntry(c *Counts, key, name string) Entry {
	t := c.Terms[key]
	if t == nil {
		return Entry{Name: name, Acronym: isOneAcronym(name)}
	}
	e := Entry{Name: t.Forms.commonest(), Acronym: true}
	for form := range t.Forms {
		e.Acronym = e.Acronym && isOneAcronym(form)
	}
	e.Abbreviation, e.Abbreviated = t.Abbreviations.commonest(), t.Abbreviations.total()
	if isUsedAsAbbreviation(c, key) {
		longs := slices.DeleteFunc(c.Definitions[key].ranked(), func(long string) bool { return long == "" })
		for _, long := range longs[:min(len(longs), maxMeanings)] {
			e.Meanings = append(e.Meanings, c.Terms[long].Forms.commonest())
		}
	}
	return e
}

func isOneAcronym(s string) bool { return lexicon.IsAcronym(s) && !strings.ContainsAny(s, " -") }

// addThesaurus lists the terms that the thesaurus names, under its names and types.
func (p *Plan) addThesaurus(c *Counts) {
	named := p.Options.Thesaurus.Terms
	for _, key := range slices.Sorted(maps.Keys(named)) {
		if p.Omit[strings.ToLower(key)] {
			continue
		}
		e, listed := p.Entries[key]
		if !listed {
			e = newEntry(c, key, "")
			if t := c.Terms[key]; t != nil {
				e.Type = t.Types.commonest()
			}
		}
		e.Name, e.Acronym = named[key].Name, isOneAcronym(named[key].Name)
		e.Type = p.typeNamed(cmp.Or(named[key].Type, e.Type))
		if keyphrase.Key(e.Abbreviation) == key {
			e.Abbreviation = ""
		}
		if !slices.Contains(p.Types, e.Type) {
			p.Types = inReportOrder(append(p.Types, e.Type))
		}
		p.Entries[key] = e
	}
}

// typeNamed returns the type that a user means, who may write it in any case.
func (p *Plan) typeNamed(name string) string {
	if slices.Contains(p.Types, name) {
		return name
	}
	known := slices.Concat(p.Types, format.UsualTypes(), []string{Keyword})
	if i := slices.IndexFunc(known, func(kind string) bool { return strings.EqualFold(kind, name) }); i >= 0 {
		return known[i]
	}
	return name
}

// inReportOrder sorts types: the usual ones first, then the user's own, and the keywords last.
func inReportOrder(types []string) []string {
	place := func(kind string) int {
		usual := format.UsualTypes()
		switch i := slices.Index(usual, kind); {
		case i >= 0:
			return i
		case kind == Keyword:
			return len(usual) + 1
		}
		return len(usual)
	}
	slices.SortFunc(types, func(a, b string) int { return cmp.Or(place(a)-place(b), cmp.Compare(a, b)) })
	return types
}

// spellings returns one spelling of each term, and of each abbreviation and label that counts for one.
func (p *Plan) spellings() []string {
	var all []string
	for key, e := range p.Entries {
		all = append(all, e.Name)
		if named, ok := p.Options.Thesaurus.Terms[key]; ok {
			all = append(append(all, named.Name), named.Labels...)
		}
	}
	for _, d := range p.Meanings {
		if p.lists(d.Term) {
			all = append(all, d.Short)
		}
	}
	return all
}
