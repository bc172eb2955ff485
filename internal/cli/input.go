package cli

import (
	"context"
	"fmt"
	"io"
	"os"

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

	// strict has no flag. It makes an error of a label that does not fit its text, as dropping it would change a score.
	strict bool
	types  format.TypeNames // of the labels that have been read with these flags
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.from, "from", "", "the input's `FORMAT` (default: by its name and content)")
	flags.StringVar(&f.textField, "text-field", "",
		"the field or column, by `NAME`, that holds the text, or several with commas (default: text, abstract ...)")
	flags.StringVar(&f.idField, "id-field", "", "the field or column, by `NAME`, that holds the id (default: id)")
	flags.StringVar(&f.encoding, "encoding", "",
		"the `CHARSET` of text files that are not UTF-8, such as windows-1252 for a CSV from Excel")
	flags.StringVar(&f.delimiter, "delimiter", "",
		"tables: the `CHARACTER` between columns, or 'tab' (default: detected)")
	flags.BoolVar(&f.noHeader, "no-header", false, "tables: the first row is data, and columns are named 1, 2, ...")
	flags.StringVar(&f.sheet, "sheet", "", "workbooks: the sheet's `NAME` (default: the first with a text column)")
}

// readOptions returns the format that the flags name, or nil, and the options for reading it.
func (a *app) readOptions(
	ctx context.Context, job text.Job, f *inputFlags,
) (from *format.Format, opts format.ReadOptions, err error) {
	opts = format.ReadOptions{
		Context:   ctx,
		Marks:     jobs.Of(job).Marks,
		TextField: f.textField,
		IDField:   f.idField,
		NoHeader:  f.noHeader,
		Sheet:     f.sheet,
		Warn:      a.warn,
		Note:      a.note,
	}
	if f.from != "" {
		if from, err = registry.Reader(f.from, opts.Marks); err != nil {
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

// listSources lists the files and folders at the paths, where "-" is standard input.
func (a *app) listSources(paths []string, from *format.Format, opts format.ReadOptions) ([]registry.Source, error) {
	var all []registry.Source
	for _, path := range paths {
		if path == "-" {
			all = append(all, registry.Stream(format.StandardInput, a.openStdin(opts.Context)))
			continue
		}
		found, err := registry.List(path, from, opts)
		if err != nil {
			return nil, err
		}
		for _, src := range found {
			for _, file := range src.Files() {
				a.filesRead.Add(os.Stat(file))
			}
		}
		all = append(all, found...)
	}
	return all, nil
}

// openStdin returns standard input such that waiting for it ends with the context. A file behind it counts as read.
func (a *app) openStdin(ctx context.Context) io.Reader {
	if f, ok := a.stdin.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			a.filesRead.Add(info, nil)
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

func readFile(path string, limit format.Limit) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return format.Input{Reader: f, Name: path}.ReadAll(limit)
}

func badRecordsError(bad, all int) error {
	return fmt.Errorf("bad records: %s of %s", format.Commas(bad), format.Commas(all))
}
