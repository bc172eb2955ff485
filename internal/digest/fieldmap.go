package digest

import (
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/salient/salient/internal/digest/termmap"
)

// fieldMap lays out the mapped ones of the terms, whose keys are in the same order.
func (p *Plan) fieldMap(c *Counts, terms []Term, keys []string) termmap.Map {
	items, links := []termmap.Item{}, []termmap.Link{}
	var mapped []string
	for i, t := range terms {
		if !p.Entries[keys[i]].Mapped {
			continue
		}
		for earlier, key := range mapped {
			if n := c.Links[min(key, keys[i])][max(key, keys[i])]; n > 0 {
				links = append(links, termmap.Link{From: earlier, To: len(items), Documents: n})
			}
		}
		items = append(items, termmap.Item{Term: t.Name, Type: t.Type, Documents: t.Documents, Year: meanYear(t.Years)})
		mapped = append(mapped, keys[i])
	}
	return termmap.New(items, links, c.Documents)
}

func meanYear(years []Year) float64 {
	sum, documents := 0, 0
	for _, y := range years {
		sum += y.Year * y.Documents
		documents += y.Documents
	}
	return scalar.Round(float64(sum)/float64(max(documents, 1)), 2)
}
