package webpage

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/phrasepage"
	"github.com/salient/salient/internal/format/splice"
)

// The tags around stressed words.
const (
	Open  = "<strong>"
	Close = "</strong>"
)

// preamble is all that a page needs to open rightly from disk.
const preamble = "<!doctype html>\n<meta charset=\"utf-8\">\n"

type writer struct {
	w       io.Writer
	started bool
}

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	if opts.Marks != format.Words {
		return phrasepage.NewWriter(w, opts)
	}
	return &writer{w: w}, nil
}

func (w *writer) Write(rec format.Record) error {
	first := !w.started
	w.started = true
	if page, ok := rec.Source.(source); ok && rec.Err == nil {
		return page.Save(w.w, splice.Wrap(page.Ranges(page.Marks(rec.Document)), tags))
	}
	var out strings.Builder
	if first {
		out.WriteString(preamble)
	}
	if rec.Err != nil || strings.TrimSpace(rec.Text) == "" {
		out.WriteString("<p></p>\n") // keeps the place of its record
	} else {
		writeParagraphs(&out, rec)
	}
	_, err := io.WriteString(w.w, out.String())
	return err
}

func (w *writer) Close() error { return nil }

func tags(r splice.Range) (before, after string) {
	if r.Style.Stressed {
		return "", ""
	}
	return Open, Close
}

func writeParagraphs(out *strings.Builder, rec format.Record) {
	marks := splice.MarksOf(rec)
	for lines := range splice.Paragraphs(rec.Text) {
		out.WriteString("<p>")
		for i, line := range lines {
			if i > 0 {
				out.WriteString("<br>\n")
			}
			for run, marked := range splice.Runs(line, marks) {
				if marked {
					out.WriteString(Open + escape(run.In(rec.Text)) + Close)
				} else {
					out.WriteString(escape(run.In(rec.Text)))
				}
			}
		}
		out.WriteString("</p>\n")
	}
}

// escape also disarms control characters, as the output may go to a terminal.
func escape(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == '&':
			out.WriteString("&amp;")
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r < ' ' && r != '\t' || r == 0x7f:
			fmt.Fprintf(&out, "&#%d;", r)
		case 0x80 <= r && r < 0xa0: // HTML reads a reference to one of these as Windows-1252
			out.WriteRune(utf8.RuneError)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
