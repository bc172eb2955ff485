// Package format defines what a file format is to Salient: a reader that turns bytes into records, and a writer
// that turns marked records into bytes. Each format is a package beneath this one, and package table lists them.
package format

import (
	"encoding/json"
	"io"
	"iter"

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

	Reads []text.Job
	// Read yields a record for each text of the input. A fault that spoils one record goes in its Err, and
	// reading goes on. A fault that spoils the rest of the input is yielded as the error, and ends it.
	Read func(in Input, opts ReadOptions) iter.Seq2[Record, error]

	Writes    []text.Job
	NewWriter func(w io.Writer, opts WriteOptions) (Writer, error)
	// RoundTrip says that emphasis on input in this format comes back in this format by default.
	RoundTrip bool
	// OnePerFile says that a file holds one record, so that several records need a folder.
	OnePerFile bool
}

// Input is one file or stream, already unpacked and, for a text format, decoded to UTF-8 without its BOM.
type Input struct {
	io.Reader
	Name     string   // for messages and ids
	Path     string   // where it is on disk; empty for standard input and uploads
	Encoding Encoding // what it was saved in
}

// Encoding is how a text file was saved. A writer that splices marks into the original saves it the same way.
type Encoding struct {
	Charset string // "utf-8" (or empty), "utf-16le", "utf-16be" or "windows-1252"
	BOM     bool
}

// Record is a document on its way from a reader to a writer.
type Record struct {
	text.Document
	Meta json.RawMessage // an object of the record's other fields, untouched; nil if there are none

	File string // where the record came from
	Line int    // from 1; 0 if the format has no lines
	Err  error  // why the record has no result

	// Running marks text that runs on, as captions and articles do; see salient.EmphasisOptions.
	Running bool
	// Pages holds the offset in Text at which each page starts.
	Pages []int
	// Source is whatever the reader keeps so that its own writer can mark up the original.
	Source any
}

// Writer writes records in order, the bad ones too where the format can show them.
type Writer interface {
	Write(rec Record) error
	// Close ends the output. It does not close the io.Writer beneath.
	Close() error
}
