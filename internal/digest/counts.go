package digest

import (
	"cmp"
	"slices"
)

// maxExamples is how many sentences a term keeps, each from another document.
const maxExamples = 5

// Counts is what one pass has seen of some documents. The zero value has seen none. Terms are named by their keys.
//
// Counts survive encoding/json, and equal counts give equal bytes.
type Counts struct {
	Documents int        `json:"documents,omitempty"`
	Failed    int        `json:"failed,omitempty"`
	Years     Tally[int] `json:"years,omitempty"`

	Cells       Tally[uint32]          `json:"cells,omitempty"`       // Sketch
	Definitions Table                  `json:"definitions,omitempty"` // Census: abbreviation, then long form
	Terms       map[string]*TermCounts `json:"terms,omitempty"`       // Census and Detail
	Hyponyms    Table                  `json:"hyponyms,omitempty"`    // Detail: specific, then general
	Pairs       Table                  `json:"pairs,omitempty"`       // Detail: task, then process
}

// TermCounts is what one pass has seen of a term.
type TermCounts struct {
	Documents     int           `json:"documents"`
	Mentions      int           `json:"mentions,omitempty"`
	Forms         Tally[string] `json:"forms,omitempty"`         // Census: what each document calls it; Detail: every spelling
	Abbreviations Tally[string] `json:"abbreviations,omitempty"` // Census
	Types         Tally[string] `json:"types,omitempty"`
	Years         Tally[int]    `json:"years,omitempty"`
	Examples      []Example     `json:"examples,omitempty"` // best first
}

// Merge adds other's counts to c, and leaves other as it was. It is associative and commutative.
func (c *Counts) Merge(other *Counts) {
	c.Documents += other.Documents
	c.Failed += other.Failed
	c.Years.merge(other.Years)
	c.Cells.merge(other.Cells)
	c.Definitions.merge(other.Definitions)
	c.Hyponyms.merge(other.Hyponyms)
	c.Pairs.merge(other.Pairs)
	for key, from := range other.Terms {
		t := c.term(key)
		t.Documents += from.Documents
		t.Mentions += from.Mentions
		t.Forms.merge(from.Forms)
		t.Abbreviations.merge(from.Abbreviations)
		t.Types.merge(from.Types)
		t.Years.merge(from.Years)
		for _, e := range from.Examples {
			t.offer(e)
		}
	}
}

func (c *Counts) term(key string) *TermCounts {
	if c.Terms == nil {
		c.Terms = map[string]*TermCounts{}
	}
	if c.Terms[key] == nil {
		c.Terms[key] = &TermCounts{}
	}
	return c.Terms[key]
}

// wants reports whether an example with this score could be kept, which saves finding its sentence if not.
func (t *TermCounts) wants(score float64) bool {
	return len(t.Examples) < maxExamples || score >= t.Examples[maxExamples-1].Score
}

func (t *TermCounts) offer(e Example) {
	if at, known := slices.BinarySearchFunc(t.Examples, e, compareExamples); !known && at < maxExamples {
		t.Examples = slices.Insert(t.Examples[:min(len(t.Examples), maxExamples-1)], at, e)
	}
}

// compareExamples looks at every field, so that which examples are kept never depends on which came first.
func compareExamples(a, b Example) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID),
		cmp.Compare(a.Before, b.Before), cmp.Compare(a.Text, b.Text), cmp.Compare(a.After, b.After),
		cmp.Compare(a.Title, b.Title), cmp.Compare(a.DOI, b.DOI), cmp.Compare(a.URL, b.URL), cmp.Compare(a.Year, b.Year))
}
