package emphasis

import (
	"cmp"
	"slices"
)

// A contrast has two sides, such as "the red one" and "not the blue one". The words in contrast are those that differ
// where the sides are otherwise alike. Authors set at most one of them in italics, so no corpus can teach the pair.

const (
	// longestSide is how many words on each side of the turn are compared.
	longestSide = 12
	// A pair's evidence is how alike its words are in meaning, and a bonus for each neighbour that they have in common.
	// A pair that has one on both sides, or one and the edge of the clause, is framed, and gets a further bonus.
	contentBonus  = 0.35
	functionBonus = 0.2
	edgeBonus     = 0.1
	frameBonus    = 0.15
	leastEvidence = 0.65
	// A side as short as the "Thursday" of "Tuesday, not Thursday" must contrast with something, so less will do.
	shortSide, leastShortEvidence = 4, 0.3
)

// findContrasts sets the Contrast of the tags, which are those of the document's Words.
func findContrasts(words []word, tags []Tags, similarity func(a, b string) float64) {
	for i := 1; i < len(words); i++ {
		left, right, corrects := sidesAt(words, i)
		if left.len() == 0 || right.len() == 0 {
			continue
		}
		least := leastEvidence
		if corrects && right.len() <= shortSide {
			least = leastShortEvidence
		}
		for _, pair := range (sides{words, left, right, similarity}).pairs(least) {
			a, b := words[pair.left].index, words[pair.right].index
			tags[a].Contrast, tags[b].Contrast = b-a, a-b
		}
	}
}

// sidesAt returns the two sides of a contrast that turns at word i, or none. It corrects if it turns on a denial.
func sidesAt(words []word, i int) (left, right stretch, corrects bool) {
	w, start := words[i], i+1
	next := ""
	if start < len(words) {
		next = words[start].folded
	}
	left = clauseBefore(words, i)
	switch {
	case w.folded == "not" && (w.followsPause() || !auxiliaries[words[i-1].folded]):
		corrects = true
	case w.folded == "rather" && next == "than", w.folded == "instead" && next == "of":
		start++
		corrects = true
	case w.folded == "but" || w.folded == "or" || w.folded == "whereas" || w.folded == "versus" || w.folded == "vs.":
	case w.followsPause() && slices.ContainsFunc(words[left.lo:left.hi], word.isNegation):
		start = i // as in "She didn't call him, he called her"
	default:
		return stretch{}, stretch{}, false
	}
	if start >= len(words) || start > i && words[start].followsPause() {
		return stretch{}, stretch{}, false
	}
	right = stretch{start, start + 1}
	for right.hi < len(words) && right.len() < longestSide && !words[right.hi].followsPause() {
		right.hi++
	}
	return left, right, corrects
}

// clauseBefore returns the words between word i and the pause before it.
func clauseBefore(words []word, i int) stretch {
	clause := stretch{i - 1, i}
	for clause.lo > 0 && clause.len() < longestSide && !words[clause.lo].followsPause() {
		clause.lo--
	}
	return clause
}

type sides struct {
	words       []word
	left, right stretch
	similarity  func(a, b string) float64
}

type pair struct {
	left, right int
	evidence    float64
	framed      bool
}

// pairs returns the words in contrast, each in at most one pair. Only the best pair may have so little evidence, but
// once the sides are known to contrast, every framed pair counts.
func (s sides) pairs(least float64) (pairs []pair) {
	var candidates []pair
	for l := s.left.lo; l < s.left.hi; l++ {
		for r := s.right.lo; r < s.right.hi; r++ {
			if s.differs(l, s.right) && s.differs(r, s.left) {
				candidates = append(candidates, s.weigh(l, r))
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b pair) int { return cmp.Compare(b.evidence, a.evidence) })
	for _, c := range candidates {
		crosses := func(p pair) bool { return (p.left-c.left)*(p.right-c.right) <= 0 }
		isEvident := c.evidence >= least || c.framed && len(pairs) > 0
		if isEvident && !slices.ContainsFunc(pairs, crosses) {
			pairs = append(pairs, c)
			least = leastEvidence
		}
	}
	return pairs
}

// differs reports whether word i can be in contrast with one of the other side, which must not have it too.
func (s sides) differs(i int, other stretch) bool {
	w := s.words[i]
	return !neverContrasted[w.folded] && !auxiliaries[w.folded] &&
		!slices.ContainsFunc(s.words[other.lo:other.hi], func(o word) bool { return o.stem == w.stem })
}

func (s sides) weigh(l, r int) pair {
	p := pair{left: l, right: r, evidence: s.similarity(s.words[l].folded, s.words[r].folded)}
	before, after := s.bonus(l-1, r-1), s.bonus(l+1, r+1)
	p.evidence += before + after
	if min(before, after) > 0 && max(before, after) > edgeBonus {
		p.framed = true
		p.evidence += frameBonus
	}
	return p
}

// bonus returns the evidence that two neighbours give.
func (s sides) bonus(l, r int) float64 {
	switch {
	case !s.left.has(l) && !s.right.has(r):
		return edgeBonus
	case !s.left.has(l) || !s.right.has(r) || s.words[l].stem != s.words[r].stem:
		return 0
	case s.words[l].isContent():
		return contentBonus
	}
	return functionBonus
}
