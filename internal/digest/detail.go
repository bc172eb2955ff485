package digest

import (
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/text"
)

// Listing is a paper with the numbers of its terms.
type Listing struct {
	Citation
	Input          int     `json:"input,omitempty"`
	Terms          []int32 `json:"terms,omitempty"`
	AuthorKeywords []int32 `json:"author_keywords,omitempty"`
}

func (p *Plan) detail(c *Counts, doc *Paper) {
	p.countPapers(c, doc)
	year := doc.Citation.Year
	if year != 0 {
		c.Years.add(year, 1)
	}
	present := slices.DeleteFunc(slices.Clone(doc.uses), func(u *use) bool { return len(u.mentions) == 0 || !p.lists(u.key) })
	for _, u := range present {
		t := c.term(u.key)
		for _, m := range u.mentions {
			t.Mentions++
			if m.marked {
				t.MarkedMentions++
			}
		}
		if u.marked() {
			t.Types.add(u.kind, 1)
		}
		if year != 0 {
			t.Years.add(year, 1)
		}
		for _, form := range doc.forms(u) {
			t.Forms.add(form, 1)
		}
		t.addExample(doc, u)
	}
	p.countRelations(c, doc, present)
	p.countMeetings(c, present)
	if p.ListsPapers {
		c.Papers = append(c.Papers, Listing{
			Citation: doc.Citation, Input: doc.input, Terms: p.numbers(present), AuthorKeywords: p.numbers(doc.authors),
		})
	}
}

func (p *Plan) numbers(uses []*use) []int32 {
	var numbers []int32
	for _, u := range uses {
		if e, listed := p.Entries[u.key]; listed {
			numbers = append(numbers, int32(e.Number))
		}
	}
	return numbers
}

// countMeetings counts the pairs, and the links of the map.
func (p *Plan) countMeetings(c *Counts, present []*use) {
	var sides [2][]string
	var mapped []string
	for _, u := range present {
		e := p.Entries[u.key]
		for side, isOn := range e.Paired {
			if isOn {
				sides[side] = append(sides[side], u.key)
			}
		}
		if e.Mapped {
			mapped = append(mapped, u.key)
		}
	}
	oneType := p.PairTypes[0] == p.PairTypes[1]
	for _, first := range sides[0] {
		for _, second := range sides[1] {
			if first != second && (!oneType || p.Entries[first].Number < p.Entries[second].Number) {
				c.Pairs.add(first, second, 1)
			}
		}
	}
	slices.Sort(mapped)
	for i, first := range mapped {
		for _, second := range mapped[i+1:] {
			c.Links.add(first, second, 1)
		}
	}
}

// leastRelation is the least score of a relation that is counted. People's labels have no score.
const leastRelation = 0.5

// countRelations counts each relation between two terms once for the paper.
func (p *Plan) countRelations(c *Counts, doc *Paper, present []*use) {
	keys := make([]string, len(doc.Phrases))
	for _, u := range present {
		for _, i := range u.phrases {
			keys[i] = u.key
		}
	}
	type relation struct {
		table    *Table
		from, to string
	}
	seen := map[relation]bool{}
	add := func(r relation) {
		if r.from != "" && r.to != "" && r.from != r.to && !seen[r] {
			seen[r] = true
			r.table.add(r.from, r.to, 1)
		}
	}
	for _, r := range doc.Relations {
		from, to := keys[r.From], keys[r.To]
		switch {
		case r.Score > 0 && r.Score < leastRelation:
		case r.Type == text.HyponymOf:
			add(relation{&c.Hyponyms, from, to})
		case r.Type == text.SynonymOf:
			add(relation{&c.Synonyms, min(from, to), max(from, to)})
		}
	}
	for outer, inner := range doc.glosses(present) {
		add(relation{&c.Glosses, min(outer, inner), max(outer, inner)})
	}
}

// glosses yields the keys of two terms wherever the second stands alone in brackets after the first.
func (p *Paper) glosses(present []*use) iter.Seq2[string, string] {
	type ending struct {
		key   string
		start int
	}
	longest := map[int]ending{} // of the mentions that end at an offset
	for _, u := range present {
		for _, m := range u.mentions {
			if other, ok := longest[m.End]; !m.inTitle && (!ok || m.Start < other.start) {
				longest[m.End] = ending{u.key, m.Start}
			}
		}
	}
	return func(yield func(outer, inner string) bool) {
		for end, inner := range longest {
			before, opened := strings.CutSuffix(p.Text[:inner.start], " (")
			outer, found := longest[len(before)]
			if opened && found && strings.HasPrefix(p.Text[end:], ")") && !yield(outer.key, inner.key) {
				return
			}
		}
	}
}
