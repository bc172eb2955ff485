// Package study holds the tools for judging a model fairly.
package study

import (
	"math"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/salient/salient/text"
)

// HoldOut sets aside a random share of the texts, rounded down. Twins, which differ only in case and punctuation,
// stay on one side, or the held-out score would flatter the model. Both parts keep their order.
func HoldOut(docs []text.Document, share float64, seed uint64) (kept, held []text.Document) {
	groups, groupOf := map[string]int{}, make([]int, len(docs))
	for i, doc := range docs {
		key := twinKey(doc.Text)
		if _, seen := groups[key]; !seen {
			groups[key] = len(groups)
		}
		groupOf[i] = groups[key]
	}
	rank := rand.New(rand.NewPCG(seed, 0)).Perm(len(groups))
	n := int(math.Floor(share*float64(len(groups)) + 1e-9))
	for i, doc := range docs {
		if rank[groupOf[i]] < n {
			held = append(held, doc)
		} else {
			kept = append(kept, doc)
		}
	}
	return kept, held
}

func twinKey(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
