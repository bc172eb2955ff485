package digest

import (
	"cmp"
	"slices"
)

// Hyponym says that one term is a kind of another.
type Hyponym struct {
	Specific  string `json:"specific"`
	General   string `json:"general"`
	Documents int    `json:"documents"`
	// InTree marks the links that form the tree: one parent for each term, and no cycles.
	InTree bool `json:"in_tree"`
}

// link joins two terms by their keys.
type link struct{ specific, general string }

// hyponyms returns the links, best attested first, and grows the tree from them in that order.
func (p *Plan) hyponyms(c *Counts) []Hyponym {
	var links []link
	hasKinds := map[string]bool{}
	for specific, generals := range c.Hyponyms {
		for general := range generals {
			links = append(links, link{specific, general})
			hasKinds[general] = true
		}
	}
	slices.SortFunc(links, func(a, b link) int {
		return cmp.Or(cmp.Compare(c.Hyponyms[b.specific][b.general], c.Hyponyms[a.specific][a.general]),
			cmp.Compare(c.Terms[b.general].Documents, c.Terms[a.general].Documents),
			cmp.Compare(c.Terms[b.specific].Documents, c.Terms[a.specific].Documents),
			cmp.Compare(a.general, b.general), cmp.Compare(a.specific, b.specific))
	})

	parent := map[string]string{}
	root := func(key string) string {
		for parent[key] != "" {
			key = parent[key]
		}
		return key
	}
	hyponyms := make([]Hyponym, len(links))
	for i, l := range links {
		// One stray link must not hang a whole branch beneath a rarer term, which would then head the tree.
		documents := c.Hyponyms[l.specific][l.general]
		stray := documents == 1 && hasKinds[l.specific] && c.Terms[l.general].Documents < c.Terms[l.specific].Documents
		inTree := !stray && parent[l.specific] == "" && root(l.general) != l.specific
		if inTree {
			parent[l.specific] = l.general
		}
		hyponyms[i] = Hyponym{
			Specific: p.Entries[l.specific].Name, General: p.Entries[l.general].Name,
			Documents: documents, InTree: inTree,
		}
	}
	return hyponyms
}

// Node is a term in the hyponym tree.
type Node struct {
	Name      string
	Documents int    // that link it to its parent
	Weight    int    // the sum of Documents over all that lies beneath it
	Kinds     []Node // heaviest first
}

// Tree returns the roots of the hyponym tree, heaviest first.
func (d *Digest) Tree() []Node {
	beneath, hasParent := map[string][]Hyponym{}, map[string]bool{}
	for _, h := range d.Hyponyms {
		if h.InTree {
			beneath[h.General] = append(beneath[h.General], h)
			hasParent[h.Specific] = true
		}
	}
	heaviest := func(a, b Node) int { return cmp.Compare(b.Documents+b.Weight, a.Documents+a.Weight) }
	var grow func(name string, documents int) Node
	grow = func(name string, documents int) Node {
		n := Node{Name: name, Documents: documents}
		for _, h := range beneath[name] {
			kind := grow(h.Specific, h.Documents)
			n.Kinds = append(n.Kinds, kind)
			n.Weight += kind.Documents + kind.Weight
		}
		slices.SortStableFunc(n.Kinds, heaviest)
		return n
	}
	var roots []Node
	for _, t := range d.Terms {
		if len(beneath[t.Name]) > 0 && !hasParent[t.Name] {
			roots = append(roots, grow(t.Name, 0))
		}
	}
	slices.SortStableFunc(roots, heaviest)
	return roots
}
