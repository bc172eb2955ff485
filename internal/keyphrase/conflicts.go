package keyphrase

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient/salient/internal/model"
)

// warnOfConflicts names the terms that have several types. The model mostly learns the commonest, so a correction
// that missed some of a term's mentions would not take.
func warnOfConflicts(c *model.Corpus) {
	const maxNamed = 5
	type term struct {
		text     string
		mentions map[string]int // by type
	}
	terms := map[string]*term{}
	var conflicts []*term
	for _, doc := range c.Docs {
		for _, p := range doc.Phrases {
			written := p.In(doc.Text)
			key := Key(written)
			if terms[key] == nil {
				terms[key] = &term{written, map[string]int{}}
			}
			t := terms[key]
			if len(t.mentions) == 1 && t.mentions[p.Type] == 0 {
				conflicts = append(conflicts, t)
			}
			t.mentions[p.Type]++
		}
	}
	if len(conflicts) == 0 {
		return
	}

	var named []string
	for _, t := range conflicts[:min(len(conflicts), maxNamed)] {
		var counts []string
		for _, name := range slices.Sorted(maps.Keys(t.mentions)) {
			counts = append(counts, fmt.Sprintf("%d as %s", t.mentions[name], name))
		}
		named = append(named, fmt.Sprintf("%.60q (%s)", t.text, strings.Join(counts, ", ")))
	}
	if more := len(conflicts) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	c.Warn("some terms are marked with several types, and the model may give each only its commonest: " +
		strings.Join(named, ", "))
}
