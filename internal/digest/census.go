package digest

import (
	"github.com/salient/salient/internal/digest/lexicon"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

func (p *Plan) sketch(c *Counts, doc *Paper) {
	add := func(key string) {
		for _, cell := range cellsOf(key, p.Options.Terms*cellsPerTerm) {
			c.Cells.add(cell, 1)
		}
	}
	for _, u := range doc.uses {
		add(u.key)
	}
	for short, d := range doc.definitions {
		if doc.byKey[d.Term] != nil {
			add(short)
		}
	}
}

func (p *Plan) census(c *Counts, doc *Paper) {
	passes := func(key string) bool { return p.isNamed(key) || p.Sieve.passes(key) }
	abbreviated := map[string]bool{} // the terms whose abbreviations pass
	for short, d := range doc.definitions {
		if passes(short) && short != d.Term {
			c.Definitions.add(short, d.Term, 1)
			abbreviated[d.Term] = true
		}
	}
	for _, d := range doc.definitions {
		if !abbreviated[d.Term] && !passes(d.Term) {
			continue
		}
		t := c.term(d.Term)
		t.Abbreviations.add(d.Short, 1)
		if doc.byKey[d.Term] == nil { // it may yet need a name
			t.Forms.add(d.Long, 1)
		}
	}
	for short := range doc.undefinedAcronyms() {
		if passes(short) {
			c.Undefined.add(short, 1)
		}
	}
	for _, u := range doc.uses {
		c.Types.add(u.kind, 1)
		if !abbreviated[u.key] && !passes(u.key) {
			continue
		}
		t := c.term(u.key)
		t.Documents++
		t.Forms.add(u.name, 1)
		if u.marked() {
			t.Types.add(u.kind, 1)
		}
	}
}

// undefinedAcronyms returns the keys of those that stand in the paper, marked or not.
func (p *Paper) undefinedAcronyms() map[string]bool {
	keys := map[string]bool{}
	for _, s := range []string{p.Title, p.Text} {
		if lexicon.IsShouted(s) {
			continue
		}
		for word := range lexicon.Words(text.Tidy(s)) {
			if lexicon.IsAcronym(word) {
				keys[keyphrase.Key(word)] = true
			}
		}
	}
	for short := range p.definitions {
		delete(keys, short)
	}
	return keys
}
