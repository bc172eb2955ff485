package keyphrase

import (
	"slices"
	"strings"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// pair is two mentions of one sentence that might be related.
type pair struct {
	a, b           int      // indexes of the mentions; a starts no later than b
	earlier, later nn.Range // tokens
	cues           cueSet
}

func (p pair) gap() nn.Range { return nn.Range{Lo: p.earlier.Hi, Hi: max(p.earlier.Hi, p.later.Lo)} }

// enumerated reports whether "and" joins the two in a list, as it does different things and never two names of one.
func (p pair) enumerated(w encoder.Window) bool {
	gap := p.gap()
	isAnd := func(t encoder.Token) bool { return strings.EqualFold(t.Form, "and") }
	return p.cues&(1<<cueSameList) != 0 && slices.ContainsFunc(w.Tokens[gap.Lo:gap.Hi], isAnd)
}

// A pair's link class is 0 for no relation. Relation r is 2r+1 from the earlier phrase to the later, and 2r+2 the
// other way; a synonym has no direction, and is always the first.
func linkClasses(relations []string) int { return 1 + 2*len(relations) }

func linkClass(relations []string, relation string, forward bool) int {
	class := 1 + 2*slices.Index(relations, relation)
	if !forward && relation != text.SynonymOf {
		class++
	}
	return class
}

// reach is how many of the following mentions each is paired with: enough for a long list of examples.
const reach = 10

// pairsOf pairs the mentions that a window sees, if the earlier starts in its core.
func pairsOf(w encoder.Window, mentions []placed) []pair {
	c := cueReader{Window: w, inPhrase: make([]bool, w.Seen.Len())}
	for _, m := range mentions {
		for i := m.tokens.Lo; i < min(m.tokens.Hi, w.Seen.Hi); i++ {
			c.inPhrase[i-w.Seen.Lo] = true
		}
	}
	var pairs []pair
	for a, first := range mentions {
		if !w.Core.Has(first.tokens.Lo) {
			continue
		}
		for b := a + 1; b < min(a+1+reach, len(mentions)); b++ {
			earlier, later := first.tokens.Within(w.Seen), mentions[b].tokens.Within(w.Seen)
			if w.Tokens[earlier.Lo].Sentence == w.Tokens[later.Lo].Sentence && earlier != later {
				pairs = append(pairs, pair{a, b, earlier, later, c.cues(earlier, later, b-a-1)})
			}
		}
	}
	return pairs
}
