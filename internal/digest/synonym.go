package digest

import (
	"cmp"
	"slices"
)

// Synonym says that papers give a term as another name for one that is at least as common.
type Synonym struct {
	Term      string `json:"term"`
	Preferred string `json:"preferred"`
	Documents int    `json:"documents"`
}

// minGlosses is how many papers must put one term in brackets after another to make them synonyms without the model's
// word for it. A single pair of brackets holds an example as often as a name.
const minGlosses = 2

// synonyms gives each term its best attested one. Each leads to a commoner term, so they make no circle.
func (p *Plan) synonyms(c *Counts) []Synonym {
	var stated Table
	stated.merge(c.Synonyms)
	for a, row := range c.Glosses {
		for b, n := range row {
			isKind := c.Hyponyms[a][b]+c.Hyponyms[b][a] >= n
			if n >= minGlosses && !isKind {
				stated.add(a, b, max(0, n-stated[a][b]))
			}
		}
	}
	var preferred Table
	for a, row := range stated {
		for b, n := range row {
			if p.Entries[a].Number > p.Entries[b].Number {
				preferred.add(a, b, n)
			} else {
				preferred.add(b, a, n)
			}
		}
	}
	synonyms := []Synonym{}
	for key, row := range preferred {
		best := row.commonest()
		synonyms = append(synonyms, Synonym{
			Term: p.Entries[key].Name, Preferred: p.Entries[best].Name, Documents: row[best],
		})
	}
	slices.SortFunc(synonyms, func(a, b Synonym) int {
		return cmp.Or(b.Documents-a.Documents, cmp.Compare(a.Preferred, b.Preferred), cmp.Compare(a.Term, b.Term))
	})
	return synonyms
}
