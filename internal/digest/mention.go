package digest

import (
	"cmp"
	"slices"

	"github.com/salient/salient/text"
)

// Mention is one place where a term stands.
type Mention struct {
	Term       string // as the digest names it; a term that is too rare to be listed, as its paper does
	Type       string // likewise
	InTitle    bool
	Start, End int    // in the paper's text, in the unit of Options.Offsets; 0 in the title
	Text       string // the slice of the paper
	Marked     bool
	Score      float64 // if it is marked
}

// Mentions returns the paper's mentions in order of position, those in the title first.
func (p *Paper) Mentions() []Mention {
	type named struct {
		mention
		Entry
	}
	var all []named
	for _, u := range p.uses {
		for _, m := range u.mentions {
			all = append(all, named{m, p.entry(u)})
		}
	}
	slices.SortStableFunc(all, func(a, b named) int { return compareMentions(a.mention, b.mention) })

	offsets := text.NewOffsets(p.Text, p.plan.Options.Offsets)
	mentions := make([]Mention, len(all))
	for i, m := range all {
		mentions[i] = Mention{
			Term: m.Name, Type: m.Type, InTitle: m.inTitle,
			Text: m.In(p.passage(m.mention)), Marked: m.marked, Score: m.score,
		}
		if !m.inTitle {
			mentions[i].Start, mentions[i].End = offsets.FromBytes(m.Start), offsets.FromBytes(m.End)
		}
	}
	return mentions
}

// entry returns what the census settled about a term, or else what the paper says of it.
func (p *Paper) entry(u *use) Entry {
	if e, listed := p.plan.Entries[u.key]; listed {
		return e
	}
	return Entry{Name: u.name, Type: u.kind}
}

// Terms returns by type the names of the terms that stand in the paper, the most often mentioned first.
func (p *Paper) Terms() map[string][]string {
	uses := slices.SortedStableFunc(slices.Values(p.uses), func(a, b *use) int {
		return cmp.Compare(len(b.mentions), len(a.mentions))
	})
	byType := map[string][]string{}
	for _, u := range uses {
		if e := p.entry(u); len(u.mentions) > 0 {
			byType[e.Type] = append(byType[e.Type], e.Name)
		}
	}
	return byType
}

// About returns the names of the paper's keywords, best first.
func (p *Paper) About() []string { return p.names(p.keywords) }

// AuthorKeywords returns the names of its authors' keywords, if Options.AuthorKeywords is set.
func (p *Paper) AuthorKeywords() []string { return p.names(p.authors) }

func (p *Paper) names(uses []*use) []string {
	names := make([]string, len(uses))
	for i, u := range uses {
		names[i] = p.entry(u).Name
	}
	return names
}
