package layout

import (
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// maxEntryLines is how many lines in a row a reference list may have without a sign of a citation.
const maxEntryLines = 10

var (
	// Spaces are taken out first, as headings in small capitals come apart.
	referencesHeading = format.LazyRegexp(`(?i)^[^\pL]{0,6}(?:[ivx]{1,4}\.)?` +
		`(?:references?(?:andnotes|cited|list)?|notesandreferences|bibliography|(?:literature|works)cited):?$`)
	laterHeading = format.LazyRegexp(`^(?:[A-Z\d]{1,2}\.? )?` +
		`(?:Appendi|APPENDI|Supplementa|SUPPLEMENTA|Supporting [Ii]nformation|Acknowledg|ACKNOWLEDG|` +
		`(?:Materials and |Online )?Methods$|Figure [Ll]egends$)`)
	citationSign = format.LazyRegexp(`\b(?:1[89]|20)\d\d[a-z]?\b|^\[\w{1,8}\]|^\d{1,3}\. |https?://|\bdoi\b|\bet al\b`)
)

// withoutReferences drops each reference list. What follows one, such as an appendix, stays.
func withoutReferences(lines []line) []line {
	var kept []line
	for i := 0; i < len(lines); i++ {
		if n := listLength(lines[i:], i > len(lines)/3); n > 0 {
			i += n - 1
		} else {
			kept = append(kept, lines[i])
		}
	}
	return kept
}

// listLength counts the lines of the reference list that starts lines, if one does. Late in a paper, a list needs
// no heading: letters in physics go straight to "[1]".
func listLength(lines []line, late bool) int {
	first := lines[0]
	headed := len(first.text) < 40 && referencesHeading().MatchString(strings.ReplaceAll(first.text, " ", ""))
	isSecondEntry := func(l line) bool { return strings.HasPrefix(l.text, "[2] ") }
	bare := late && strings.HasPrefix(first.text, "[1] ") &&
		slices.ContainsFunc(lines[:min(len(lines), maxEntryLines)], isSecondEntry)
	if !headed && !bare || len(lines) == 1 {
		return 0
	}
	entrySize := lines[1].size
	length, lastSign := 0, 0
	for i := 1; i < len(lines); i++ {
		if i-lastSign > maxEntryLines {
			break
		}
		l, above := lines[i], lines[i-1]
		larger := l.size > entrySize && !sameSize(l.size, entrySize)
		if larger && !isWide(l.fragment, 3*l.size) || laterHeading().MatchString(l.text) {
			break
		}
		adjoins := l.column == above.column && l.baseline-above.baseline < 1.25*l.leading*l.size
		switch {
		case !larger && citationSign().MatchString(l.text):
			length, lastSign = i+1, i
		case length == i && adjoins && i-lastSign < 4: // the rest of the last entry
			length++
		}
	}
	return length
}
