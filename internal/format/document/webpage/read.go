// Package webpage reads the prose of HTML, and writes it back with stressed words in <strong>.
package webpage

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/template"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Format is HTML.
var Format = format.Format{
	Name:       "html",
	Summary:    "a web page, with marks",
	Extensions: []string{".html", ".htm", ".xhtml"},
	MediaType:  "text/html",
	Sniff:      func(head []byte) bool { return opening().Match(head) },
	Reads:      format.Text,
	Read:       splice.Parser(parse).Read,
	Writes:     format.Text,
	NewWriter:  newWriter,
	RoundTrip:  true,

	DeclaredCharset: declaredCharset,
}

var opening = format.LazyRegexp(`(?is)^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*` +
	`<(!doctype\s+html|html|head|body|p|div|h1)[\s>]`)

// source is the Record.Source of a page.
type source struct{ *splice.Map }

func parse(page string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	prose := splice.NewBuilder(page)
	template.CoverAll(prose)
	scanner := NewScanner(prose)
	scanner.Scan(text.Span{End: len(page)}, false)
	scanner.CloseTo(0)
	rec, m := prose.Record(in, opts.Marks)
	rec.Source = source{m}
	if opts.Marks != format.Words {
		rec.Title = titleOf(page)
	}
	rec.Style = text.Prose
	if scanner.IsDeck {
		rec.Style = text.Slide
	}
	return rec, nil
}
