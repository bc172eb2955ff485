package keyphrase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient/salient/internal/sys/memo"
	"github.com/salient/salient/text"
)

// Filter says which phrases to drop. The zero value drops none.
type Filter struct {
	Types []string   // keep only these types, named in any case
	Never Exclusions // drop these phrases
	Flat  bool       // keep only the best of phrases that overlap
}

// Apply drops phrases from doc, and their relations with them. It gives doc new slices and leaves the old ones as they
// were. The summary would be stale, so it is cleared.
func (f Filter) Apply(doc *text.Document) {
	var kept []int
	for i, p := range doc.Phrases {
		isItsType := func(name string) bool { return strings.EqualFold(name, p.Type) }
		wanted := len(f.Types) == 0 || slices.ContainsFunc(f.Types, isItsType)
		if wanted && !f.Never.Has(p.Text) {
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
	doc.Phrases = phrases
	doc.Relations = relations
	doc.Summary = nil
}

// Exclusions are phrases that match in any case, singular or plural.
type Exclusions map[string]bool

// Exclude prepares a list of phrases, once for any number of documents. The result is shared, and is only to be read.
func Exclude(phrases []string) Exclusions { return lastExclusions(phrases) }

var lastExclusions = memo.Last(newExclusions)

func newExclusions(phrases []string) Exclusions {
	keys := Exclusions{}
	for _, phrase := range phrases {
		for _, key := range caselessKeys(phrase) {
			keys[key] = true
		}
	}
	return keys
}

// Has reports whether the phrase is among them.
func (e Exclusions) Has(phrase string) bool {
	return len(e) > 0 && slices.ContainsFunc(caselessKeys(phrase), func(key string) bool { return e[key] })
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
