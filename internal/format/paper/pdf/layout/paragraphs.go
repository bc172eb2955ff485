package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
)

type paragraph []line

func (p paragraph) last() line { return p[len(p)-1] }

// split groups the lines of each column into paragraphs.
func split(lines []line) []paragraph {
	return slices.Collect(runs(paragraph(lines), endsBefore))
}

func endsBefore(p paragraph, next line) bool {
	last := p.last()
	em := max(last.size, next.size)
	distance := (next.baseline - last.baseline) / em
	mayBeProse := len(p) > 1 || isWide(last.fragment, em) || sameSize(last.size, next.size)
	switch {
	case next.column != last.column, distance > 1.8*last.leading:
		return true
	case endsInHyphen(last.text) && startsLower(next.text):
		return false
	case distance > 1.25*last.leading && !isLeaded(p, next):
		return true
	case last.tabular, next.tabular, startsWithAny(next.text, "•◦▪‣"):
		return true
	case startsLower(next.text) && !endsSentence(last.text) && mayBeProse:
		// Whatever its shape: an abstract is narrower than its column, and code or maths changes a line's size.
		return false
	case !sameSize(last.size, next.size):
		return true
	}
	indented := next.left-last.left > 0.7*em
	hasBothMargins := last.room > 0.7*em && last.indent > 0.7*em
	centred := indented && hasBothMargins && next.room > last.room && !endsSentence(last.text)
	// The margin is that of the paragraph, where it has shown one.
	room := last.room
	if len(p) > 1 {
		room -= min(p[len(p)-2].room, next.room)
	} else {
		room -= max(0, min(last.indent, next.room, last.room))
	}
	return room > next.firstWord+2*em && !centred || indented && endsSentence(last.text)
}

// isLeaded reports whether next goes on with a paragraph whose lines lie further apart than the column's others,
// as an abstract's may.
func isLeaded(p paragraph, next line) bool {
	last := p.last()
	if !sameSize(last.size, next.size) || !isWide(last.fragment, last.size) {
		return false
	}
	if len(p) > 1 {
		return sameSize(next.baseline-last.baseline, last.baseline-p[len(p)-2].baseline)
	}
	return startsLower(next.text) && !endsSentence(last.text) && last.room < next.firstWord+2*last.size
}

var caption = format.LazyRegexp(`^(?i:fig(?:ure)?\.?|table|scheme|algorithm|listing) ?` +
	`[A-Z]?[\dIVX]+[a-z]?(?:[.:|]|$| [^a-z])`)

// rejoin mends the paragraphs that the end of a column, a footnote or a figure broke in mid-sentence. What stood in
// between moves before or after the whole, whichever keeps it on its page.
func rejoin(paragraphs []paragraph, em float64) []paragraph {
	var out, between []paragraph
	var open paragraph // the last paragraph of running text
	for _, p := range paragraphs {
		switch {
		case open != nil && continues(open, p, len(between) > 0):
			for len(between) > 0 && between[0][0].page == open[0].page && open[0].page < p[0].page {
				out, between = append(out, between[0]), between[1:]
			}
			open = append(open, p...)
		case open != nil && isAside(p, open.last().size, em) && p[0].page <= open.last().page+1:
			between = append(between, p)
		default:
			if open != nil {
				out = append(append(out, open), between...)
			}
			open, between = p, nil
		}
	}
	if open != nil {
		out = append(append(out, open), between...)
	}
	return out
}

// isAside reports whether p is a footnote, a caption or part of a figure or table, beside text of the given size.
func isAside(p paragraph, size, em float64) bool {
	smaller := p[0].size < min(size, em) && !sameSize(p[0].size, min(size, em))
	return smaller || p[0].tabular || caption().MatchString(p[0].text)
}

// continues reports whether next is the rest of p's last sentence.
func continues(p, next paragraph, interrupted bool) bool {
	last, first := p.last(), next[0]
	switch {
	case last.column == first.column && !interrupted, endsSentence(last.text), last.tabular, first.tabular,
		!sameSize(last.size, first.size), caption().MatchString(first.text):
		return false
	case startsLower(first.text):
		return last.room < first.firstWord+2*last.size || last.column != first.column
	case last.column == first.column:
		return false
	}
	full := func(l line) bool { return isWide(l.fragment, l.size) && l.room < first.firstWord+l.size }
	isIndented := first.indent >= 0.7*first.size || last.indent >= 4*last.size
	return full(last) && !isIndented && (full(first) || endsSentence(first.text))
}

func startsLower(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r)
}

func startsWithAny(s, chars string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return strings.ContainsRune(chars, r)
}

func endsSentence(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, `)"”’`))
	return strings.ContainsRune(".?!:。", r) && !strings.HasSuffix(s, " et al.")
}
