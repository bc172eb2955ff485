package digest

import "slices"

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
	present := where(doc.uses, func(u *use) bool { return len(u.mentions) > 0 && p.lists(u.key) })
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
	p.countCooccurrences(c, present)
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

// countCooccurrences counts the pairs, and the links of the map.
func (p *Plan) countCooccurrences(c *Counts, present []*use) {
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
