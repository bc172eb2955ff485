package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Counts is what one pass has seen of some records. The zero value has seen none. Terms are named by their keys.
// Counts survive encoding/json.
type Counts struct {
	Documents int                     `json:"documents,omitempty"`
	Inputs    map[string]*InputCounts `json:"inputs,omitempty"` // by file

	// Sketch.
	Twins map[Hash]Description `json:"twins,omitempty"`
	Cells Tally[uint32]        `json:"cells,omitempty"`

	// Census.
	Definitions Table         `json:"definitions,omitempty"` // abbreviation, then long form
	Undefined   Tally[string] `json:"undefined,omitempty"`   // acronyms
	Types       Tally[string] `json:"types,omitempty"`

	// Census, Rank and Detail.
	Terms map[string]*TermCounts `json:"terms,omitempty"`

	// Detail.
	Years    Tally[int] `json:"years,omitempty"`
	Hyponyms Table      `json:"hyponyms,omitempty"` // specific, then general
	Synonyms Table      `json:"synonyms,omitempty"` // that the model links, in order
	Glosses  Table      `json:"glosses,omitempty"`  // of which one follows the other in brackets, in order
	Pairs    Table      `json:"pairs,omitempty"`    // first type, then second
	Links    Table      `json:"links,omitempty"`    // of the map, in order
	Papers   []Listing  `json:"papers,omitempty"`
}

// InputCounts is what one pass has seen of a file.
type InputCounts struct {
	Place      int        `json:"place,omitempty"`
	Records    int        `json:"records,omitempty"`
	Failed     int        `json:"failed,omitempty"`
	Duplicates int        `json:"duplicates,omitempty"`
	Excluded   int        `json:"excluded,omitempty"`
	Identities []Identity `json:"identities,omitempty"` // Identify
}

// TermCounts is what one pass has seen of a term.
type TermCounts struct {
	Documents      int `json:"documents,omitempty"` // that choose it, in the census; after that, that have it
	Mentions       int `json:"mentions,omitempty"`
	Marked         int `json:"marked,omitempty"`
	MarkedMentions int `json:"marked_mentions,omitempty"`
	Keyword        int `json:"keyword,omitempty"`
	AuthorKeyword  int `json:"author_keyword,omitempty"`

	Forms         Tally[string] `json:"forms,omitempty"` // Census: what each paper calls it; Detail: every spelling
	Abbreviations Tally[string] `json:"abbreviations,omitempty"`
	Types         Tally[string] `json:"types,omitempty"`
	Years         Tally[int]    `json:"years,omitempty"`
	Examples      []Example     `json:"examples,omitempty"` // best first
}

// chosen returns how many papers choose the term, in the way that most do.
func (t *TermCounts) chosen() int { return max(t.Marked, t.Keyword, t.AuthorKeyword) }

// Merge adds other's counts to c, and leaves other as it was. The order of merging makes no difference to a digest.
func (c *Counts) Merge(other *Counts) {
	c.Documents += other.Documents
	for file, from := range other.Inputs {
		in := c.input(file, from.Place)
		in.Records += from.Records
		in.Failed += from.Failed
		in.Duplicates += from.Duplicates
		in.Excluded += from.Excluded
		in.Identities = append(in.Identities, from.Identities...)
	}
	for hash, description := range other.Twins {
		c.noteTwin(hash, description)
	}
	c.Cells.merge(other.Cells)
	c.Definitions.merge(other.Definitions)
	c.Undefined.merge(other.Undefined)
	c.Types.merge(other.Types)
	for key, from := range other.Terms {
		c.term(key).merge(from)
	}
	c.Years.merge(other.Years)
	c.Hyponyms.merge(other.Hyponyms)
	c.Synonyms.merge(other.Synonyms)
	c.Glosses.merge(other.Glosses)
	c.Pairs.merge(other.Pairs)
	c.Links.merge(other.Links)
	c.Papers = append(c.Papers, other.Papers...)
}

func (t *TermCounts) merge(other *TermCounts) {
	t.Documents += other.Documents
	t.Mentions += other.Mentions
	t.Marked += other.Marked
	t.MarkedMentions += other.MarkedMentions
	t.Keyword += other.Keyword
	t.AuthorKeyword += other.AuthorKeyword
	t.Forms.merge(other.Forms)
	t.Abbreviations.merge(other.Abbreviations)
	t.Types.merge(other.Types)
	t.Years.merge(other.Years)
	for _, e := range other.Examples {
		t.offer(e)
	}
}

func (c *Counts) input(file string, place int) *InputCounts {
	file = validUTF8(file)
	if c.Inputs == nil {
		c.Inputs = map[string]*InputCounts{}
	}
	if c.Inputs[file] == nil {
		c.Inputs[file] = &InputCounts{Place: place}
	}
	return c.Inputs[file]
}

// files returns the inputs in order.
func (c *Counts) files() []string {
	return slices.SortedFunc(maps.Keys(c.Inputs), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.Inputs[a].Place, c.Inputs[b].Place), cmp.Compare(a, b))
	})
}

func (c *Counts) noteTwin(hash Hash, d Description) {
	if c.Twins == nil {
		c.Twins = map[Hash]Description{}
	}
	c.Twins[hash] = d
}

func (c *Counts) term(key string) *TermCounts {
	if c.Terms == nil {
		c.Terms = map[string]*TermCounts{}
	}
	if c.Terms[key] == nil {
		c.Terms[strings.Clone(key)] = &TermCounts{}
	}
	return c.Terms[key]
}
