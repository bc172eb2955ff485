package format

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

// LineReader splits a stream at LF, CRLF or a lone CR. Unlike a bufio.Scanner it goes on after a line that is too long.
type LineReader struct {
	r     *bufio.Reader
	limit Limit
	line  []byte

	Number int    // of the line last read, from 1
	Ending string // of the line last read; empty at the end of the input
}

// NewLineReader returns a reader of lines of up to limit bytes.
func NewLineReader(r io.Reader, limit Limit) *LineReader {
	return &LineReader{r: bufio.NewReaderSize(r, 1<<16), limit: limit}
}

// Next returns the next line without its ending, valid until the following call, or io.EOF. A line past the limit
// is skipped, and gives a *LimitError.
func (l *LineReader) Next() ([]byte, error) {
	l.line, l.Ending = l.line[:0], ""
	size := 0
	for l.Ending == "" {
		_, err := l.r.Peek(1)
		if errors.Is(err, io.EOF) && size > 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		chunk, _ := l.r.Peek(l.r.Buffered())
		end := bytes.IndexAny(chunk, "\r\n")
		if end >= 0 {
			chunk = chunk[:end]
		}
		size += len(chunk)
		if Limit(size) <= l.limit {
			l.line = append(l.line, chunk...)
		}
		_, _ = l.r.Discard(len(chunk)) // cannot fail: these bytes are buffered
		if end >= 0 {
			l.Ending = l.ending()
		}
	}
	l.Number++
	if err := l.limit.Check("the line", size); err != nil {
		return nil, err
	}
	return l.line, nil
}

// All yields what Next returns, up to the end of the input. After an error that is not TooLarge, the caller must stop.
func (l *LineReader) All() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for {
			line, err := l.Next()
			if errors.Is(err, io.EOF) || !yield(line, err) {
				return
			}
		}
	}
}

func (l *LineReader) ending() string {
	if b, _ := l.r.ReadByte(); b == '\n' {
		return "\n"
	}
	if next, _ := l.r.Peek(1); string(next) == "\n" {
		_, _ = l.r.Discard(1)
		return "\r\n"
	}
	return "\r"
}
