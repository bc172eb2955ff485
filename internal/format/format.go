// Package format defines what a file format is to Salient: a reader that turns bytes into records, and a writer
// that turns marked records into bytes. Each format is a package beneath this one, and package registry lists them.
package format

import (
	"encoding/json"
	"io"
	"iter"
	"path/filepath"
	"sort"
	"strings"

	"github.com/salient/salient/text"
)

// Format describes one file format.
type Format struct {
	Name       string   // as --from and --to take it
	Summary    string   // a few words for help texts
	Extensions []string // lower case, with the dot; the first names new files
	MediaType  string

	// Binary formats get their bytes as they are. The others get UTF-8, whatever the file was saved in.
	Binary bool
	// Sniff reports whether the first few kilobytes of a file are in this format. It also tells apart formats
	// that share an extension.
	Sniff func(head []byte) bool

	// DeclaredCharset returns the encoding that a file which makes a round trip names for itself, if it does.
	DeclaredCharset func(file []byte) string
	// Limit bounds a file that makes a round trip, which is read whole. Zero means MaxFile.
	Limit Limit

	Reads Marks // those that its texts can be given, or learnt from
	Read  Reader

	Writes    Marks // those that it can show
	NewWriter func(w io.Writer, opts WriteOptions) (Writer, error)
	// Prepare, if the format has it, readies records before they are marked, as a card sets its author's name aside.
	Prepare func(records iter.Seq2[Record, error]) iter.Seq2[Record, error]
	// Style is the style of emphasis that suits every text that is read from this format or written in it, if one does.
	Style text.Style
	// Flags names those of ReadOptions.Flags and WriteOptions.Flags that the format heeds.
	Flags []string
	// ForTerminal says that the writer has escape codes of its own, and itself disarms those of the input.
	ForTerminal bool
	// RoundTrip says that emphasis on input in this format comes back in this format by default.
	RoundTrip bool
	// OnePerFile says that a file holds one record, so that several records need a folder.
	OnePerFile bool
	// Files is for a format that keeps a record in several files of a folder, as brat does. Without it, a
	// record's file in a folder is what NewWriter writes for that record alone, under the first extension.
	Files func(rec Record, opts WriteOptions) ([]File, error)
}

// Prepared returns records as they are to be marked for this format, which may be nil.
func (f *Format) Prepared(records iter.Seq2[Record, error]) iter.Seq2[Record, error] {
	if f == nil || f.Prepare == nil {
		return records
	}
	return f.Prepare(records)
}

// File is one of the files that hold a record. Its name comes from the record's id.
type File struct {
	Extension string // with the dot
	Data      []byte
}

// Input is one file or stream, already unpacked and, for a text format, decoded to UTF-8 without its BOM.
type Input struct {
	io.Reader
	Name     string   // for messages and ids
	Path     string   // where it is on disk; empty for standard input and uploads
	Encoding Encoding // what it was saved in
	Size     int64    // the least number of bytes that it holds, if known, so that a limit can refuse it unread
}

// StandardInput is the Name of an input that has none of its own.
const StandardInput = "stdin"

// Stem returns the file's name without its folder and extension, which is the id of a file that is one document.
func (in Input) Stem() string {
	name := filepath.Base(in.Name)
	if strings.EqualFold(filepath.Ext(name), ".gz") {
		name = name[:len(name)-len(".gz")]
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Record is a document on its way from a reader to a writer.
type Record struct {
	text.Document
	RawID json.RawMessage // the id as the input had it, where that was not a string: ID is "7" and RawID is 7
	Meta  json.RawMessage // an object of the record's other fields, untouched; nil if there are none

	File string // where the record came from
	Line int    // from 1; 0 if the format has no lines
	Err  error  // why the record has no result
	// RestLost says that Err spoils the rest of the file, for which this record stands.
	RestLost bool

	// Progress is the share of the input that is done with this record. A reader that counts rows instead of
	// going through bytes sets it for its file. Package registry then makes it the share of all inputs, 0 if unknown.
	Progress float64
	// Format is what the record was read as. Package registry sets it.
	Format *Format

	// Running marks text that runs on, as captions and articles do; see salient.EmphasisOptions.
	Running bool
	// Style is the style of emphasis that suits this text, where its reader can tell more than its Format does.
	Style text.Style
	// Pages holds the offset in Text at which each page starts.
	Pages []int
	// Source is whatever the reader keeps so that its own writer can mark up the original.
	Source any
}

// EmphasisStyle returns the record's own style, or else its format's. It is empty if neither has one.
func (r Record) EmphasisStyle() text.Style {
	if r.Style == "" && r.Format != nil {
		return r.Format.Style
	}
	return r.Style
}

// Page returns the number, from 1, of the page that holds an offset of the text, or 0 if there are no pages.
func (r Record) Page(offset int) int { return sort.SearchInts(r.Pages, offset+1) }

// Reader yields a record for each text of the input. A fault that spoils one record goes in its Err, and reading goes
// on. A fault that spoils the rest of the input is yielded as the error, and ends it.
type Reader func(in Input, opts ReadOptions) iter.Seq2[Record, error]

// Writer writes records in order, the bad ones too where the format can show them.
type Writer interface {
	// Write returns an *Error, and writes nothing, for a record that this format cannot show. Others may follow it.
	Write(rec Record) error
	// Close ends the output. It does not close the io.Writer beneath.
	Close() error
}
