package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/output"
)

// output gives fill the file at path, which appears whole or not at all, or standard output if path is "" or "-".
func (a *app) output(path string, fill func(io.Writer) error) error {
	if err := a.claim(path); err != nil {
		return err
	}
	if path != "" && path != "-" {
		return output.File(path, fill)
	}
	w := a.bufferStdout(false)
	err := fill(w)
	return cmp.Or(err, w.Flush())
}

// recordWork writes records. It calls flush whenever a reader at the other end of a pipe should have them.
type recordWork func(w format.Writer, flush func() error) error

func noFlush() error { return nil }

// fill opens the destination, has work write the records, and closes it.
func (d *destination) fill(work recordWork) error {
	if d.isFolder {
		return d.fillFolder(work)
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
	if d.path == "" {
		out := d.bufferStdout(d.format.ForTerminal)
		err := toStream(out, out.Flush)
		return cmp.Or(err, out.Flush())
	}
	partial, err := output.FileOrPartial(d.path, func(out io.Writer) (whole bool, err error) {
		err = toStream(out, noFlush)
		return !d.inputLost, err
	})
	if partial != "" && err == nil {
		d.say(fmt.Sprintf("salient: part of the input cannot be read, so %s stays as it was; what was done is in %s",
			d.path, partial))
	}
	return err
}

func (d *destination) fillFolder(work recordWork) error {
	folder := &output.Folder{
		Dir:     d.path,
		Format:  d.formatOf,
		Options: d.options,
		Inputs:  &d.filesRead,
		Places:  d.relativePaths,
	}
	defer folder.Abort()
	if err := os.MkdirAll(d.path, 0o777); err != nil {
		return err
	}
	err := work(folder, noFlush)
	if err == nil {
		err = folder.Close()
	}
	d.reportOutcome(folder)
	return err
}

// reportOutcome says what has become of the files that a folder held before.
func (d *destination) reportOutcome(folder *output.Folder) {
	outcome := folder.Outcome
	for _, partial := range outcome.Partial {
		d.say("salient: part of an input cannot be read, so its earlier results stay; what was done is in " + partial)
	}
	if outcome.Replaced > 0 {
		d.note("salient: files of an earlier run that are replaced: " + format.Commas(outcome.Replaced))
	}
	if len(outcome.Removed) > 0 {
		d.say("salient: files of an earlier run that are removed, as this one has no such record: " +
			shortList(outcome.Removed))
	}
	if len(outcome.Others) > 0 {
		d.warn("the folder also holds results of earlier runs: " + shortList(outcome.Others))
	}
}

func shortList(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), format.Commas(len(names)-most))
}
