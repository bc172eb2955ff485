package jsonl

import (
	"bytes"
	"io"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
	"github.com/salient/salient/text"
)

// Lines is the format with one record a line. It and Array read the same inputs, since users mix up their names.
var Lines = format.Format{
	Name:       "jsonl",
	Summary:    "one JSON record a line",
	Extensions: []string{".jsonl", ".ndjson"},
	MediaType:  "application/jsonl",
	Sniff:      func(head []byte) bool { return opens(head, "{", `"}`) },
	Reads:      format.Text,
	Read:       columns.Joining(read),
	Flags:      []string{"text-field", "id-field"},
	Writes:     format.Text,
	NewWriter: func(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
		return newWriter(w, opts, layout{after: "\n"})
	},
}

// Array is the format with all records in one JSON array.
var Array = format.Format{
	Name:       "json",
	Summary:    "a JSON array of records",
	Extensions: []string{".json"},
	MediaType:  "application/json",
	Sniff:      func(head []byte) bool { return opens(head, "[", "{") || listOfStrings().Match(head) },
	Reads:      format.Text,
	Read:       columns.Joining(read),
	Flags:      []string{"text-field", "id-field"},
	Writes:     format.Text,
	NewWriter: func(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
		return newWriter(w, opts, layout{first: "[\n", between: ",\n", last: "\n]\n", empty: "[]\n"})
	},
}

// listOfStrings matches the start of such a list, or an empty one, but not a line like ["Run!" she shouts].
var listOfStrings = format.LazyRegexp(`^\s*\[\s*(?:\]\s*$|"(?:[^"\\]|\\.?)*(?:$|"\s*(?:[,\]]|$)))`)

// opens reports whether head begins with a bracket and then one of some characters, as prose does not.
func opens(head []byte, bracket, next string) bool {
	rest, found := bytes.CutPrefix(bytes.TrimSpace(head), []byte(bracket))
	return found && bytes.IndexAny(bytes.TrimSpace(rest), next) == 0
}

// layout is what stands around the records.
type layout struct{ first, between, after, last, empty string }

type writer struct {
	layout
	w       io.Writer
	marks   format.Marks
	unit    text.Unit
	started bool
}

func newWriter(w io.Writer, opts format.WriteOptions, l layout) (format.Writer, error) {
	unit, err := text.ParseUnit(opts.Offsets)
	return &writer{layout: l, w: w, marks: opts.Marks, unit: unit}, err
}

func (w *writer) Write(rec format.Record) error {
	before := w.between
	if !w.started {
		before = w.first
		w.started = true
	}
	if _, err := io.WriteString(w.w, before); err != nil {
		return err
	}
	if w.marks == format.Words && rec.Err == nil && len(rec.Words) > wordsAtOnce {
		return w.writeLong(rec)
	}
	_, err := w.w.Write(append(Marshal(rec, w.marks, w.unit), w.after...))
	return err
}

// wordsAtOnce bounds the JSON that is held of a long text's words, which is some forty times the text.
const wordsAtOnce = 4096

// writeLong writes what Write would, with the words a part at a time.
func (w *writer) writeLong(rec format.Record) error {
	words := newWordConverter(rec, text.NewOffsets(rec.Text, w.unit))
	all := rec.Words
	rec.Words = nil
	result := NewResult(rec, w.marks, w.unit)
	without := format.Marshal(result)
	result.Meta = nil
	inList := len(format.Marshal(result)) - len("]}")

	pending := without[:inList:inList]
	for part := range slices.Chunk(all, wordsAtOnce) {
		if _, err := w.w.Write(pending); err != nil {
			return err
		}
		list := format.Marshal(words.convert(part))
		pending = append(list[1:len(list)-1], ',')
	}
	_, err := w.w.Write(slices.Concat(pending[:len(pending)-1], without[inList:], []byte(w.after)))
	return err
}

func (w *writer) Close() error {
	end := w.last
	if !w.started {
		end = w.empty
	}
	_, err := io.WriteString(w.w, end)
	return err
}
