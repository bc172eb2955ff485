package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/run/output"
	"github.com/salient/salient/internal/run/resume"
)

// output gives fill the file at path, which appears whole or not at all, or standard output if path is "" or "-".
func (a *app) output(path string, fill func(io.Writer) error) error {
	if path != "" && path != "-" {
		return output.File(path, fill)
	}
	w := bufio.NewWriterSize(a.stdout, 1<<16)
	err := fill(w)
	return cmp.Or(err, w.Flush())
}

// fill opens the destination, has work write the records, and closes it. Work calls flush whenever a reader at the
// other end of a pipe should have what is written so far.
func (d *destination) fill(state *resume.State, work func(w format.Writer, flush func() error) error) error {
	noFlush := func() error { return nil }
	if d.isFolder {
		folder := &output.Folder{Dir: d.path, Format: d.formatOf, Options: d.options, Inputs: &d.read, Places: d.places}
		defer folder.Abort()
		if err := os.MkdirAll(d.path, 0o777); err != nil {
			return err
		}
		if err := work(folder, noFlush); err != nil {
			return err
		}
		return folder.Close()
	}
	toStream := func(out io.Writer, flush func() error) error {
		w, err := d.format.NewWriter(out, d.options)
		if err != nil {
			return err
		}
		if err := work(w, flush); err != nil {
			return err
		}
		return w.Close()
	}
	if d.options.Width > 0 {
		out := &screen{destination: d}
		err := toStream(out, out.flush)
		return cmp.Or(err, out.flush())
	}
	if d.path == "" {
		out := bufio.NewWriterSize(d.stdout, 1<<16)
		err := toStream(out, out.Flush)
		return cmp.Or(err, out.Flush())
	}
	path := d.path
	if state != nil {
		path = state.Scratch()
	}
	return output.File(path, func(out io.Writer) error { return toStream(out, noFlush) })
}

// screen is standard output on a terminal. It keeps out of the progress bar's way, and whatever the format, it
// lets no control character of the input through.
type screen struct {
	bytes.Buffer
	*destination
}

func (s *screen) flush() error {
	shown := s.String()
	if s.Reset(); !s.format.ForTerminal {
		shown = plain.Printable(strings.TrimPrefix(shown, "\ufeff"))
	}
	s.console.clear()
	_, err := io.WriteString(s.stdout, shown)
	return err
}
