package jsonl

import (
	"bufio"
	"errors"
	"io"

	"github.com/salient/salient/internal/format"
)

var errCutOff = errors.New("the JSON ends too soon: it is cut off, or a bracket or quote is not closed")

// splitter cuts a stream into its values, and the arrays among them into their elements. It only matches brackets and
// quotes. A json.Decoder would stop for good at the first slip, and here a slip spoils only the record that has it.
type splitter struct {
	r        *bufio.Reader
	line     int  // of the next byte
	oneArray bool // stop at the end of the first array

	inArray bool
	buffer  []byte
}

// newSplitter returns a splitter of a stream that starts on the given line.
func newSplitter(r io.Reader, line int) *splitter {
	return &splitter{r: bufio.NewReaderSize(r, bufferSize), line: line}
}

// all yields the values, and ends after the first error.
func (s *splitter) all(yield func(Value, error) bool) {
	for {
		err := s.skipToValue()
		if errors.Is(err, io.EOF) {
			return
		}
		v := Value{Line: s.line}
		if err == nil {
			v.Data, err = s.readValue()
		}
		if !yield(v, err) || err != nil {
			return
		}
	}
}

// skipToValue passes over white space, commas and an array's brackets. It returns io.EOF if no value follows.
func (s *splitter) skipToValue() error {
	for {
		c, err := s.r.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && s.inArray:
			return errCutOff
		case err != nil:
			return err
		case c == '[' && !s.inArray:
			s.inArray = true
		case c == ']' && s.inArray:
			s.inArray = false
			if s.oneArray {
				return io.EOF
			}
		case c == '\n':
			s.line++
		case !s.isSeparator(c):
			return s.r.UnreadByte()
		}
	}
}

// readValue reads up to the bracket or quote that closes a value, or up to the separator after a number or a word.
func (s *splitter) readValue() ([]byte, error) {
	var n nesting
	s.buffer = s.buffer[:0]
	for len(s.buffer) <= int(format.MaxFile) {
		c, err := s.r.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && n.isClosed():
			return s.buffer, nil
		case errors.Is(err, io.EOF):
			return nil, errCutOff
		case err != nil:
			return nil, err
		case n.isClosed() && s.isSeparator(c):
			return s.buffer, s.r.UnreadByte()
		case c == '\n':
			s.line++
		}
		s.buffer = append(s.buffer, c)
		n.step(c)
		if n.isClosed() && (c == '}' || c == ']' || c == '"') {
			return s.buffer, nil
		}
	}
	return nil, format.MaxFile.Check("the record", len(s.buffer))
}

func (s *splitter) isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ']' && s.inArray }
