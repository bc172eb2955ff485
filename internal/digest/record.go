package digest

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/text"
)

// Record is a result and its place in the corpus. File, Number and ID together must tell it from all others.
type Record struct {
	format.Record
	Input  int // the place of its file among the inputs; files in the same place go by name
	Number int // its place in the file, from 1
}

// AsWritten returns a fresh result as it would be read back from a file, with its scores cut short, so that its digest
// is the same as that of the file.
func AsWritten(rec format.Record) format.Record {
	if rec.Err != nil {
		return rec
	}
	line := jsonl.Marshal(rec, format.Spans, text.CodePoints)
	read := jsonl.Unmarshal(line, format.ReadOptions{Marks: format.Spans, Labels: true})
	read.File, read.Title = rec.File, rec.Title
	return read
}
