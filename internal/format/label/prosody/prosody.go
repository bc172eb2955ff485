// Package prosody reads the Helsinki Prosody Corpus, which says how prominent each word of some audiobooks was.
//
// A line "<file>", a tab and a recording's name opens each sentence. Each token then has a line with tabs between its
// columns, of which the first is the token and the second its prominence: 0, 1, 2, or NA where none was measured.
package prosody

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

const opening = "<file>"

// Format is the entry for the table of formats.
var Format = format.Format{
	Name:       "prosody",
	Summary:    "the Helsinki Prosody Corpus",
	Extensions: []string{".prosody"},
	MediaType:  "text/plain",
	Sniff:      func(head []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(head), []byte(opening+"\t")) },
	Reads:      format.Words,
	Read:       read,
	Style:      text.Speech,
}

func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		var s *sentence
		lines := format.NewLineReader(in, format.MaxText)
		for line, err := range lines.All() {
			columns := strings.Fields(string(line))
			if err == nil && s == nil && len(columns) > 0 && columns[0] != opening {
				err = errors.New("the line stands before any sentence; open each with " + opening +
					", a tab and its name")
			}
			switch {
			case err != nil:
				yield(format.Record{}, format.At(in.Name, lines.Number, err))
				return
			case len(columns) == 0:
			case columns[0] == opening:
				if s != nil && !yield(s.record(), nil) {
					return
				}
				s = s.next(strings.Join(columns[1:], " "), in.Name, lines.Number)
			case s.rec.Err == nil:
				s.rec.Err = format.At(in.Name, lines.Number, s.add(columns, opts.Labels))
			}
		}
		if s != nil {
			yield(s.record(), nil)
		}
	}
}

// sentence gathers the lines of one recording.
type sentence struct {
	rec  format.Record
	text strings.Builder
}

// next starts the sentence after s, which may be nil. Within a chapter, a sentence has the one before it as context.
func (s *sentence) next(name, file string, line int) *sentence {
	next := &sentence{rec: format.Record{File: file, Line: line}}
	next.rec.ID = strings.TrimSuffix(name, ".txt")
	if s != nil && chapter(s.rec.ID) == chapter(next.rec.ID) {
		next.rec.Title = s.text.String()
	}
	return next
}

// chapter returns the first two parts of an id such as 1272_128104_000003_000001: the reader and the chapter.
func chapter(id string) string {
	reader, rest, _ := strings.Cut(id, "_")
	number, _, _ := strings.Cut(rest, "_")
	return reader + "_" + number
}

// add appends a token. Only one whose prominence was measured becomes a word, which scores 1 for a level of 1 or 2.
func (s *sentence) add(columns []string, labelled bool) error {
	if len(columns) < 2 {
		return errors.New("the line has no prominence; write the token, a tab, and 0, 1, 2 or NA")
	}
	token, level := columns[0], columns[1]
	if s.text.Len() > 0 && text.IsWord(token) {
		s.text.WriteByte(' ')
	}
	word := text.Word{Span: text.Span{Start: s.text.Len(), End: s.text.Len() + len(token)}, Text: token}
	s.text.WriteString(token)
	switch level {
	case "NA":
	case "0", "1", "2":
		if labelled && level != "0" {
			word.Score, word.Emphasized = 1, true
		}
		s.rec.Words = append(s.rec.Words, word)
	default:
		return fmt.Errorf("the prominence is %.20q; write 0, 1, 2 or NA", level)
	}
	return format.MaxText.Check("the text", s.text.Len())
}

func (s *sentence) record() format.Record {
	rec := s.rec
	if rec.Err != nil {
		rec.Words = nil
		return rec
	}
	rec.Text = s.text.String()
	return rec
}
