package emphasis

import (
	"cmp"
	"slices"

	"github.com/salient/salient/text"
)

// certainScore is the score from which a unit is stressed whatever the budget, so that the count follows the scores.
const certainScore = 0.85

// picker makes the default picks of one document.
type picker struct {
	rules   rules
	words   []word
	allTags []Tags // of the document's Words

	open     []bool // whether a word may be stressed
	stressed []bool // by the author or by a pick
	picks    []int  // the words that were picked

	unitOf        []*unit
	listOf        []list
	before, after []int // the same word's last and next mention within the rules' memory, or -1
}

// pick returns the indexes of the Words to stress. Those are all the words of the text, and only the open ones may be
// picked.
func pick(doc text.Document, tags []Tags, open []bool, r rules) (indexes []int) {
	p := &picker{rules: r, words: newWords(doc), allTags: tags}
	marks := doc.Marked
	for _, w := range p.words {
		for len(marks) > 0 && marks[0].End <= w.span.Start {
			marks = marks[1:]
		}
		p.open = append(p.open, open[w.index])
		p.stressed = append(p.stressed, len(marks) > 0 && marks[0].Overlaps(w.span))
	}
	if p.isCorrected() {
		p.pickCorrected()
	} else {
		p.pickUnits()
	}
	for _, i := range p.picks {
		indexes = append(indexes, p.words[i].index)
	}
	return indexes
}

func (p *picker) all() stretch { return stretch{0, len(p.words)} }

func (p *picker) tags(i int) Tags { return p.allTags[p.words[i].index] }

func (p *picker) score(i int) float64 { return p.tags(i).Standing }

// isCorrected reports whether the model has no doubt about any word, as it has only for a text that it was corrected
// on.
func (p *picker) isCorrected() bool {
	anyMarked := false
	for i := range p.words {
		if stress := p.tags(i).Stress; stress >= correctedMark {
			anyMarked = true
		} else if stress > correctedRest {
			return false
		}
	}
	return anyMarked
}

// pickCorrected stresses just what the user did, even where the rules would not.
func (p *picker) pickCorrected() {
	for i := range p.words {
		if p.open[i] && p.tags(i).Stress >= correctedMark {
			p.stress(i)
		}
	}
}

func (p *picker) pickUnits() {
	p.findUnits()
	p.findLists()
	p.findMentions()
	opens := func(i, length int) bool { return p.rules.opens(p.words[i-1], p.words[i], length) }
	for _, passage := range p.all().split(opens) {
		p.pickIn(passage)
	}
	if !slices.Contains(p.stressed, true) {
		p.pickOne()
	}
}

// pickIn takes a passage's units, best first. It depends only on the scores and on what is stressed, so a second run
// over its result, in which the picks are the author's marks, adds nothing.
func (p *picker) pickIn(passage stretch) {
	units := p.ranked(passage)
	for _, u := range units {
		if p.isContrast(u) {
			p.take(u)
		}
	}
	for _, u := range units {
		if !p.rules.standsOut(u.score, units[0].score) {
			break
		}
		hasRoom := u.score >= certainScore || p.count(passage) < p.rules.budget(passage.len())
		if hasRoom && !p.isRepeated(u) {
			p.take(u)
		}
	}
}

// pickOne stresses the best unit of a document in which nothing stands out, or else its best word.
func (p *picker) pickOne() {
	units := p.ranked(p.all())
	for _, repeated := range []bool{false, true} {
		for _, u := range units {
			if p.isRepeated(u) == repeated && p.take(u) {
				return
			}
		}
	}
	best := -1
	for i := range p.words {
		if p.open[i] && (best < 0 || p.score(i) > p.score(best)) {
			best = i
		}
	}
	if best >= 0 {
		p.stress(best)
	}
}

// ranked returns the units that start with an open word of the stretch, best first.
func (p *picker) ranked(s stretch) (units []*unit) {
	for i := s.lo; i < s.hi; i++ {
		if u := p.unitOf[i]; u.words[0] == i && p.open[i] {
			units = append(units, u)
		}
	}
	slices.SortStableFunc(units, func(a, b *unit) int { return cmp.Compare(b.score, a.score) })
	return units
}

// count returns how many words of the stretch are stressed.
func (p *picker) count(s stretch) (n int) {
	for _, stressed := range p.stressed[s.lo:s.hi] {
		if stressed {
			n++
		}
	}
	return n
}

func (p *picker) isContrast(u *unit) bool {
	return slices.ContainsFunc(u.words, func(i int) bool { return p.tags(i).Contrast != 0 })
}

// take stresses a unit, and the best unit of each item that is parallel to its own. It reports whether it could.
func (p *picker) take(u *unit) bool {
	if !p.stressWhole(u) {
		return false
	}
	for _, item := range p.listOf[u.words[0]] {
		if p.count(item) > 0 {
			continue
		}
		units := p.ranked(item)
		fresh := slices.DeleteFunc(slices.Clone(units), p.isRepeated)
		for _, candidate := range slices.Concat(fresh, units) {
			if p.stressWhole(candidate) {
				break
			}
		}
	}
	return true
}

// stressWhole stresses a unit with the units that keep its meaning, unless one of them is closed or the unit has a
// stress already.
func (p *picker) stressWhole(u *unit) bool {
	if slices.ContainsFunc(u.words, func(i int) bool { return p.stressed[i] }) {
		return false
	}
	var words []int
	seen := map[*unit]bool{u: true}
	queue := []*unit{u}
	for len(queue) > 0 {
		next := queue[0]
		queue = queue[1:]
		for _, i := range next.words {
			if p.stressed[i] {
				continue
			}
			if !p.open[i] {
				return false
			}
			words = append(words, i)
			for _, needed := range p.negators(i) {
				if other := p.unitOf[needed]; !seen[other] {
					seen[other] = true
					queue = append(queue, other)
				}
			}
		}
	}
	for _, i := range words {
		p.stress(i)
	}
	return true
}

func (p *picker) stress(i int) {
	if !p.stressed[i] {
		p.stressed[i] = true
		p.picks = append(p.picks, i)
	}
}
