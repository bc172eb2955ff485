package plain

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

const mark = "**"

// emphasisLine leaves a bad record's line empty, so that the output's lines stay beside the input's.
func emphasisLine(rec format.Record, opts format.WriteOptions) string {
	ending := "\n"
	if own, _ := rec.Source.(lineEnding); own == "\r\n" {
		ending = "\r\n"
	}
	switch {
	case rec.Err != nil:
		return ending
	case opts.Terminal:
		return wrapStressed(rec.Document, sgr(bold), sgr(reset), Printable) + ending
	}
	return Mark(rec.Document) + ending
}

// Mark returns a document's text with its stressed words `like **this**`. The text's own asterisks and
// backslashes get a backslash, and its control characters are spelled out, so that Unmark gives it back.
func Mark(doc text.Document) string {
	return wrapStressed(doc, mark, mark, func(s string) string {
		return Printable(strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), "*", `\*`))
	})
}

// wrapStressed puts a pair of marks around each stressed word, or around those that touch, and escapes the text.
func wrapStressed(doc text.Document, opener, closer string, escape func(string) string) string {
	var b strings.Builder
	var marks []text.Span
	for _, w := range doc.Words {
		switch last := len(marks) - 1; {
		case !w.Emphasized, last >= 0 && w.Start < marks[last].End:
		case last >= 0 && w.Start == marks[last].End:
			marks[last].End = w.End
		default:
			marks = append(marks, w.Span)
		}
	}
	at := 0
	for _, m := range marks {
		b.WriteString(escape(doc.Text[at:m.Start]) + opener + escape(m.In(doc.Text)) + closer)
		at = m.End
	}
	b.WriteString(escape(doc.Text[at:]))
	return b.String()
}

// Unmark undoes Mark, and so reads a label written by hand. The marked words score 1 and the others 0.
func Unmark(marked string) (string, []text.Word, error) {
	if err := format.CheckText(marked); err != nil {
		return "", nil, err
	}
	var b strings.Builder
	var spans []text.Span
	inMark := false
	rest := marked
	for rest != "" {
		switch {
		case strings.HasPrefix(rest, mark):
			inMark = !inMark
			if inMark {
				spans = append(spans, text.Span{Start: b.Len()})
			} else {
				spans[len(spans)-1].End = b.Len()
			}
			rest = rest[len(mark):]
		case rest[0] == '\\':
			s, size := unescape(rest)
			b.WriteString(s)
			rest = rest[size:]
		default:
			b.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	if inMark {
		return "", nil, errors.New(`a ** is not closed; write \* for an asterisk that is not a mark`)
	}
	return b.String(), format.Stress(b.String(), spans), nil
}

// unescape reads the escape at the start of s. A backslash that begins none stands for itself.
func unescape(s string) (meaning string, size int) {
	if len(s) >= 2 && (s[1] == '*' || s[1] == '\\') {
		return s[1:2], 2
	}
	if strings.HasPrefix(s, `\x`) || strings.HasPrefix(s, `\u`) {
		if r, isRune, tail, err := strconv.UnquoteChar(s, 0); err == nil && isRune {
			return string(r), len(s) - len(tail)
		} else if err == nil {
			return string([]byte{byte(r)}), len(s) - len(tail)
		}
	}
	return `\`, 1
}

// Printable spells out, as \x1b or \u009b, whatever in s a terminal might obey instead of show. Tabs and line
// breaks stay.
func Printable(s string) string {
	var b strings.Builder
	from := 0
	i := 0
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		stray := r == utf8.RuneError && size == 1
		if stray || unicode.IsControl(r) && r != '\t' && r != '\n' && !strings.HasPrefix(s[i:], "\r\n") {
			b.WriteString(s[from:i])
			if size == 1 {
				fmt.Fprintf(&b, `\x%02x`, s[i])
			} else {
				fmt.Fprintf(&b, `\u%04x`, r)
			}
			from = i + size
		}
		i += size
	}
	if from == 0 {
		return s
	}
	return b.String() + s[from:]
}
