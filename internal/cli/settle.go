package cli

import (
	"io"
	"path/filepath"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/format/registry"
)

// settle decides from the first records what the flags leave open: the format, and whether a new name is that of a
// file or of a folder.
func (d *destination) settle(records *lookahead) error {
	first, err := records.first()
	if err != nil && len(d.sources) == 1 {
		return err
	}
	if d.format == nil && !d.isFolder {
		if err := d.chooseFormat(first); err != nil {
			return err
		}
	}
	if err := d.checkFormatFlags(first); err != nil {
		return err
	}
	if d.isFolder {
		return nil
	}
	if d.lacksTimes(first) {
		return format.At(first.File, 0, caption.ErrNoTimes)
	}
	if d.isNewPath() && !registry.Known(d.path) && d.mayTakeSeveralFiles(first, records) {
		d.isFolder = true
		return nil
	}
	return d.checkOneFileWillDo(first, records)
}

// chooseFormat stands in for --to. Where the inputs are best kept apart, it chooses a folder instead of one format.
func (d *destination) chooseFormat(first format.Record) error {
	marks := d.options.Marks
	byName := registry.WriterFor(d.path, marks, first.Format)
	severalRoundTrips := len(d.sources) > 1 && d.roundTrips(first)
	switch {
	case byName != nil:
		d.format = byName
	case filepath.Ext(d.path) != "":
		return usagef("the name %s tells no format that %s is written in; "+
			"choose another name, or give --to one of: %s", d.path, marks, registry.Names(registry.Writers(marks)))
	case d.isNewPath() && (d.readsFolder() || severalRoundTrips):
		d.isFolder = true
	case d.roundTrips(first) && !d.readsMixedFormats():
		d.format = first.Format
	default:
		d.format = &plain.Format
	}
	return nil
}

// checkFormatFlags has the format check its own flags, and warns of those that belong to another.
func (d *destination) checkFormatFlags(first format.Record) error {
	if _, err := d.formatOf(first).NewWriter(io.Discard, d.options); err != nil {
		return usageError{err}
	}
	if d.format != nil {
		registry.WarnOfIdleFlags(d.format, d.options)
	}
	return nil
}

// lacksTimes reports whether captions are asked for, and the only input has no times to give them.
func (d *destination) lacksTimes(first format.Record) bool {
	toCaptions := d.format.RoundTrip && d.format.OnePerFile
	return toCaptions && len(d.sources) <= 1 && first.Err == nil && !caption.IsTimed(first)
}

// mayTakeSeveralFiles goes by the kind of input where it can, so that whether a script gets a file or a folder does not
// depend on how many records its input happens to have.
func (d *destination) mayTakeSeveralFiles(first format.Record, records *lookahead) bool {
	switch {
	case d.format.Files != nil: // even one record does, as in brat
		return true
	case d.readsFolder():
		return d.format.OnePerFile || d.format.RoundTrip
	case d.format.OnePerFile:
		readsListOfRecords := len(d.sources) > 0 && !d.roundTrips(first)
		return readsListOfRecords || records.hasSeveral()
	}
	return false
}

// checkOneFileWillDo refuses what cannot go to a single file or to standard output.
func (d *destination) checkOneFileWillDo(first format.Record, records *lookahead) error {
	to := d.format
	if to.OnePerFile && records.hasSeveral() {
		return usagef("a file of %s holds one record, and the input has more; give -o a folder, such as -o out/",
			to.Name)
	}
	if to.Binary && d.isTerminal() {
		return usagef("%s is not for a terminal; give -o a file, or use a pipe", to.Name)
	}
	// Such a file has no place for a bad record, and would come out empty.
	rewritesInput := len(d.sources) == 1 && d.roundTrips(first) && to == first.Format
	if to.OnePerFile || rewritesInput {
		return first.Err
	}
	return nil
}

func (d *destination) isNewPath() bool { return d.path != "" && !exists(d.path) }

func (d *destination) readsFolder() bool { return len(d.relativePaths) > 0 }

func (d *destination) readsMixedFormats() bool {
	return slices.ContainsFunc(d.sources, func(src registry.Source) bool {
		return filepath.Ext(src.Name) != filepath.Ext(d.sources[0].Name)
	})
}
