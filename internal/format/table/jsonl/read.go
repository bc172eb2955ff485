package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"

	"github.com/salient/salient/internal/format"
)

// Value is the bytes of one record, or why there are none.
type Value struct {
	Data []byte // valid until the next value
	Line int
	Err  error
}

// Values yields the records of r, undecoded: one a line, in an array, or indented one after another.
func Values(r io.Reader) iter.Seq2[Value, error] {
	buffered := bufio.NewReaderSize(r, 1<<16)
	return values(buffered, spansLines(buffered))
}

func values(r io.Reader, multiline bool) iter.Seq2[Value, error] {
	if multiline {
		return split(bufio.NewReaderSize(r, 1<<16), 1)
	}
	return lines(r)
}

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

// spansLines reports whether the input is an array or indented objects. It waits for a second line only if the
// first is not a whole record.
func spansLines(r *bufio.Reader) bool {
	for want := 1; ; want = r.Buffered() + 1 {
		_, err := r.Peek(want)
		head, _ := r.Peek(r.Buffered())
		first, rest, whole := bytes.Cut(bytes.TrimLeft(head, space), []byte("\n"))
		first, rest = bytes.TrimRight(first, space), bytes.TrimLeft(rest, "\r\n")
		switch {
		case len(first) > 0 && first[0] == '[':
			return !whole || !json.Valid(first) || !bytes.HasPrefix(rest, []byte("{")) // else a bad first record
		case len(first) > 0 && first[0] != '{', whole && bytes.HasSuffix(first, []byte("}")):
			return false
		case len(rest) > 0:
			return rest[0] != '{' && (rest[0] == '"' || rest[0] <= ' ') || bytes.HasSuffix(first, []byte("["))
		case err != nil:
			return false
		}
	}
}

const space = " \t\r\n"

func lines(r io.Reader) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		lines := format.NewLineReader(r, format.MaxFile)
		for {
			line, err := lines.Next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil && !format.TooLarge(err) {
				yield(Value{Line: lines.Number + 1}, err)
				return
			}
			// Files that were joined with cat keep their BOMs, lines cut from an array their commas, and DOS ended a
			// file with Ctrl-Z.
			line = bytes.Trim(line, " \t\ufeff,\x1a")
			if (len(line) > 0 || err != nil) && !yield(Value{line, lines.Number, err}, nil) {
				return
			}
		}
	}
}

// split yields the values of r, and the elements of those that are arrays. It leaves their syntax to the decoder,
// so that a slip inside one record spoils no other.
func split(r io.ByteReader, line int) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		var v Value
		var s syntax
		inArray := false
		flush := func() bool {
			whole := v
			v.Data, s = v.Data[:0], syntax{}
			return len(whole.Data) == 0 || yield(whole, nil)
		}
		for {
			c, err := r.ReadByte()
			between := s.depth == 0 && !s.inString
			switch {
			case errors.Is(err, io.EOF) && between && !inArray:
				flush()
				return
			case errors.Is(err, io.EOF):
				if between && !flush() {
					return
				}
				err = errors.New("the JSON ends too soon: it is cut off, or a bracket or quote is not closed")
			case err == nil:
				err = format.MaxFile.Check("the record", len(v.Data))
			}
			if len(v.Data) == 0 {
				v.Line = line
			}
			if err != nil {
				yield(Value{Line: v.Line}, err)
				return
			}
			if c == '\n' {
				line++
			}
			switch {
			case between && c == '[' && !inArray && len(v.Data) == 0:
				inArray = true
			case between && (c == ']' && inArray || c == ',' || c <= ' '):
				inArray = inArray && c != ']'
				if !flush() {
					return
				}
			default:
				v.Data = append(v.Data, c)
				s.step(c)
				if s.depth <= 0 && !s.inString && (c == '}' || c == ']' || c == '"') && !flush() {
					return
				}
			}
		}
	}
}
