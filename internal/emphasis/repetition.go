package emphasis

import "slices"

// findMentions links each word to the same word before and after it.
func (p *picker) findMentions() {
	p.before = slices.Repeat([]int{-1}, len(p.words))
	p.after = slices.Clone(p.before)
	last := map[string]int{}
	for i, w := range p.words {
		j, said := last[w.stem]
		if said && i-j <= p.rules.memory && (!p.rules.lined || p.words[j].slide == w.slide) {
			p.before[i], p.after[j] = j, i
		}
		last[w.stem] = i
	}
}

// isRepeated reports whether a unit has no word that is new.
func (p *picker) isRepeated(u *unit) bool {
	return !slices.ContainsFunc(u.words, func(i int) bool {
		given := p.rules.given && p.before[i] >= 0 && p.words[i].isContent()
		return !given && !p.isStressedNear(i, p.before) && !p.isStressedNear(i, p.after)
	})
}

// isStressedNear follows a word's mentions in one direction.
func (p *picker) isStressedNear(i int, next []int) bool {
	for j := next[i]; j >= 0 && max(i-j, j-i) <= p.rules.memory; j = next[j] {
		if p.stressed[j] {
			return true
		}
	}
	return false
}
