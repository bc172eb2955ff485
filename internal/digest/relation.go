package digest

import (
	"iter"
	"strings"

	"github.com/salient/salient/text"
)

// minRelationScore is the least score of a relation that is counted. People's labels have no score.
const minRelationScore = 0.5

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
		case r.Score > 0 && r.Score < minRelationScore:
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
