package keyphrase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient/salient/text"
)

// Filter says which phrases to drop. The zero value drops none.
type Filter struct {
	Types []string // keep only these types, named in any case
	Never []string // drop these phrases, in any case, singular or plural
	Flat  bool     // keep only the best of phrases that overlap
}

// Apply drops phrases from doc, and their relations with them. It gives doc new slices and leaves the old ones as they
// were. The summary would be stale, so it is cleared.
func (f Filter) Apply(doc *text.Document) {
	never := map[string]bool{}
	for _, phrase := range f.Never {
		for _, key := range caselessKeys(phrase) {
			never[key] = true
		}
	}
	var kept []int
	for i, p := range doc.Phrases {
		wanted := len(f.Types) == 0 || slices.ContainsFunc(f.Types, func(t string) bool { return strings.EqualFold(t, p.Type) })
		if wanted && (len(never) == 0 || !slices.ContainsFunc(caselessKeys(p.Text), func(key string) bool { return never[key] })) {
			kept = append(kept, i)
		}
	}
	if f.Flat {
		kept = withoutOverlaps(*doc, kept)
	}

	phrases := make([]text.Phrase, len(kept))
	for i, old := range kept {
		phrases[i] = doc.Phrases[old]
	}
	relations := make([]text.Relation, 0, len(doc.Relations))
	for _, r := range doc.Relations {
		from, hasFrom := slices.BinarySearch(kept, r.From)
		to, hasTo := slices.BinarySearch(kept, r.To)
		if hasFrom && hasTo {
			r.From, r.To = from, to
			relations = append(relations, r)
		}
	}
	doc.Phrases, doc.Relations, doc.Summary = phrases, relations, nil
}

// caselessKeys returns two keys, because capitals tell that NPs is a plural and that SERS is none.
func caselessKeys(phrase string) []string {
	return []string{strings.ToLower(Key(phrase)), Key(strings.ToLower(phrase))}
}

// withoutOverlaps returns those of the indexed phrases that no better one overlaps, ascending. Of equal scores the
// longer phrase is better, then the earlier.
func withoutOverlaps(doc text.Document, indexes []int) (kept []int) {
	slices.SortFunc(indexes, func(i, j int) int {
		p, q := doc.Phrases[i], doc.Phrases[j]
		return cmp.Or(cmp.Compare(q.Score, p.Score), (q.End-q.Start)-(p.End-p.Start), i-j)
	})
	taken := make([]bool, len(doc.Text))
	for _, i := range indexes {
		if place := taken[doc.Phrases[i].Start:doc.Phrases[i].End]; !slices.Contains(place, true) {
			for j := range place {
				place[j] = true
			}
			kept = append(kept, i)
		}
	}
	slices.Sort(kept)
	return kept
}
