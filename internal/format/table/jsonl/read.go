package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"strings"

	"github.com/salient/salient/internal/format"
)

const (
	bufferSize = 1 << 16
	space      = " \t\r\n"
)

// Value is the bytes of one record, or why there are none.
type Value struct {
	Data []byte // valid until the next value
	Line int
	Err  error
}

// read takes three steps. It cuts the input into values, replaces a wrapper or a data frame by the records that it
// holds, and decodes each record.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		d := Decoder{Options: opts, File: in.Name}
		defer d.Close()
		for v, err := range withFrame(records(in, opts), opts) {
			if err != nil {
				yield(format.Record{Line: v.Line}, err)
				return
			}
			rec := format.Record{Line: v.Line, Err: v.Err}
			if v.Err == nil {
				rec = d.Decode(v.Data, v.Line)
			}
			if !yield(rec, nil) {
				return
			}
		}
	}
}

// Values yields the records of r, undecoded: one a line, in an array, or indented one after another.
func Values(r io.Reader) iter.Seq2[Value, error] {
	buffered := bufio.NewReaderSize(r, bufferSize)
	return detectFraming(buffered).values(buffered)
}

// framing is what tells where a record ends. Users mix up the names .json and .jsonl, so the content decides.
type framing int

const (
	undecided framing = iota
	byLine            // JSON Lines, in which even a record that lacks a bracket spoils no other
	byBracket         // an array, or indented objects
)

func (f framing) values(r io.Reader) iter.Seq2[Value, error] {
	if f == byBracket {
		return newSplitter(r, 1).all
	}
	return lines(r)
}

// detectFraming consumes nothing, and waits for no more input than it needs: a program may have sent one line, and be
// waiting for the answer.
func detectFraming(r *bufio.Reader) framing {
	for {
		_, err := r.Peek(r.Buffered() + 1)
		head, _ := r.Peek(r.Buffered())
		if f := framingOf(string(head)); f != undecided {
			return f
		}
		if err != nil {
			return byLine
		}
	}
}

// framingOf judges by the first line and, if that is not a whole record, by the start of the second.
func framingOf(head string) framing {
	first, rest, lineEnded := strings.Cut(strings.TrimLeft(head, space), "\n")
	first = strings.TrimRight(first, space)
	rest = strings.TrimLeft(rest, "\r\n")
	switch {
	case first == "":
		return undecided
	case first[0] == '[' && strings.HasPrefix(rest, "{") && json.Valid([]byte(first)):
		return byLine // of which the first is a list, and so a bad record
	case first[0] == '[':
		return byBracket
	case first[0] != '{', lineEnded && strings.HasSuffix(first, "}"):
		return byLine
	case rest == "":
		return undecided
	case rest[0] == '"', rest[0] <= ' ', strings.HasSuffix(first, "["):
		return byBracket // the object goes on with a member, an indent or a list
	}
	return byLine // of which the first is cut short
}

// lines yields each line that is not blank.
func lines(r io.Reader) iter.Seq2[Value, error] {
	// Files that were joined with cat keep their BOMs, lines cut from an array their commas, and DOS ended a file with
	// Ctrl-Z.
	const padding = " \t\ufeff,\x1a"
	return func(yield func(Value, error) bool) {
		reader := format.NewLineReader(r, format.MaxFile)
		for line, err := range reader.All() {
			if err != nil && !format.TooLarge(err) {
				yield(Value{Line: reader.Number + 1}, err)
				return
			}
			v := Value{Data: bytes.Trim(line, padding), Line: reader.Number, Err: err}
			if len(v.Data) == 0 && err == nil {
				continue
			}
			if !yield(v, nil) {
				return
			}
		}
	}
}
