package emphasis

import (
	"slices"
	"strings"
)

// list is parallel items, of which either each has a stress or none.
type list []stretch

const (
	// longestList is the most items that can all be stressed and still stand out.
	longestList = 6
	// Lines are parallel if they are no longer than longestItem, and differ by at most itemSlack words.
	longestItem, itemSlack = 10, 2
	// longestLabel is the most words before the colon of an item such as "Speed: we ship every day".
	longestLabel = 4
)

// findLists gives each word of a parallel item its list. A word in a series within a parallel line has the series.
func (p *picker) findLists() {
	p.listOf = make([]list, len(p.words))
	for _, l := range slices.Concat(p.parallelLines(), p.series()) {
		for _, item := range l {
			for i := item.lo; i < item.hi; i++ {
				p.listOf[i] = l
			}
		}
	}
}

// parallelLines returns the runs of bullets that are built alike. Of those with a label, the item is the label.
func (p *picker) parallelLines() (lists []list) {
	if !p.rules.bullets {
		return nil
	}
	lines := p.all().split(func(i, _ int) bool {
		return p.words[i].opensBlock() || p.rules.lined && p.words[i].opensLine()
	})
	runs := stretch{0, len(lines)}.split(func(i, _ int) bool { return !p.alike(lines[i-1], lines[i]) })
	for _, run := range runs {
		if run.len() < 2 || run.len() > longestList {
			continue
		}
		var l list
		for _, line := range lines[run.lo:run.hi] {
			l = append(l, p.labelOf(line))
		}
		lists = append(lists, l)
	}
	return lists
}

func (p *picker) alike(a, b stretch) bool {
	isClosed := func(line stretch) bool { return !slices.Contains(p.open[line.lo:line.hi], true) } // as a heading is
	if p.words[a.lo].slide != p.words[b.lo].slide || isClosed(a) || isClosed(b) {
		return false
	}
	if labelledA, labelledB := p.labelOf(a) != a, p.labelOf(b) != b; labelledA || labelledB {
		return labelledA == labelledB
	}
	shorter, longer := min(a.len(), b.len()), max(a.len(), b.len())
	return longer <= longestItem && longer-shorter <= itemSlack
}

// labelOf returns the words before a line's colon, or the whole line if it has no such label.
func (p *picker) labelOf(line stretch) stretch {
	for i := line.lo + 1; i < min(line.hi, line.lo+longestLabel+1); i++ {
		if strings.Contains(p.words[i].gap, ":") {
			return stretch{line.lo, i}
		}
	}
	return line
}

// series returns the runs of three or more units such as "fast, cheap and safe" or "Eat. Sleep. Repeat."
func (p *picker) series() (lists []list) {
	units := p.all().split(func(i, _ int) bool { return p.unitOf[i] != p.unitOf[i-1] })
	for len(units) > 0 {
		l, taken := p.seriesFrom(units)
		if len(l) >= 3 && len(l) <= longestList {
			lists = append(lists, l)
		}
		units = units[max(1, taken-1):] // its last unit may open the next
	}
	return lists
}

// seriesFrom returns the series that the units start with, and how many of them it takes up.
func (p *picker) seriesFrom(units []stretch) (l list, taken int) {
	isItem := func(i int) bool { return i < len(units) && p.words[units[i].lo].isContent() }
	gap := func(i int) string { return strings.TrimSpace(p.words[units[i].lo].gap) }
	if !isItem(0) || len(units) < 3 || gap(1) != "," && gap(1) != "." {
		return nil, 0
	}
	taken = 1
	for isItem(taken) && gap(taken) == gap(1) {
		taken++
	}
	l = slices.Clone(units[:taken])
	endsPhrase := func(i int) bool { return i == len(units) || p.words[units[i].lo].followsPause() }
	if isItem(taken+1) && gap(1) == "," {
		if conjunction := p.words[units[taken].lo].folded; conjunction == "and" || conjunction == "or" {
			return append(l, units[taken+1]), taken + 2
		}
	}
	if !endsPhrase(taken) { // the last unit only opens a phrase
		l = l[:len(l)-1]
	}
	if gap(1) == "." && units[0].lo > 0 && !p.words[units[0].lo].followsPause() { // the first only ends a sentence
		l = l[1:]
	}
	return l, taken
}
