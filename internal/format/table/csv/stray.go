package csv

import (
	"slices"
	"strings"
)

// areRows reports whether the lines that two quotes would join are rows of their own, in a table that was written
// without any quoting. They must be as wide as the header, and start alike. Prose seldom has tabs, but it does have
// commas, so with any other delimiter the lines must be numbered.
func (p *parser) areRows(first string, others []line) bool {
	width := strings.Count(first, p.delimiter)
	firstCell := func(s string) string {
		cell, _, _ := strings.Cut(s, p.delimiter)
		return cell
	}
	differs := func(l line) bool {
		switch cell := firstCell(l.text); {
		case l.text == "":
			return false
		case strings.Count(l.text, p.delimiter) != width:
			return true
		case p.delimiter == "\t":
			return kindOf(cell) != kindOf(firstCell(first))
		default:
			return !numberedAlike(firstCell(first), cell)
		}
	}
	fits := width > 0 && (p.width < 2 || width+1 == p.width)
	return fits && len(others) > 0 && !slices.ContainsFunc(others, differs)
}

const digits = "0123456789"

func kindOf(cell string) string {
	switch {
	case strings.TrimSpace(cell) == "":
		return "empty"
	case strings.ContainsAny(cell, digits) && !strings.Contains(cell, " "):
		return "id"
	}
	return "words"
}

func numberedAlike(a, b string) bool {
	prefix := strings.TrimRight(a, digits)
	return a != b && prefix != a && prefix != b && prefix == strings.TrimRight(b, digits)
}

// unquoted returns the cells of a line of TSV as they stand, if two stray quotes on it have made it narrower than the
// header.
func (p *parser) unquoted(s string, cells []string) []string {
	if p.delimiter == "\t" && len(cells) < p.width && strings.Count(s, "\t")+1 == p.width {
		return strings.Split(s, "\t")
	}
	return cells
}
