package digest

import (
	"maps"
	"slices"
)

// Section is a ranked list of terms: those of a type, the model's keywords, or the authors'.
type Section struct {
	Type    string // Keyword for both lists of keywords
	Authors bool
	Terms   []Term
}

// Count returns what a term is ranked by: the documents that have it, or those that have it as a keyword.
func (s Section) Count(t Term) int {
	switch {
	case s.Authors:
		return t.AuthorKeywordDocuments
	case s.Type == Keyword:
		return t.KeywordDocuments
	}
	return t.Documents
}

// Sections returns those that have terms. A keyword that is also a phrase stands under its type as well.
func (d *Digest) Sections() []Section {
	byType := map[string][]Term{}
	keywords, authors := Section{Type: Keyword}, Section{Type: Keyword, Authors: true}
	for _, t := range d.Terms {
		if t.Type != Keyword {
			byType[t.Type] = append(byType[t.Type], t)
		}
		if t.KeywordDocuments > 0 || t.Type == Keyword && t.AuthorKeywordDocuments == 0 {
			keywords.Terms = append(keywords.Terms, t)
		}
		if t.AuthorKeywordDocuments > 0 {
			authors.Terms = append(authors.Terms, t)
		}
	}
	var sections []Section
	for _, kind := range inReportOrder(slices.Collect(maps.Keys(byType))) {
		sections = append(sections, Section{Type: kind, Terms: byType[kind]})
	}
	for _, s := range []Section{keywords, authors} {
		if len(s.Terms) > 0 {
			slices.SortStableFunc(s.Terms, func(a, b Term) int { return s.Count(b) - s.Count(a) })
			sections = append(sections, s)
		}
	}
	return sections
}

// Top returns a digest of the first n terms of each section, with the hyponyms, synonyms and pairs among them.
func (d *Digest) Top(n int) *Digest {
	kept := map[string]bool{}
	for _, s := range d.Sections() {
		for _, t := range s.Terms[:min(n, len(s.Terms))] {
			kept[t.Name] = true
		}
	}
	top := *d
	top.Terms = where(d.Terms, func(t Term) bool { return kept[t.Name] })
	top.Hyponyms = where(d.Hyponyms, func(h Hyponym) bool { return kept[h.Specific] && kept[h.General] })
	top.Synonyms = where(d.Synonyms, func(s Synonym) bool { return kept[s.Term] && kept[s.Preferred] })
	top.Pairs = where(d.Pairs, func(p Pair) bool { return kept[p.First] && kept[p.Second] })
	return &top
}

func where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
