// Package plain is the format of plain text. It reads lines for emphasis and whole files otherwise, and writes
// for people: with bold and colour on a terminal, and with **marks** or as tab-separated rows elsewhere.
package plain

import (
	"io"
	"iter"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Format is plain text.
var Format = format.Format{
	Name:        "text",
	Summary:     "plain text",
	Extensions:  []string{".txt", ".text"},
	MediaType:   "text/plain; charset=utf-8",
	Reads:       format.Text,
	Read:        read,
	Writes:      format.Text,
	NewWriter:   newWriter,
	ForTerminal: true,
}

// lineEnding is a line's Source, so that CRLF comes back as CRLF.
type lineEnding string

func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	if opts.Marks == format.Words {
		return readLines(in, opts.Labels)
	}
	return func(yield func(format.Record, error) bool) {
		data, err := in.ReadAll(format.MaxText)
		rec := format.Record{Document: text.Document{Text: string(data)}}
		if in.Name != format.StandardInput {
			rec.ID = in.Stem()
		}
		yield(rec, err)
	}
}

func readLines(in format.Input, labels bool) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		lines := format.NewLineReader(in, format.MaxText)
		for line, err := range lines.All() {
			if err != nil && !format.TooLarge(err) {
				yield(format.Record{Line: lines.Number + 1}, err)
				return
			}
			rec := format.Record{Line: lines.Number, Err: err, Source: lineEnding(lines.Ending)}
			rec.Text = string(line)
			if labels && err == nil {
				rec.Text, rec.Words, rec.Err = Unmark(rec.Text)
			}
			if !yield(rec, nil) {
				return
			}
		}
	}
}

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	toPerson := opts.Terminal || opts.Width > 0
	switch {
	case opts.Marks == format.Words:
		return writer{w, func(rec format.Record) string { return emphasisLine(rec, opts) }}, nil
	case opts.Marks == format.Keywords && toPerson:
		return writer{w, newReport(opts).keywordList}, nil
	case opts.Marks == format.Keywords:
		return writer{w, keywordRows}, nil
	case toPerson:
		return writer{w, newReport(opts).render}, nil
	}
	return writer{w, keyphraseRows}, nil
}

type writer struct {
	w      io.Writer
	render func(format.Record) string
}

func (w writer) Write(rec format.Record) error {
	_, err := io.WriteString(w.w, w.render(rec))
	return err
}

func (writer) Close() error { return nil }
