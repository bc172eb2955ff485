package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// inputFlags settle what an input cannot say for itself. The zero value finds everything out.
type inputFlags struct {
	from, textField, idField, encoding, delimiter, sheet string
	noHeader                                             bool

	// strict has no flag. It makes a label that does not fit its text an error, where dropping it would change a score.
	strict bool
	types  format.TypeNames // of the labels that have been read with these flags
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.from, "from", "", "the input's `FORMAT` (default: by its name and content)")
	flags.StringVar(&f.textField, "text-field", "", "the field or column, by `NAME`, that holds the text, or several with commas (default: text, abstract ...)")
	flags.StringVar(&f.idField, "id-field", "", "the field or column, by `NAME`, that holds the id (default: id)")
	flags.StringVar(&f.encoding, "encoding", "", "the `CHARSET` of text files that are not UTF-8, such as windows-1252 for a CSV from Excel")
	flags.StringVar(&f.delimiter, "delimiter", "", "tables: the `CHARACTER` between columns, or 'tab' (default: detected)")
	flags.BoolVar(&f.noHeader, "no-header", false, "tables: the first row is data, and columns are named 1, 2, ...")
	flags.StringVar(&f.sheet, "sheet", "", "workbooks: the sheet's `NAME` (default: the first with a text column)")
}

// readOptions returns the format that the flags name, or nil, and the options for reading it.
func (a *app) readOptions(ctx context.Context, job text.Job, f *inputFlags) (from *format.Format, opts format.ReadOptions, err error) {
	if f == nil {
		f = &inputFlags{}
	}
	opts = format.ReadOptions{Context: ctx, Marks: jobs.Of(job).Marks, TextField: f.textField, IDField: f.idField, NoHeader: f.noHeader, Sheet: f.sheet, Warn: a.warn, Note: a.note}
	if f.from != "" {
		if from, err = registry.Reader(f.from, jobs.Of(job).Marks); err != nil {
			return nil, opts, usagef("--from: %w", err)
		}
	}
	if opts.Charset, err = format.ParseCharset(f.encoding); err != nil {
		return nil, opts, usagef("--encoding: %w", err)
	}
	if opts.Delimiter, err = format.ParseDelimiter(f.delimiter); err != nil {
		return nil, opts, usagef("--delimiter: %w", err)
	}
	return from, opts, nil
}

// sources lists the files and folders at the paths, where "-" is standard input.
func (a *app) sources(paths []string, from *format.Format, opts format.ReadOptions) ([]registry.Source, error) {
	var all []registry.Source
	for _, path := range paths {
		if path == "-" {
			all = append(all, registry.Stream(format.StandardInput, a.input(opts.Context)))
			continue
		}
		found, err := registry.List(path, from, opts)
		if err != nil {
			return nil, err
		}
		for _, src := range found {
			for _, file := range src.Files() {
				a.read.Add(os.Stat(file))
			}
		}
		all = append(all, found...)
	}
	return all, nil
}

// input returns standard input such that waiting for it ends with the context. A file behind it counts as read.
func (a *app) input(ctx context.Context) io.Reader {
	if f, ok := a.stdin.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			a.read.Add(info, nil)
			return f
		}
	}
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, a.stdin)
		w.CloseWithError(err)
	}()
	return r
}

// sentenceHint returns a usage error if the arguments are no files but read like a sentence, quoted or not.
func sentenceHint(cmd *cobra.Command, args []string) error {
	for _, arg := range args {
		if _, err := os.Lstat(arg); err == nil || arg == "-" || registry.Known(arg) {
			return nil
		}
	}
	sentence := strings.Join(args, " ")
	spaced := strings.ContainsAny(sentence, " \n") && !strings.ContainsRune(strings.Fields(sentence + " .")[0], filepath.Separator)
	if !spaced && !strings.ContainsAny(sentence, "!?") {
		return nil
	}
	if utf8.RuneCountInString(sentence) > 60 {
		sentence = string([]rune(sentence)[:57]) + "..."
	}
	return usagef("there is no file %q; to give the text itself, use -t:\n  %s -t %q", sentence, cmd.CommandPath(), sentence)
}

// loadLabelled reads the documents of a file or folder with their labels, in any format. Unless the flags are
// strict, it drops a label that does not fit its text, with a warning. Bad records are all reported, and then make it fail.
func (a *app) loadLabelled(ctx context.Context, path string, job text.Job, flags *inputFlags) ([]text.Document, error) {
	return documents(a.loadLabelledRecords(ctx, path, job, flags))
}

func (a *app) loadLabelledRecords(ctx context.Context, path string, job text.Job, flags *inputFlags) ([]format.Record, error) {
	flags = cmp.Or(flags, &inputFlags{})
	from, opts, err := a.readOptions(ctx, job, flags)
	if err != nil {
		return nil, err
	}
	opts.Labels = true
	opts.Lenient, opts.Scored = !flags.strict, flags.strict
	records, err := a.loadAll(ctx, path, from, opts)
	for _, warning := range flags.types.Unify(records) {
		a.warn(path + ": " + warning)
	}
	if opts.Marks == format.Words { // a blank line of plain text is a record only so that an output lines up
		records = slices.DeleteFunc(records, func(rec format.Record) bool { return strings.TrimSpace(rec.Text) == "" })
	}
	return records, err
}

// loadTexts is loadLabelled for texts that need have no labels.
func (a *app) loadTexts(ctx context.Context, path string, job text.Job) ([]text.Document, error) {
	from, opts, err := a.readOptions(ctx, job, &inputFlags{})
	if err != nil {
		return nil, err
	}
	return documents(a.loadAll(ctx, path, from, opts))
}

func documents(records []format.Record, err error) ([]text.Document, error) {
	var docs []text.Document
	for _, rec := range records {
		docs = append(docs, rec.Document)
	}
	return docs, err
}

func (a *app) loadAll(ctx context.Context, path string, from *format.Format, opts format.ReadOptions) ([]format.Record, error) {
	sources, err := a.sources([]string{path}, from, opts)
	if err != nil {
		return nil, err
	}
	var records []format.Record
	bad, unlabelled := 0, 0
	for rec, err := range registry.Records(sources, from, opts) {
		if err != nil {
			return nil, err
		}
		if errors.Is(rec.Err, format.ErrUnlabelled) {
			unlabelled++
			continue
		}
		if rec.Err != nil {
			bad++
			a.say("salient: " + rec.Err.Error())
		}
		rec.Source = nil // nothing is written back
		records = append(records, rec)
	}
	if unlabelled > 0 {
		a.warn(fmt.Sprintf("%s: tasks that nobody has annotated are left out: %s", path, format.Commas(unlabelled)))
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bad > 0:
		return nil, fmt.Errorf("%s: %w; mend or remove them", path, badRecords(bad, len(records)))
	case !slices.ContainsFunc(records, func(rec format.Record) bool { return strings.TrimSpace(rec.Text) != "" }):
		return nil, errors.New(path + ": there is no text in it")
	}
	return records, nil
}

func badRecords(bad, all int) error {
	return fmt.Errorf("bad records: %s of %s", format.Commas(bad), format.Commas(all))
}
