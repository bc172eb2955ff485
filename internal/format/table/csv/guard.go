package csv

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format/table/columns"
)

// guard, before a cell, keeps a spreadsheet from running it as a formula.
const guard = "'"

// SafeRow puts an apostrophe before each cell that a spreadsheet would run as a formula, and returns the row.
func SafeRow(row []string) []string {
	for i, cell := range row {
		cell = strings.ToValidUTF8(cell, "\ufffd")
		if needsGuard(cell) {
			cell = guard + cell
		}
		row[i] = cell
	}
	return row
}

// needsGuard holds also for a cell that looks as if it had the guard already, so that the guard can always be undone.
func needsGuard(cell string) bool {
	cell = strings.TrimLeft(cell, guard)
	if _, err := strconv.ParseFloat(cell, 64); err == nil && strings.Trim(cell, "+-.0123456789eE") == "" {
		return false
	}
	visible := strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.IndexAny(cell, "\t\r") == 0 || strings.IndexAny(visible, "=+-@＝＋－＠") == 0
}

// unguarded undoes SafeRow in a table of our own results. In any other, an apostrophe is the user's.
func unguarded(rows iter.Seq2[columns.Row, error]) iter.Seq2[columns.Row, error] {
	return func(yield func(columns.Row, error) bool) {
		ours, seen := false, 0
		for row, err := range rows {
			seen++
			if seen <= columns.HeaderDepth && !ours {
				ours = isOurHeader(row.Cells)
			}
			for i, cell := range row.Cells {
				if ours && needsGuard(cell) {
					row.Cells[i] = strings.TrimPrefix(cell, guard)
				}
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// isOurHeader reports whether the names include those of some layout. Users may have moved them, and added others.
func isOurHeader(names []string) bool {
	isMissing := func(name string) bool { return !slices.Contains(names, name) }
	for _, l := range layouts {
		if !slices.ContainsFunc(l.own, isMissing) {
			return true
		}
	}
	return false
}
