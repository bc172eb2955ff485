// Package office reads PowerPoint and Word files, and gives them back with their stressed words bold or in colour.
//
// Both are zip archives of XML parts, in which text stands in runs of one formatting. A reader gathers the runs into
// a passage. The writer splits the runs that hold a mark by editing the bytes of their part, and copies all other
// parts without unpacking them.
package office

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// PPTX is a PowerPoint deck. For emphasis each slide is a record, and otherwise the deck is one.
var PPTX = format.Format{
	Name:       powerPoint.name,
	Summary:    "a PowerPoint deck",
	Extensions: []string{".pptx"},
	MediaType:  powerPoint.mediaType,
	Binary:     true,
	Sniff:      sniffer("ppt/presentation.xml", "ppt/_rels/", "ppt/slide"),
	Reads:      format.Text,
	Read:       powerPoint.reader(readDeck),
	Writes:     format.Words,
	NewWriter:  powerPoint.newWriter,
	Flags:      []string{"color"},
	Style:      text.Slide,
	RoundTrip:  true,
}

// DOCX is a Word document, which is one record.
var DOCX = format.Format{
	Name:       word.name,
	Summary:    "a Word document",
	Extensions: []string{".docx"},
	MediaType:  word.mediaType,
	Binary:     true,
	Sniff:      sniffer("word/document", "word/_rels/"),
	Reads:      format.Text,
	Read:       word.reader(readDocument),
	Writes:     format.Words,
	NewWriter:  word.newWriter,
	Flags:      []string{"color"},
	Style:      text.Prose,
	RoundTrip:  true,
}

// application is what differs between PowerPoint's files and Word's.
type application struct {
	name      string // of the format
	legacy    string // the extension of its binary forerunner
	program   string
	mediaType string
	root      string // the element of the main part
	// restyle returns a run's properties with the mark among them.
	restyle func(p *properties, m mark)
}

var (
	powerPoint = &application{
		name:      "pptx",
		legacy:    "ppt",
		program:   "PowerPoint",
		mediaType: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
		root:      "p:presentation",
		restyle:   restyleSlideRun,
	}
	word = &application{
		name:      "docx",
		legacy:    "doc",
		program:   "Word",
		mediaType: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
		root:      "w:document",
		restyle:   restyleWordRun,
	}
)

// sniffer knows an archive by the names of its first entries.
func sniffer(names ...string) func([]byte) bool {
	return func(head []byte) bool {
		named := func(name string) bool { return bytes.Contains(head, []byte(name)) }
		return bytes.HasPrefix(head, []byte("PK\x03\x04")) && slices.ContainsFunc(names, named)
	}
}

// reader reads all of a file before it yields a record, so that a damaged file never comes back half marked.
func (app *application) reader(read func(*archive, format.ReadOptions) ([]format.Record, error)) format.Reader {
	return func(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
		return func(yield func(format.Record, error) bool) {
			var records []format.Record
			a, err := openArchive(app, in, opts)
			if err == nil {
				records, err = read(a, opts)
			}
			if err != nil {
				yield(format.Record{}, err)
				return
			}
			for i, rec := range records {
				rec.Progress = float64(i+1) / float64(len(records))
				if !yield(rec, nil) {
					return
				}
			}
		}
	}
}

func (app *application) damaged(why error) error {
	return fmt.Errorf("the file is damaged (%w); let %s repair it, and save it again", why, app.program)
}

func (app *application) newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	m, err := parseMark(opts.Color)
	if err != nil {
		return nil, err
	}
	return &writer{w: w, app: app, mark: m, warn: opts.Warn}, nil
}
