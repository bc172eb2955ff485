package emphasis

import (
	"regexp"
	"slices"
	"strings"
)

// unit is words that are stressed together or not at all: a name, a term, a phrasal verb, a quantity, or one word.
type unit struct {
	words []int // in order; only a phrasal verb's may stand apart
	score float64
}

const (
	// A torn unit is worse than a long one, so words are joined from this probability on.
	leastJoin = 0.35
	// longestUnit is more words than a name has. It cuts up a table of numbers.
	longestUnit = 12
	// farthestParticle is how many words after its verb a particle may stand, as in "turn the old alarm off".
	farthestParticle = 5
)

// binding matches the gaps that may lie inside a unit.
var binding = regexp.MustCompile(`^[\s\p{Zs}]*[&/%$€£°-]?[\s\p{Zs}]*$`)

// findUnits puts each word in a unit.
func (p *picker) findUnits() {
	p.unitOf = make([]*unit, len(p.words))
	for i := range p.words {
		u := &unit{}
		if verb := p.verbOf(i); verb >= 0 {
			u = p.unitOf[verb]
		} else if i > 0 && len(p.unitOf[i-1].words) < longestUnit && p.joinsPrevious(i) {
			u = p.unitOf[i-1]
		}
		u.words = append(u.words, i)
		u.score = max(u.score, p.score(i))
		p.unitOf[i] = u
	}
}

// joinsPrevious reports whether word i belongs to the unit of the word before it.
func (p *picker) joinsPrevious(i int) bool {
	before, w := p.words[i-1], p.words[i]
	switch {
	case w.gap == "" && !isUnspaced(before.folded) && !isUnspaced(w.folded): // a corpus's "do" and "n't"
		return true
	case w.gap == "" && negativeEndings[w.folded]:
		return true
	case w.sentence != before.sentence || !binding.MatchString(w.gap) || p.rules.lined && w.opensLine():
		return false
	case p.sharedInContrast(i-1, i) || p.sharedInContrast(i, i-1) || particles[w.folded] && p.tags(i).Contrast != 0:
		return false
	case before.isNumber() && w.isNumber():
		return true
	case measures[w.folded] && (before.isNumber() || measures[before.folded] && strings.Contains(w.gap, "/")):
		return true
	case p.rules.phrases && p.rules.standsOut(min(p.score(i-1), p.score(i)), max(p.score(i-1), p.score(i))):
		return true
	}
	return p.tags(i).Joined >= leastJoin
}

// sharedInContrast reports whether word i is in contrast, and both sides have its neighbour. A voice then stresses
// only the word that differs: "the window seat or the aisle seat".
func (p *picker) sharedInContrast(i, neighbour int) bool {
	other := p.contrastOf(i)
	twin := other + neighbour - i
	return other >= 0 && twin >= 0 && twin < len(p.words) && p.words[twin].stem == p.words[neighbour].stem
}

// contrastOf returns the word that word i is in contrast with, or -1.
func (p *picker) contrastOf(i int) int {
	if p.tags(i).Contrast == 0 {
		return -1
	}
	other, _ := slices.BinarySearchFunc(p.words, p.words[i].index+p.tags(i).Contrast, func(w word, index int) int {
		return w.index - index
	})
	return other
}

// verbOf returns the verb whose particle word i is, or -1.
func (p *picker) verbOf(i int) int {
	if !particles[p.words[i].folded] || p.tags(i).Phrasal < leastJoin || p.tags(i).Contrast != 0 {
		return -1
	}
	verb, best := -1, leastJoin/2
	for j := i - 1; j >= max(0, i-farthestParticle) && !p.words[j+1].followsPause(); j-- {
		if p.tags(j).Phrasal > best && !particles[p.words[j].folded] {
			verb, best = j, p.tags(j).Phrasal
		}
	}
	return verb
}
