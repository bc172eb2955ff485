package typeset

import (
	"strings"
	"unicode"

	"github.com/salient/salient/text"
)

// Spelling gives the parts of a text as a typesetter would set them. How a quote curls, and whether letters are a
// word or a unit, depends on what stands around them, so the text is studied whole.
type Spelling struct {
	text   string
	quotes map[int]rune // by offset, what stands for each straight quote
	cased  []bool       // by offset, whether the case of a letter carries meaning
}

// Spell studies a text.
func Spell(s string) Spelling {
	return Spelling{text: s, quotes: curlQuotes(s), cased: findSymbols(s)}
}

// Of returns a part of the text with curly quotes, and with spaces for control characters. In capitals, units,
// symbols and addresses stay as they were written.
func (s Spelling) Of(part text.Span, capitals bool) string {
	var out strings.Builder
	for i, r := range part.In(s.text) {
		offset := part.Start + i
		switch {
		case r == '"' || r == '\'':
			out.WriteRune(s.quotes[offset])
		case unicode.IsControl(r):
			out.WriteByte(' ')
		case !capitals || s.cased[offset] || !unicode.IsLetter(r):
			out.WriteRune(r)
		case r == 'ß':
			out.WriteString("SS")
		default:
			out.WriteRune(unicode.ToUpper(r))
		}
	}
	return out.String()
}

// IsRightToLeft reports whether a text has letters of a script that runs from right to left.
func IsRightToLeft(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool {
		return unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
	})
}
