package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyphrase"
)

// maxPaired is how many terms of each of the two types are counted in pairs. It bounds the pairs at its square.
const maxPaired = 500

// documentsPerAbbreviation keeps one paper's own shorthand, such as "graphene (Gr)", from labelling a common term.
const documentsPerAbbreviation = 10

// A digest lists each term's papers only up to so many papers, and so many links from a term to a paper.
const (
	MaxListedPapers = 10_000
	MaxListedLinks  = 2_000_000
)

// rank also counts how the texts write each name in capitals and small letters. The one paper that marks a term may
// have it in a heading.
func (p *Plan) rank(c *Counts, doc *Paper) {
	p.countPapers(c, doc)
	for _, u := range doc.uses {
		e, listed := p.Entries[u.key]
		for _, m := range u.mentions {
			if listed && !m.inTitle && strings.EqualFold(m.In(doc.Text), e.Name) {
				c.term(u.key).Forms.add(validUTF8(m.In(doc.Text)), 1)
			}
		}
	}
}

// countPapers counts the papers that have each term, and those that chose it.
func (p *Plan) countPapers(c *Counts, doc *Paper) {
	for _, u := range doc.uses {
		if !p.lists(u.key) {
			continue
		}
		t := c.term(u.key)
		if len(u.mentions) > 0 {
			t.Documents++
		}
		if u.marked() {
			t.Marked++
		}
		if slices.Contains(doc.keywords, u) {
			t.Keyword++
		}
		if slices.Contains(doc.authors, u) {
			t.AuthorKeyword++
		}
	}
}

func (p *Plan) lists(key string) bool {
	_, ok := p.Entries[key]
	return ok
}

// isNamed reports whether the thesaurus names a term, which is then listed however rarely it is chosen.
func (p *Plan) isNamed(key string) bool {
	_, ok := p.Options.Thesaurus.Terms[key]
	return ok
}

// rankTerms drops the terms that are too rare or too everyday after all, and picks those of the pairs and the map.
func (p *Plan) rankTerms(c *Counts) {
	keys := slices.SortedFunc(maps.Keys(c.Terms), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.Terms[b].Documents, c.Terms[a].Documents), cmp.Compare(a, b))
	})
	keys = slices.DeleteFunc(keys, func(key string) bool {
		// The census counts a paper twice if it has a term and, without defining it, the term's abbreviation.
		t := c.Terms[key]
		isRare := max(t.Documents, t.Keyword, t.AuthorKeyword) < p.Floor
		return !p.isNamed(key) && (isRare || p.isEveryday(key, t))
	})
	p.PairTypes = p.pairTypes(c, keys)
	mapped := p.mapped(c, keys)

	entries := make(map[string]Entry, len(keys))
	var paired [2]int
	links := 0
	for number, key := range keys {
		e, t := p.Entries[key], c.Terms[key]
		e.Number = number
		if name := t.Forms.commonest(); !p.isNamed(key) && keyphrase.Key(name) == key {
			e.Name = name
		}
		if e.Abbreviated*documentsPerAbbreviation < t.Documents {
			e.Abbreviation = ""
		}
		for side, kind := range p.PairTypes {
			isOfKind := e.Type == kind || kind == Keyword && t.Keyword > 0
			if isOfKind && paired[side] < maxPaired {
				e.Paired[side] = true
				paired[side]++
			}
		}
		e.Mapped = mapped[key]
		entries[key] = e
		links += t.Documents + t.AuthorKeyword
	}
	p.Entries = entries
	p.ListsPapers = c.Documents <= MaxListedPapers && links <= MaxListedLinks
}

// mapped returns the terms of the map. A term weighs the papers that have it, times those that chose it, so that an
// everyday word that the model marked once does not crowd out the terms of the field.
func (p *Plan) mapped(c *Counts, keys []string) map[string]bool {
	var weights Tally[string]
	for _, key := range keys {
		t := c.Terms[key]
		chosen := t.chosen()
		if p.isNamed(key) {
			chosen = t.Documents
		}
		if t.Documents > 0 {
			weights.add(key, t.Documents*chosen)
		}
	}
	mapped := map[string]bool{}
	for _, key := range weights.ranked()[:min(len(weights), p.Options.MapTerms)] {
		mapped[key] = true
	}
	return mapped
}
