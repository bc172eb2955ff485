// Package render writes a digest: as text for a terminal, as JSON, as CSV tables and as one self-contained page, with
// its map for other programs and its papers as RIS.
package render

import (
	"encoding/json"
	"io"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/thesaurus"
)

// Options shape a report. A format ignores those that do not apply to it.
type Options struct {
	// Top is how many terms of each type are shown. Zero means a screenful in text, a hundred on the page, and
	// all in JSON and CSV.
	Top   int
	Title string // of the page
	Table *Table // which table CSV holds; nil means the terms
	BOM   bool   // begin CSV with a byte order mark
}

// Format is a way to write a digest.
type Format struct {
	Name       string
	Extensions []string
	Write      Writer
	Stream     *Stream // instead, for a format that holds the papers
}

// Writer writes a digest, or a part of it.
type Writer func(w io.Writer, d *digest.Digest, opts Options) error

// CSV is the format that holds one table.
var CSV = &Format{Name: "csv", Extensions: []string{".csv"}, Write: writeCSV}

// Formats holds every format. The first is the default.
var Formats = []*Format{
	{Name: "text", Extensions: []string{".txt"}, Write: writeText},
	{Name: "json", Extensions: []string{".json"}, Write: writeJSON},
	CSV,
	{Name: "html", Extensions: []string{".html", ".htm"}, Write: writePage},
	{Name: "ris", Extensions: []string{".ris"}, Stream: References},
	{Name: "thesaurus", Write: WriteThesaurus},
	{Name: "svg", Extensions: []string{".svg"}, Write: writeSVG},
	{Name: "graphml", Extensions: []string{".graphml"}, Write: writeGraphML},
	{Name: "vosviewer", Extensions: []string{".vosviewer.json"}, Write: writeVOSviewer},
}

// Synonyms names the one file of a folder that is there to be edited.
const Synonyms = "synonyms.txt"

// File is one file of a folder that holds a whole digest.
type File struct {
	Name  string
	Write Writer
}

// Files returns those that are made from the digest. The folder's others are the [Streams].
func Files() []File {
	files := []File{
		{"report.html", writePage},
		{"digest.json", writeJSON},
		{Synonyms, WriteThesaurus},
		{"map.svg", writeSVG},
		{"map.graphml", writeGraphML},
		{"map.vosviewer.json", writeVOSviewer},
	}
	for _, t := range Tables {
		files = append(files, File{t.Name + ".csv", t.write})
	}
	return files
}

func (o Options) cut(d *digest.Digest) *digest.Digest {
	if o.Top == 0 {
		return d
	}
	return d.Top(o.Top)
}

func writeJSON(w io.Writer, d *digest.Digest, opts Options) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(opts.cut(d))
}

// WriteThesaurus writes the synonyms in the form that package thesaurus and VOSviewer read.
func WriteThesaurus(w io.Writer, d *digest.Digest, opts Options) error {
	s := newSheet(w, '\t', []string{thesaurus.Label, thesaurus.ReplaceBy}, opts)
	for _, synonym := range opts.cut(d).Synonyms {
		s.row(synonym.Term, synonym.Preferred)
	}
	return s.flush()
}
