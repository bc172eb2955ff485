// Package registry lists the file formats, tells which one a file is in, and reads files, folders and streams
// as records, whatever they were packed or saved in.
package registry

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption/ass"
	"github.com/salient/salient/internal/format/caption/srt"
	"github.com/salient/salient/internal/format/caption/vtt"
	"github.com/salient/salient/internal/format/caption/whisper"
	"github.com/salient/salient/internal/format/card"
	"github.com/salient/salient/internal/format/document/markdown"
	"github.com/salient/salient/internal/format/document/office"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/format/document/ssml"
	"github.com/salient/salient/internal/format/document/webpage"
	"github.com/salient/salient/internal/format/label/brat"
	"github.com/salient/salient/internal/format/label/doccano"
	"github.com/salient/salient/internal/format/label/labelstudio"
	"github.com/salient/salient/internal/format/label/prosody"
	"github.com/salient/salient/internal/format/label/semeval"
	"github.com/salient/salient/internal/format/paper/bibtex"
	"github.com/salient/salient/internal/format/paper/catalog"
	"github.com/salient/salient/internal/format/paper/jats"
	"github.com/salient/salient/internal/format/paper/pdf"
	"github.com/salient/salient/internal/format/paper/pubmed"
	"github.com/salient/salient/internal/format/paper/ris"
	"github.com/salient/salient/internal/format/paper/tei"
	"github.com/salient/salient/internal/format/table/csv"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/format/table/parquet"
	"github.com/salient/salient/internal/format/table/xlsx"
)

// All holds every format. The general ones come last, so that a special one is recognised first.
var All = []format.Format{
	markdown.Format, webpage.Format, srt.Format, srt.SBV, vtt.Format, ass.Format, whisper.Format, ssml.Format,
	card.SVG, card.PNG, card.JPEG,
	office.PPTX, office.DOCX,
	pdf.Format, pubmed.Format, tei.Format, catalog.ArXiv, catalog.EndNoteXML, catalog.Zotero, jats.Format,
	bibtex.Format, ris.Format, ris.MEDLINE, ris.WebOfScience, ris.EndNote, ris.RefWorks,
	catalog.OpenAlex, catalog.Crossref, catalog.EuropePMC, catalog.CSL,
	doccano.Format, labelstudio.Format, semeval.Format, prosody.Format, brat.Format,
	jsonl.Lines, jsonl.Array, csv.Tabs, csv.Commas, xlsx.Format, parquet.Format, plain.Format,
}

// Reader returns the format of that name or extension, if it can be read for the marks.
func Reader(name string, marks format.Marks) (*format.Format, error) {
	return lookUp(Readers(marks), name, "read", marks)
}

// Writer returns the format of that name or extension, if the marks can be written in it.
func Writer(name string, marks format.Marks) (*format.Format, error) {
	return lookUp(Writers(marks), name, "written", marks)
}

// Readers returns the formats that can be read for the marks.
func Readers(marks format.Marks) []*format.Format {
	return filter(func(f *format.Format) bool { return f.Reads.Has(marks) })
}

// Writers returns the formats in which the marks can be written.
func Writers(marks format.Marks) []*format.Format {
	return filter(func(f *format.Format) bool { return f.Writes.Has(marks) })
}

// WriterFor returns the format that an output file's name asks for, or nil if it asks for none. Of formats that
// share the extension, the input's own wins if it comes back as it was, and otherwise the most general.
func WriterFor(path string, marks format.Marks, input *format.Format) *format.Format {
	found := byExtension(Writers(marks), extension(path))
	if slices.Contains(found, input) {
		isBibliography := input.HoldsPapers() && extension(path) == input.Extensions[0]
		if input.RoundTrip || isBibliography {
			return input
		}
	}
	return mostGeneral(found)
}

// Known reports whether any format has the extension of this file.
func Known(path string) bool { return len(byExtension(filter(nil), extension(path))) > 0 }

// Names returns the formats' names, sorted and joined for a message.
func Names(formats []*format.Format) string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func lookUp(formats []*format.Format, name, verb string, marks format.Marks) (*format.Format, error) {
	key := strings.ToLower(strings.TrimPrefix(name, "."))
	if i := slices.IndexFunc(formats, func(f *format.Format) bool { return f.Name == key }); i >= 0 {
		return formats[i], nil
	}
	if f := mostGeneral(byExtension(formats, "."+key)); f != nil {
		return f, nil
	}
	if slices.ContainsFunc(All, func(f format.Format) bool { return f.Name == key }) {
		return nil, fmt.Errorf("%s is not %s for %s; use one of: %s", key, verb, marks, Names(formats))
	}
	return nil, fmt.Errorf("unknown format %q; use one of: %s", name, Names(formats))
}

// filter returns the formats that pass the test, or all if there is none.
func filter(test func(*format.Format) bool) []*format.Format {
	var found []*format.Format
	for i := range All {
		if test == nil || test(&All[i]) {
			found = append(found, &All[i])
		}
	}
	return found
}

func byExtension(formats []*format.Format, ext string) []*format.Format {
	lacks := func(f *format.Format) bool { return !slices.Contains(f.Extensions, ext) }
	return slices.DeleteFunc(slices.Clone(formats), lacks)
}

func mostGeneral(formats []*format.Format) *format.Format {
	if len(formats) == 0 {
		return nil
	}
	return formats[len(formats)-1]
}

// extension returns a file's extension in lower case, looking past ".gz".
func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}
