// Package layout turns the positioned words of a paper's pages into its prose.
//
// The steps are pure functions, one to a file: words join into fragments (page.go), running heads and page and line
// numbers go (margins.go), columns are put in reading order (columns.go), the reference list goes (references.go),
// lines join into paragraphs (paragraphs.go), and broken words are mended (spelling.go).
//
// Positions are in points, with x to the right and y down. Thresholds are in ems, multiples of the type size.
package layout

import "strings"

// Document is the prose of a sequence of pages.
type Document struct {
	Text  string // a blank line parts paragraphs, and there are no other line breaks
	Pages []int  // the offset in Text at which each page starts
	Title string // the largest type of the first page, if that stands out
}

// Read puts the pages' text in reading order.
func Read(pages []Page) Document {
	em := bodySize(pages)
	var lines []line
	columns := 0
	for number, rows := range withoutMargins(pages, em) {
		for _, column := range readingOrder(rows, em, 0) {
			lines = append(lines, setLines(column, number, columns)...)
			columns++
		}
	}
	paragraphs := rejoin(split(withoutReferences(lines)), em)
	speller := newSpeller(lines)

	var doc Document
	var out []byte
	for _, p := range paragraphs {
		for i, l := range p {
			switch {
			case i > 0:
				out = speller.join(out, l.text)
			case len(out) > 0:
				out = append(out, "\n\n"...)
			}
			for len(doc.Pages) <= l.page {
				doc.Pages = append(doc.Pages, len(out))
			}
			out = append(out, l.text...)
		}
	}
	for len(doc.Pages) < len(pages) {
		doc.Pages = append(doc.Pages, len(out))
	}
	doc.Text, doc.Title = string(out), title(lines, em, speller)
	return doc
}

// bodySize returns the size in which most of the text is set.
func bodySize(pages []Page) float64 {
	var sizes tally
	for _, p := range pages {
		for _, r := range p.rows {
			for _, f := range r {
				sizes.add(f.size, len(f.text))
			}
		}
	}
	return sizes.mode
}

func title(lines []line, em float64, speller speller) string {
	var words []byte
	size, end := 1.15*em, 0
	for i, l := range lines {
		switch {
		case l.page > 0:
		case len(words) > 0 && i == end && sameSize(l.size, size):
			words = append(speller.join(words, l.text), l.text...)
			end = i + 1
		case l.size > size && len(l.text) > 3:
			words = []byte(l.text)
			size = l.size
			end = i + 1
		}
	}
	const longest = 400
	if len(words) > longest {
		return ""
	}
	return strings.TrimRight(string(words), " *∗†")
}
