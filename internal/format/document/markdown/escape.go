package markdown

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// escapeText returns Markdown that a parser reads as s, and where the marks have moved to.
func escapeText(s string, marks []text.Span) (string, []splice.Range) {
	var out strings.Builder
	var ranges []splice.Range
	for lines := range splice.Paragraphs(s) {
		if out.Len() > 0 {
			out.WriteString("\n\n")
		}
		dollars := strings.Count(s[lines[0].Start:lines[len(lines)-1].End], "$") > 1 // a pair could be maths
		for i, line := range lines {
			if i > 0 {
				out.WriteByte('\n')
			}
			line = splice.Trim(s, line) // a parser drops this white space, or takes it for code or a line break
			opener := line.Start + blockOpener(line.In(s))
			for run, marked := range splice.Runs(line, marks) {
				start := out.Len()
				for j, r := range run.In(s) {
					at := run.Start + j
					writeEscaped(&out, r, at == opener || r == '$' && dollars || r == '&' && startsEntity(s[at:]))
				}
				if marked {
					ranges = append(ranges, splice.Range{Span: text.Span{Start: start, End: out.Len()}})
				}
			}
		}
	}
	return out.String(), ranges
}

func writeEscaped(out *strings.Builder, r rune, force bool) {
	switch {
	case r < utf8.RuneSelf && unicode.IsControl(r) && r != '\t':
		fmt.Fprintf(out, "&#%d;", r)
	case unicode.IsControl(r) && r != '\t': // parsers differ on references to these
		out.WriteRune(utf8.RuneError)
	case force || strings.ContainsRune("\\*_~`[]<|", r):
		out.WriteByte('\\')
		out.WriteRune(r)
	default:
		out.WriteRune(r)
	}
}

// blockOpener returns the offset of the character that would make a line a heading, quote, list item, rule or
// table, or -1.
func blockOpener(line string) int {
	endsMarker := func(rest string) bool { return rest == "" || rest[0] == ' ' || rest[0] == '\t' }
	afterNumber := strings.TrimLeft(line, "0123456789")
	switch {
	case line == "":
		return -1
	case strings.Contains(">-+=:", line[:1]), line[0] == '#' && endsMarker(strings.TrimLeft(line, "#")):
		return 0
	case afterNumber != line && strings.IndexAny(afterNumber, ".)") == 0 && endsMarker(afterNumber[1:]):
		return len(line) - len(afterNumber)
	}
	return -1
}

func startsEntity(s string) bool {
	_, size := splice.Entity(s, true)
	return size > 0
}
