package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/output"
)

// destination is where a job's results go, and in what format.
type destination struct {
	*app
	path     string         // empty for standard output
	format   *format.Format // until settle, only what --to says; nil in a folder where each input keeps its own
	options  format.WriteOptions
	isFolder bool
	places   map[string]string
	damaged  bool // a part of the input is lost, so the results may replace no others
}

// destination checks all that can be checked of the output before any input is read.
func (m *marking) destination() (d *destination, err error) {
	d = &destination{app: m.app, path: m.out, options: m.write, places: map[string]string{}}
	d.options.SeveralInputs = len(m.files) > 1
	d.options.Rows = m.task.Keyphrases.Top
	if m.to != "" {
		if d.format, err = registry.Writer(m.to, jobs.Of(m.task.Job).Marks); err != nil {
			return nil, usagef("--to: %w", err)
		}
	}
	for _, src := range m.files {
		if src.Folder != "" {
			if d.path != "" && isBeneath(d.path, src.Folder) && isBeneath(src.Path, d.path) {
				return nil, usagef("%s is both in the input folder and in the output folder; give -o a folder outside %s", src.Path, src.Folder)
			}
			d.places[src.Name], _ = filepath.Rel(src.Folder, src.Path)
		}
	}
	if d.path == "" {
		d.options.Terminal, d.options.Width = m.colour(m.stdout), terminalWidth(m.stdout)
		return d, d.claim(d.path)
	}
	info, err := os.Stat(d.path)
	d.isFolder = err == nil && info.IsDir() || os.IsPathSeparator(d.path[len(d.path)-1])
	if _, noParent := os.Stat(filepath.Dir(d.path)); d.isFolder || noParent != nil {
		return d, nil
	}
	return d, d.claim(d.path) // now, as the first record may be long in coming
}

// named returns the format that --to or the output's name asks for, whatever the input is. It may be nil.
func (d *destination) named() *format.Format {
	return cmp.Or(d.format, registry.WriterFor(d.path, d.options.Marks, nil))
}

// settle chooses the format, and between a file and a folder, from the first records.
func (d *destination) settle(ahead *lookahead, sources []registry.Source) error {
	var first format.Record
	if seen := ahead.first(1); len(seen) > 0 {
		first = seen[0]
	}
	if ahead.fatal != nil && len(sources) == 1 {
		return ahead.fatal
	}
	if d.format == nil && !d.isFolder {
		if err := d.chooseFormat(first, sources); err != nil {
			return err
		}
	}
	to := d.formatOf(first)
	if _, err := to.NewWriter(io.Discard, d.options); err != nil { // it checks the format's own flags
		return usageError{err}
	}
	if d.format != nil {
		registry.WarnOfIdleFlags(d.format, d.options)
	}
	if d.isFolder {
		return nil
	}
	if to.RoundTrip && to.OnePerFile && !caption.IsTimed(first) && first.Err == nil && len(sources) <= 1 {
		return format.At(first.File, 0, caption.ErrNoTimes)
	}

	_, statErr := os.Stat(d.path)
	couldBeFolder := d.path != "" && statErr != nil && !registry.Known(d.path)
	several := to.OnePerFile && len(ahead.first(2)) > 1
	// Whether a script gets a file or a folder should not hang on how many records its input happens to have.
	couldBeSeveral := to.OnePerFile && len(sources) > 0 && !d.comesBack(first) || len(d.places) > 0 && (to.OnePerFile || to.RoundTrip)
	switch {
	case couldBeFolder && (several || couldBeSeveral || to.Files != nil):
		d.isFolder = true
	case several:
		return usagef("a file of %s holds one record, and the input has more; give -o a folder, such as -o out/", to.Name)
	case to.Binary && d.options.Width > 0:
		return usagef("%s is not for a terminal; give -o a file, or use a pipe", to.Name)
	case first.Err != nil && (to.OnePerFile || len(sources) == 1 && d.comesBack(first) && to == first.Format):
		return first.Err
	}
	return nil
}

func (d *destination) chooseFormat(first format.Record, sources []registry.Source) error {
	if d.format = registry.WriterFor(d.path, d.options.Marks, first.Format); d.format != nil {
		return nil
	}
	if filepath.Ext(d.path) != "" {
		return usagef("the name %s tells no format that %s is written in; choose another name, or give --to one of: %s", d.path, d.options.Marks, registry.Names(registry.Writers(d.options.Marks)))
	}
	mixed := slices.ContainsFunc(sources, func(s registry.Source) bool { return filepath.Ext(s.Name) != filepath.Ext(sources[0].Name) })
	if _, err := os.Stat(d.path); d.path != "" && err != nil && (len(d.places) > 0 || len(sources) > 1 && d.comesBack(first)) {
		d.isFolder = true
	} else if d.format = &plain.Format; d.comesBack(first) && !mixed {
		d.format = first.Format
	}
	return nil
}

// holdsResults reports whether the output is a file or folder that holds something already.
func (d *destination) holdsResults() bool {
	entries, _ := os.ReadDir(d.path)
	return len(entries) > 0 || output.HoldsResults(d.path)
}

// isBeneath reports whether path lies somewhere inside dir.
func isBeneath(path, dir string) bool {
	path, _ = filepath.Abs(path) // without a working folder, no file can be opened either
	dir, _ = filepath.Abs(dir)
	return strings.HasPrefix(path, dir+string(filepath.Separator))
}

// holdsOne reports whether the output is a single file of a single record.
func (d *destination) holdsOne() bool { return !d.isFolder && d.format.OnePerFile }

func (d *destination) comesBack(rec format.Record) bool {
	return d.options.Marks == format.Words && rec.Format != nil && rec.Format.RoundTrip
}

func (d *destination) formatOf(rec format.Record) *format.Format {
	switch {
	case d.format != nil:
		return d.format
	case d.comesBack(rec):
		return rec.Format
	case d.options.Marks == format.Words:
		return &plain.Format
	}
	return &jsonl.Lines
}
