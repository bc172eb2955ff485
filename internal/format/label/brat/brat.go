// Package brat reads and writes brat's standoff format, in which ScienceIE is published: a text in NAME.txt, and its
// labels in NAME.ann, one on a line, with offsets in code points.
//
//	T1	Process 35 49	laser ablation
//	T2	Process 51 53	LA
//	T3	Process 0 6	Growth
//	*	Synonym-of T1 T2
//	R1	Hyponym-of Arg1:T1 Arg2:T3
//
// A phrase in fragments is read as one span, from the start of the first to the end of the last. A * line links every
// pair of its members, but for a score only its first two, as in ScienceIE's scorer. Notes, attributes, events and
// normalisations are passed over.
package brat

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

const (
	textExtension  = ".txt"
	labelExtension = ".ann"
)

// Format is the entry for the table of formats.
var Format = format.Format{
	Name:       "brat",
	Summary:    "brat standoff: a .txt and a .ann file for each document",
	Extensions: []string{labelExtension},
	MediaType:  "text/plain",
	Reads:      format.Spans | format.Keywords,
	Read:       read,
	Writes:     format.Spans,
	NewWriter:  newWriter,
	OnePerFile: true,
	Files:      files,
}

// IsSubmission reports whether path is for [LoadLabels]: a .ann file, or a folder that holds some or is empty.
func IsSubmission(path string) bool {
	if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
		return true
	}
	paths, _ := list(path, labelExtension)
	return len(paths) > 0 && filepath.Ext(paths[0]) == labelExtension
}

// LoadLabels reads .ann files that need have no texts beside them, such as a ScienceIE submission. It takes each
// file's text from the document of texts that has the file's name as its id.
func LoadLabels(path string, texts []text.Document, opts format.ReadOptions) ([]text.Document, error) {
	paths, err := list(path, labelExtension)
	if err != nil {
		return nil, err
	}
	opts.Scored = true
	textOf := make(map[string]string, len(texts))
	for _, doc := range texts {
		textOf[doc.ID] = doc.Text
	}
	docs := make([]text.Document, len(paths))
	for i, path := range paths {
		s, known := textOf[stem(path)]
		docs[i] = text.Document{ID: stem(path), Text: s}
		if !known {
			continue // it stays empty, for the caller to report
		}
		if err := label(&docs[i], path, opts); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

// read takes the text, and finds the labels beside it.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		data, err := in.ReadAll(format.MaxText)
		rec := format.Record{Document: text.Document{ID: in.Stem()}, File: in.Name, Err: err}
		switch {
		case err != nil:
		case strings.EqualFold(filepath.Ext(in.Name), labelExtension):
			rec.Err = in.Errorf(0, "these labels have no text; put %s beside them", in.Stem()+textExtension)
		case opts.Labels && in.Path == "":
			rec.Err = in.Errorf(0, "brat keeps labels in a .ann file beside the text, so give a file or a folder, "+
				"not a stream")
		default:
			rec.Text = string(data)
			if opts.Labels {
				rec.Err = label(&rec.Document, sibling(in.Path, labelExtension), opts)
			}
		}
		yield(rec, nil)
	}
}

// label gives doc the labels of a .ann file. If there is no such file, there are no labels.
func label(doc *text.Document, path string, opts format.ReadOptions) error {
	ann, err := readFile(path, opts.Charset)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return parse(doc, path, ann, opts)
}

func readFile(path, charset string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := format.Input{Reader: file, Name: path}.ReadAll(format.MaxText)
	if err != nil {
		return "", err
	}
	data, _, err = format.Decode(data, charset)
	return string(data), format.At(path, 0, err)
}

// list returns the file at path, or those files of the folder at path that have an extension, hidden ones apart.
func list(path, extension string) ([]string, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	var paths []string
	for _, e := range entries {
		if name := e.Name(); !e.IsDir() && name[0] != '.' && filepath.Ext(name) == extension {
			paths = append(paths, filepath.Join(path, name))
		}
	}
	return paths, err
}

func sibling(path, extension string) string {
	path = strings.TrimSuffix(path, ".gz")
	return strings.TrimSuffix(path, filepath.Ext(path)) + extension
}

func stem(path string) string { return format.Input{Name: path}.Stem() }
