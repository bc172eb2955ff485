package layout

import (
	"math"
	"slices"
	"strings"
)

// line is a row of a single column.
type line struct {
	fragment
	page, column int     // from 0; columns are counted through the document
	indent, room float64 // from the column's left and right margins
	leading      float64 // the column's usual distance between baselines, in ems
	tabular      bool    // it has gaps too wide for prose
}

func setLines(column []row, page, number int) []line {
	lines := make([]line, len(column))
	var lefts, leadings tally
	rights := make([]float64, len(column))
	for i, r := range column {
		l := line{fragment: r[0], page: page, column: number}
		var sizes tally
		for _, f := range r {
			l.tabular = l.tabular || f.left-l.right > 3*f.size
			l.right = max(l.right, f.right)
			if sizes.add(f.size, len(f.text)) {
				l.size, l.baseline = f.size, f.baseline
			}
		}
		l.text = r.text()
		lines[i], rights[i] = l, l.right
		lefts.add(l.left, len(l.text))
		if i > 0 && sameSize(l.size, lines[i-1].size) {
			leadings.add((l.baseline-lines[i-1].baseline)/l.size*10, min(len(l.text), len(lines[i-1].text)))
		}
	}
	slices.Sort(rights)
	right := rights[len(rights)*9/10] // not the very widest, which may be overfull
	if len(lines) == 1 {
		right = math.Inf(1) // one line shows no margin, so it cannot be said to reach it
	}
	for i := range lines {
		l := &lines[i]
		l.indent = l.left - lefts.mode
		l.room = right - l.right
		l.leading = min(max(leadings.mode/10, 1.1), 2.5)
	}
	return lines
}

func (r row) text() string {
	var s strings.Builder
	for i, f := range r {
		if i > 0 {
			gap := f.left - r[i-1].right
			if f.text == r[i-1].text && f.left-r[i-1].left < 0.2*f.size {
				continue // printed twice to look bold
			}
			if gap > 0.1*f.size || gap < -f.size {
				s.WriteByte(' ')
			}
		}
		s.WriteString(f.text)
	}
	return s.String()
}
