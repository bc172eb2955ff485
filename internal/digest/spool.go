package digest

import (
	"bufio"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Spool keeps a corpus in a temporary file, so that its inputs are read and marked once, and not for every pass.
type Spool struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder
	inputs  map[string]*InputCounts
	Records int
}

// spooled is what a digest needs of a Record.
type spooled struct {
	text.Document
	Meta          json.RawMessage
	File          string
	Input, Number int
	Failed        bool
}

var errFailed = errors.New("the record has no result")

// NewSpool returns an empty spool, which must be closed.
func NewSpool() (*Spool, error) {
	file, err := os.CreateTemp("", "salient-digest-")
	if err != nil {
		return nil, spoolError(err)
	}
	os.Remove(file.Name()) // so that not even a kill leaves the texts behind; Windows refuses, and waits for Close
	buffer := bufio.NewWriterSize(file, 1<<16)
	return &Spool{file: file, buffer: buffer, encoder: gob.NewEncoder(buffer), inputs: map[string]*InputCounts{}}, nil
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep a temporary copy of the records: %w; set TMPDIR to a folder that has room", err)
}

// Add appends a result, or a bad record.
func (s *Spool) Add(rec format.Record) error {
	if s.inputs[rec.File] == nil {
		s.inputs[rec.File] = &InputCounts{Place: len(s.inputs)}
	}
	input := s.inputs[rec.File]
	input.Records++
	s.Records++
	rec.Words, rec.Summary = nil, nil
	return spoolError(s.encoder.Encode(spooled{
		Document: rec.Document, Meta: rec.Meta, File: rec.File,
		Input: input.Place, Number: input.Records, Failed: rec.Err != nil,
	}))
}

// All is a [Corpus] of the records so far.
func (s *Spool) All(yield func(Record, error) bool) {
	if err := s.buffer.Flush(); err != nil {
		yield(Record{}, spoolError(err))
		return
	}
	decoder := gob.NewDecoder(bufio.NewReaderSize(io.NewSectionReader(s.file, 0, math.MaxInt64), 1<<16))
	for range s.Records {
		var kept spooled
		err := decoder.Decode(&kept)
		rec := Record{Input: kept.Input, Number: kept.Number}
		rec.Record = format.Record{Document: kept.Document, Meta: kept.Meta, File: kept.File}
		if kept.Failed {
			rec.Err = errFailed
		}
		if !yield(rec, spoolError(err)) || err != nil {
			return
		}
	}
}

// Close removes the file.
func (s *Spool) Close() {
	s.file.Close()
	os.Remove(s.file.Name())
}
