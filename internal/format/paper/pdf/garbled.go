package pdf

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/salient/salient/internal/format/paper/pdf/layout"
)

// isGarbled reports whether a page's fonts seem to name other characters than they draw. That gives private or control
// characters, signs in place of letters, Latin letters with too few vowels for any language, or another script read as
// accented Latin. Figures say nothing either way.
func isGarbled(words []layout.Word) bool {
	const (
		fewest         = 80   // characters to judge by
		mostUnassigned = 0.15 // of all characters
		fewestLegible  = 0.4
		fewestVowels   = 0.25 // of the Latin letters; English has about 0.4
		mostAccented   = 0.6  // and Vietnamese about 0.3
	)
	var all, unassigned, legible, latin, vowels, accented float64
	for _, w := range words {
		for _, r := range w.Text {
			if r == '.' { // a table of contents is mostly those
				continue
			}
			all++
			switch {
			case r == unicode.ReplacementChar || !unicode.IsGraphic(r):
				unassigned++
			case unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
				legible++
			}
			if !unicode.Is(unicode.Latin, r) {
				continue
			}
			latin++
			if r > unicode.MaxASCII {
				accented++
			}
			if base := norm.NFD.String(string(unicode.ToLower(r))); strings.IndexAny(base, "aeiouyıæøə") == 0 {
				vowels++
			}
		}
	}
	isLatin := latin >= fewest && latin > legible/2
	return all >= fewest && (unassigned > mostUnassigned*all || legible < fewestLegible*all) ||
		isLatin && (vowels < fewestVowels*latin || accented > mostAccented*latin)
}
