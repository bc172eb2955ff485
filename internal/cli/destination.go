package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/run/output"
)

// destination is where a job's results go, and in what format. It is made from the flags before any input is read,
// settled from the first records (see settle), and then filled.
type destination struct {
	*app
	path     string // empty for standard output
	isFolder bool
	// format is only what --to says until it is settled. It stays nil in a folder where each input keeps its own.
	format  *format.Format
	options format.WriteOptions

	sources []registry.Source
	// relativePaths has, for each source that was found in a folder, its path from that folder.
	relativePaths map[string]string
	inputLost     bool // a part of the input cannot be read, so the results may replace no others
}

// newDestination checks all that can be checked of the output before any input is read.
func (m *markRun) newDestination() (*destination, error) {
	d := &destination{app: m.app, path: m.out, isFolder: namesFolder(m.out), options: m.write, sources: m.sources}
	d.options.SeveralInputs = len(m.sources) > 1
	d.options.Rows = m.task.Keyphrases.Top
	if d.path == "" {
		d.options.Terminal = m.usesColor(m.stdout)
		d.options.Width = terminalWidth(m.stdout)
	}
	if m.to != "" {
		var err error
		if d.format, err = registry.Writer(m.to, d.options.Marks); err != nil {
			return nil, usagef("--to: %w", err)
		}
	}
	if err := d.placeSources(); err != nil {
		return nil, err
	}
	// A path whose parent is missing may yet become a folder, which is made with its parents.
	if d.isFolder || !exists(filepath.Dir(d.path)) {
		return d, nil
	}
	return d, d.claim(d.path) // now, as the first record may be long in coming
}

// placeSources finds the relative paths. It refuses a source that may be the result of an earlier run.
func (d *destination) placeSources() error {
	d.relativePaths = map[string]string{}
	for _, src := range d.sources {
		if src.Folder == "" {
			continue
		}
		if d.path != "" && isBeneath(d.path, src.Folder) && isBeneath(src.Path, d.path) {
			return usagef("%s is both in the input folder and in the output folder; give -o a folder outside %s",
				src.Path, src.Folder)
		}
		d.relativePaths[src.Name], _ = filepath.Rel(src.Folder, src.Path) // it was found by walking that folder
	}
	return nil
}

// requestedFormat returns the format that --to or the output's name asks for, whatever the input is. It may be nil.
func (d *destination) requestedFormat() *format.Format {
	return cmp.Or(d.format, registry.WriterFor(d.path, d.options.Marks, nil))
}

// formatOf returns the format in which a record is written.
func (d *destination) formatOf(rec format.Record) *format.Format {
	switch {
	case d.format != nil:
		return d.format
	case d.roundTrips(rec):
		return rec.Format
	case d.options.Marks == format.Words:
		return &plain.Format
	}
	return &jsonl.Lines
}

// roundTrips reports whether a record is by default written in the format that it was read from, as captions are.
func (d *destination) roundTrips(rec format.Record) bool {
	return d.options.Marks == format.Words && rec.Format != nil && rec.Format.RoundTrip
}

func (d *destination) isTerminal() bool { return d.options.Width > 0 }

// holdsOneRecord reports whether the output is a single file of a single record.
func (d *destination) holdsOneRecord() bool { return !d.isFolder && d.format.OnePerFile }

// holdsResults reports whether the output is a file or folder that holds something already.
func (d *destination) holdsResults() bool {
	entries, _ := os.ReadDir(d.path) // a file has none
	return len(entries) > 0 || output.HoldsResults(d.path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// namesFolder reports whether a path is that of a folder, or ends in a separator.
func namesFolder(path string) bool {
	return isFolder(path) || path != "" && os.IsPathSeparator(path[len(path)-1])
}

// isBeneath reports whether path lies somewhere inside dir.
func isBeneath(path, dir string) bool {
	path, _ = filepath.Abs(path) // without a working folder, no file can be opened either
	dir, _ = filepath.Abs(dir)
	return strings.HasPrefix(path, dir+string(filepath.Separator))
}
