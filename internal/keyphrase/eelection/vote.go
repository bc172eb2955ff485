package eelection

import (
	"cmp"
	"slices"

	"github.com/salient/salient/text"
)

// Vote is a majority vote on some examples. The zero value has counted no member.
type Vote struct {
	members int
	tallies [][]tally // [example][class]
}

type tally struct {
	votes       int
	probability float64 // summed over the members
}

// Add counts a member's opinion.
func (v *Vote) Add(opinion Opinion) {
	v.members++
	for i, probabilities := range opinion {
		if i == len(v.tallies) {
			v.tallies = append(v.tallies, make([]tally, len(probabilities)))
		}
		v.tallies[i][likeliest(probabilities)].votes++
		for class, p := range probabilities {
			v.tallies[i][class].probability += float64(p)
		}
	}
}

// Winner returns the class with the most votes for an example, and its mean probability. Of classes that tie, the more
// probable wins, and then the first.
func (v *Vote) Winner(example int) (class int, probability float64) {
	tallies := v.tallies[example]
	for i, t := range tallies {
		best := tallies[class]
		if cmp.Or(cmp.Compare(t.votes, best.votes), cmp.Compare(t.probability, best.probability)) > 0 {
			class = i
		}
	}
	return class, min(1, tallies[class].probability/float64(v.members))
}

// Apply gives the documents' phrases, which were the examples, the winning types and their probabilities.
func (v *Vote) Apply(docs []text.Document, types []string) {
	example := 0
	for _, doc := range docs {
		for i := range doc.Phrases {
			class, probability := v.Winner(example)
			doc.Phrases[i].Type, doc.Phrases[i].Score = types[class], probability
			example++
		}
	}
}

func likeliest(probabilities []float32) int {
	return max(0, slices.Index(probabilities, slices.Max(probabilities)))
}
