package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	maxSplits = 4 // how often a part of a page is split again
	maxEdges  = 8 // how many left edges are tried as the start of a column
)

// isWide tells a line of prose from a table's cell, a label or the number of an equation.
func isWide(f fragment, em float64) bool { return f.right-f.left > 8*em }

// readingOrder cuts rows into single columns, in the order in which they are read. It finds the gutter that parts
// the most prose. Whatever crosses that, as a title or a wide figure does, divides the page into bands, each of
// which is read left side first.
func readingOrder(rows []row, em float64, depth int) [][]row {
	if len(rows) == 0 {
		return nil
	}
	var best []band
	var bestGutter gutter
	bestScore := 0
	for _, x := range commonEdges(rows, em) {
		g := gutter{x: x, em: em}
		if bands, score := g.bands(rows); score > bestScore {
			best, bestGutter = bands, g
			bestScore = score
		}
	}
	if bestScore == 0 || depth == maxSplits {
		return [][]row{rows}
	}
	var columns [][]row
	for _, b := range best {
		parts := [][]row{b.rows}
		if b.parted {
			parts = bestGutter.part(b.rows)
		}
		for _, part := range parts {
			columns = append(columns, readingOrder(part, em, depth+1)...)
		}
	}
	return columns
}

// commonEdges returns, from left to right, the places where most lines of prose start.
func commonEdges(rows []row, em float64) []float64 {
	counts := map[float64]int{}
	for _, r := range rows {
		for _, f := range r {
			if isWide(f, em) {
				counts[math.Floor(f.left)]++
			}
		}
	}
	edges := slices.SortedFunc(maps.Keys(counts), func(a, b float64) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	edges = edges[:min(len(edges), maxEdges)]
	slices.Sort(edges)
	return edges
}

// gutter is the space to the left of a column that starts at x.
type gutter struct{ x, em float64 }

type side int

const (
	leftSide side = iota
	rightSide
	across
)

func (g gutter) side(f fragment) side {
	switch {
	case f.right < g.x-0.3*g.em:
		return leftSide
	case f.left > g.x-2.5*g.em: // a label or a first line may hang out of the column
		return rightSide
	case f.right < g.x+0.5*g.em: // an overfull line
		return leftSide
	}
	return across
}

// band is a run of rows that the gutter either parts or does not.
type band struct {
	rows   []row
	parted bool
}

// bands divides the rows, and counts the pairs of lines of prose that the gutter parts.
func (g gutter) bands(rows []row) (bands []band, score int) {
	crosses := func(f fragment) bool { return g.side(f) == across }
	done := 0 // the rows before this are in bands
	start := 0
	for start < len(rows) {
		var prose [2]int // lines, by side
		end := start
		for end < len(rows) && !slices.ContainsFunc(rows[end], crosses) {
			for _, f := range rows[end] {
				if isWide(f, g.em) {
					prose[g.side(f)]++
				}
			}
			end++
		}
		pairs := min(prose[leftSide], prose[rightSide])
		if pairs > 0 && prose[leftSide]+prose[rightSide] >= 4 && !g.isRiver(rows, start, end) {
			bands = append(bands, band{rows: rows[done:start]}, band{rows: rows[start:end], parted: true})
			score += pairs
			done = end
		}
		start = end + 1
	}
	return append(bands, band{rows: rows[done:]}), score
}

// isRiver reports whether rows[start:end] are only a few loose lines of justified text, whose wide spaces happen to
// lie one above another: they run on from the line before or into the one after, and their right parts do not line up.
func (g gutter) isRiver(rows []row, start, end int) bool {
	const longest = 6 // rows
	runsOn := func(i int) bool { return 0 < i && i < len(rows) && rows[i].baseline()-rows[i-1].baseline() < 1.4*g.em }
	if end-start > longest || !runsOn(start) && !runsOn(end) {
		return false
	}
	aligned := 0
	for _, r := range rows[start:end] {
		if slices.ContainsFunc(r, func(f fragment) bool { return math.Abs(f.left-g.x-0.5) < 1 }) {
			aligned++
		}
	}
	return aligned < 2
}

// part returns the left and right sides of a band. What stands above the columns without lining up with them, as
// authors' names do, comes first. A reference list that starts across both columns comes last.
func (g gutter) part(rows []row) [][]row {
	top := 0
	for i, r := range rows {
		if i > 0 && r.baseline()-rows[i-1].baseline() > 2.2*g.em {
			top = i
		}
		if slices.ContainsFunc(r, func(f fragment) bool { return g.side(f) == rightSide && f.left < g.x+2*g.em }) {
			break
		}
	}
	bottom := len(rows)
	for i := top + 1; i < len(rows); i++ {
		if rows[i].baseline()-rows[i-1].baseline() > 3*g.em && strings.HasPrefix(rows[i].text(), "[1] ") {
			bottom = i
		}
	}
	var parts [][]row
	for _, rows := range [][]row{rows[:top], rows[top:bottom], rows[bottom:]} {
		var sides [2][]fragment
		for _, r := range rows {
			for _, f := range r {
				sides[g.side(f)] = append(sides[g.side(f)], f)
			}
		}
		parts = append(parts, groupRows(sides[leftSide]), groupRows(sides[rightSide]))
	}
	return parts
}
