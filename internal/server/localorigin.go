package server

import (
	"hash/crc32"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// origin is what a reader knew of a record beside its text. The parent sends it back untouched, so that a document
// which it has held is marked and written as if it came straight from its file.
type origin struct {
	File    string     `json:"file"`
	Line    int        `json:"line,omitzero"`
	Running bool       `json:"running,omitzero"`
	Style   text.Style `json:"style,omitzero"`
	// Number counts from 1 among the input's records. It is 0 if no writer would gain from reading the record again.
	Number int `json:"number,omitzero"`

	// The offsets below, in bytes, hold only while the text has this checksum.
	Checksum uint32      `json:"checksum"`
	Pages    []int       `json:"pages,omitzero"`
	Slides   []int       `json:"slides,omitzero"`
	Marked   []text.Span `json:"marked,omitzero"`
	Open     [][2]int    `json:"open,omitzero"` // the words that may be stressed, which may be none; nil for all
}

func newOrigin(rec format.Record, number int) *origin {
	o := &origin{
		File: rec.File, Line: rec.Line, Running: rec.Running, Style: rec.EmphasisStyle(),
		Checksum: crc32.ChecksumIEEE([]byte(rec.Text)), Pages: rec.Pages, Slides: rec.Slides, Marked: rec.Marked,
	}
	if rec.Source != nil {
		o.Number = number
	}
	if rec.Words != nil {
		o.Open = make([][2]int, len(rec.Words))
	}
	for i, w := range rec.Words {
		o.Open[i] = [2]int{w.Start, w.End}
	}
	return o
}

// addTo gives a record back what its reader knew. One that has been read with its marks keeps its own words.
func (o origin) addTo(rec *format.Record, hasMarks bool) {
	rec.File, rec.Line = o.File, o.Line
	rec.Running, rec.Style = o.Running, o.Style
	if o.Checksum != crc32.ChecksumIEEE([]byte(rec.Text)) {
		return
	}
	rec.Pages, rec.Slides = o.Pages, o.Slides
	rec.Marked = o.Marked
	if hasMarks || o.Open == nil {
		return
	}
	rec.Words = make([]text.Word, len(o.Open))
	for i, ends := range o.Open {
		span := text.Span{Start: ends[0], End: ends[1]}
		rec.Words[i] = text.Word{Span: span, Text: span.In(rec.Text)}
	}
}
