package cli

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/salient/salient/internal/format/document/plain"
)

const bufferSize = 64 << 10

type flushWriter interface {
	io.Writer
	Flush() error
}

// bufferStdout returns standard output with a buffer. escaped says that the caller escapes control characters itself.
func (a *app) bufferStdout(escaped bool) flushWriter {
	if terminalWidth(a.stdout) > 0 {
		return &screen{app: a, escaped: escaped}
	}
	return bufio.NewWriterSize(a.stdout, bufferSize)
}

// screen is standard output on a terminal. It keeps out of the progress bar's way, and whatever the format, it
// lets no control character of the input through.
type screen struct {
	*app
	escaped bool // the writer has seen to that, and has escape codes of its own
	pending bytes.Buffer
}

func (s *screen) Write(p []byte) (int, error) {
	s.pending.Write(p)
	if s.pending.Len() < bufferSize || bytes.IndexByte(p, '\n') < 0 {
		return len(p), nil
	}
	wholeLines := bytes.LastIndexByte(s.pending.Bytes(), '\n') + 1
	return len(p), s.show(s.pending.Next(wholeLines))
}

func (s *screen) Flush() error { return s.show(s.pending.Next(s.pending.Len())) }

func (s *screen) show(data []byte) error {
	shown := string(data)
	if !s.escaped {
		shown = plain.Printable(strings.TrimPrefix(shown, "\ufeff"))
	}
	s.console.clear()
	_, err := io.WriteString(s.stdout, shown)
	return err
}
