package csv

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
)

type parser struct {
	lines      *format.LineReader
	delimiter  string
	pushedBack []line // read in search of a closing quote that never came; the next is last
	width      int    // of the widest row so far
}

type line struct {
	text, ending string
	number       int
	err          error
}

var errOpenQuote = errors.New(`a double quote opens a cell and is never closed; write "" for a quote inside quotes`)

func (p *parser) rows(yield func(columns.Row, error) bool) {
	for {
		l, ok := p.nextLine()
		if l.err != nil && !format.TooLarge(l.err) {
			yield(columns.Row{Line: l.number}, l.err)
			return
		}
		if !ok || !yield(p.row(l), nil) {
			return
		}
	}
}

func (p *parser) nextLine() (l line, ok bool) {
	if last := len(p.pushedBack) - 1; last >= 0 {
		l, p.pushedBack = p.pushedBack[last], p.pushedBack[:last]
		return l, true
	}
	number := p.lines.Number + 1
	data, err := p.lines.Next()
	if errors.Is(err, io.EOF) {
		return line{}, false
	}
	if string(data) == "\x1a" { // DOS ended a file with Ctrl-Z
		data = nil
	}
	return line{string(data), p.lines.Ending, number, err}, true
}

func (p *parser) row(l line) columns.Row {
	row := columns.Row{Line: l.number, Err: l.err}
	l.text = strings.TrimPrefix(l.text, "\ufeff") // files that were joined with cat keep their BOMs
	whole := l.text                               // the line on which the next cell starts
	more := true
	for more {
		if len(row.Cells) == format.MaxColumns {
			row.Err = format.ErrTooWide
			break
		}
		var cell string
		var rest line
		closed := false
		inside, isQuoted := strings.CutPrefix(strings.TrimLeft(l.text, p.padding()), `"`)
		if isQuoted {
			cell, rest, closed = p.quoted(line{text: inside, ending: l.ending, number: l.number}, whole)
		}
		if closed {
			if rest.number != l.number {
				whole = "" // a row with one cell of several lines is quoted on purpose
			}
			l = rest
			l.text, more = strings.CutPrefix(l.text, p.delimiter)
		} else {
			// TSV is often written without any quoting.
			if isQuoted && p.delimiter != "\t" && !strings.Contains(inside, `"`) {
				row.Err = errOpenQuote
			}
			cell, l.text, more = strings.Cut(l.text, p.delimiter)
		}
		row.Cells = append(row.Cells, cell)
	}
	row.Cells = p.unquoted(whole, row.Cells)
	p.width = max(p.width, len(row.Cells))
	return row
}

// quoted reads a cell from just after its opening quote, and returns what is left of the line on which it closes.
// If it does not close at the end of a cell, as in `"Really" works`, or would swallow rows, the quote was a part
// of the text, and the lines that were looked at are put back. The cell starts on the line first.
func (p *parser) quoted(l line, first string) (cell string, rest line, closed bool) {
	var b strings.Builder
	var seen []line
	for {
		before, after, found := strings.Cut(l.text, `"`)
		b.WriteString(before)
		if found && strings.HasPrefix(after, `"`) {
			b.WriteByte('"')
			l.text = after[1:]
			continue
		}
		if found {
			l.text = strings.TrimLeft(after, p.padding())
			if (l.text == "" || strings.HasPrefix(l.text, p.delimiter)) && !p.areRows(first, seen) {
				return b.String(), l, true
			}
			break
		}
		b.WriteString(l.ending)
		next, ok := p.nextLine()
		if ok {
			seen, l = append(seen, next), next
		}
		if !ok || next.err != nil || b.Len() > int(format.MaxText) || len(seen) > format.MaxLines {
			break
		}
	}
	slices.Reverse(seen)
	p.pushedBack = append(p.pushedBack, seen...)
	return "", line{}, false
}

// padding is what may stand between a delimiter and a quote.
func (p *parser) padding() string {
	if p.delimiter == " " {
		return ""
	}
	return " "
}
