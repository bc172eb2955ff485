package digest

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Pair is two terms, one of each of the digest's PairTypes, that occur in the same documents.
type Pair struct {
	First  string `json:"first"`
	Second string `json:"second"`
	// Where the types are these two, the terms also go by their names.
	Task      string `json:"task,omitempty"`
	Process   string `json:"process,omitempty"`
	Documents int    `json:"documents"`
	// Lift is how many times as often they occur together as they would by chance.
	Lift float64 `json:"lift"`
}

// pairTypes returns those of the options, or else Task and Process, or else the two that are marked the most.
func (p *Plan) pairTypes(c *Counts, keys []string) [2]string {
	if named := p.Options.Pairs; len(named) == 2 {
		return [2]string{p.typeNamed(named[0]), p.typeNamed(named[1])}
	}
	var marked Tally[string]
	for _, key := range keys {
		if kind := p.Entries[key].Type; kind != Keyword {
			marked.add(kind, c.Terms[key].Marked+1)
		}
	}
	commonest := marked.ranked()
	isOwn := func(kind string) bool { return !slices.Contains(format.UsualTypes(), kind) }
	hasOwn := slices.ContainsFunc(commonest, isOwn)
	switch {
	case len(commonest) == 0 && len(keys) > 0:
		return [2]string{Keyword, Keyword}
	case !hasOwn || marked[text.Task] > 0 && marked[text.Process] > 0:
		return [2]string{text.Task, text.Process}
	case len(commonest) == 1:
		return [2]string{commonest[0], commonest[0]}
	}
	return [2]string(inReportOrder(commonest[:2]))
}

func (p *Plan) pairs(c *Counts) []Pair {
	pairs := []Pair{}
	for first, row := range c.Pairs {
		for second, n := range row {
			expected := float64(c.Terms[first].Documents) * float64(c.Terms[second].Documents) / float64(c.Documents)
			pair := Pair{First: p.Entries[first].Name, Second: p.Entries[second].Name, Documents: n}
			pair.Lift = scalar.Round(float64(n)/expected, 2)
			if p.PairTypes == [2]string{text.Task, text.Process} {
				pair.Task, pair.Process = pair.First, pair.Second
			}
			pairs = append(pairs, pair)
		}
	}
	slices.SortFunc(pairs, func(a, b Pair) int {
		return cmp.Or(b.Documents-a.Documents, cmp.Compare(b.Lift, a.Lift),
			cmp.Compare(a.First, b.First), cmp.Compare(a.Second, b.Second))
	})
	return pairs
}
