package webpage

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/phrasepage"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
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
	if page, ok := rec.Source.(source); ok && rec.Err == nil {
		w.started = true
		return page.Save(w.w, page.marks(rec.Document))
	}
	var out strings.Builder
	if !w.started {
		out.WriteString(preamble)
	}
	renderer, hasMarkup := rec.Source.(Renderer)
	switch {
	case rec.Err == nil && hasMarkup:
		body, err := Tree(renderer, rec.Document)
		if err != nil {
			return format.At(rec.File, rec.Line, err)
		}
		for n := range body.ChildNodes() {
			_ = html.Render(&out, n) // a Builder takes all, and Tree gives a void element no content
		}
	case rec.Err != nil || strings.TrimSpace(rec.Text) == "":
		out.WriteString("<p></p>\n") // keeps the place of its record
	default:
		writeParagraphs(&out, rec)
	}
	w.started = true
	_, err := io.WriteString(w.w, out.String())
	return err
}

func (w *writer) Close() error { return nil }

// marks returns the edits that put a document's marks in the page.
func (s source) marks(doc text.Document) []splice.Edit {
	return splice.Wrap(s.Ranges(s.Marks(doc)), func(r splice.Range) (before, after string) {
		if r.Style.Stressed {
			return "", ""
		}
		return Open, Close
	})
}

// Render makes the page a Renderer.
func (s source) Render(doc text.Document) (string, error) {
	return string(splice.Apply(s.Original, s.marks(doc))), nil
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
