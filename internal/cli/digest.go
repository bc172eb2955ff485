package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/render"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// mentionsTable is the one table that is streamed while the results are read, and not made from the digest.
const mentionsTable = "mentions"

// digesting is a run of the digest command.
type digesting struct {
	*app
	options                           digest.Options
	report                            render.Options
	input                             inputFlags
	to, out, table, mentions, offsets string
}

func (a *app) digestCommand() *cobra.Command {
	d := &digesting{app: a}
	cmd := &cobra.Command{
		Use:   "digest [RESULTS...]",
		Short: "Say what a corpus is about, from its keyphrase results",
		Long: `Turn the results of 'salient keyphrases' into the commonest tasks, processes and
materials, the tree of what is a kind of what, the processes that go with each
task, and trends by year. Variants and abbreviations are merged.

The input is the files and folders named, or else standard input. Given a folder,
-o writes the page, the JSON and every table, among them mentions.csv, which
leads from each term to its documents and offsets.`,
		Example: `  salient keyphrases abstracts.csv -o results.jsonl
  salient digest results.jsonl
  salient digest results.jsonl -o report.html
  salient digest shards/ -o digest/
  salient digest results.jsonl --table pairs --top 50`,
		RunE: func(cmd *cobra.Command, args []string) error { return d.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&d.out, "output", "o", "", "write to this file or folder `PATH` instead of standard output")
	flags.StringVar(&d.to, "to", "", "the output's `FORMAT`: "+strings.Join(digestFormats(), ", ")+" (default: by the name of -o, or else text)")
	flags.StringVar(&d.table, "table", "", "CSV: the table's `NAME`: "+strings.Join(digestTables(), ", ")+" (default: terms)")
	flags.StringVar(&d.mentions, "mentions", "", "also write the table of mentions to this `FILE`")
	flags.Var(countFlag{&d.report.Top}, "top", "show the N commonest terms of each type (default: 10 in text, 100 in HTML, or else all)")
	flags.StringVar(&d.report.Title, "title", "", "HTML: the page's `TITLE`")
	flags.Var(shareFlag{p: &d.options.Threshold, allowZero: true}, "threshold", "count only the phrases that score at least P")
	flags.Var(phrasesFlag{&d.options.Never, &a.read}, "never", "leave out these terms: a list with commas, or a file of lines")
	flags.BoolVar(&d.options.KeepGeneric, "keep-generic", false, `also count words such as "method" and "results"`)
	flags.Var(countFlag{&d.options.Terms}, "terms", "count at most N terms, which bounds the memory (default: "+format.Commas(digest.DefaultTerms)+")")
	flags.StringVar(&d.offsets, "offsets", "codepoints", "the `UNIT` of the mentions' offsets: codepoints, bytes or utf16")
	flags.BoolVar(&d.report.BOM, "bom", false, "CSV: write a byte order mark, which Excel needs to read UTF-8")
	flags.StringVar(&d.input.from, "from", "", "the results' `FORMAT` (default: by their name and content)")
	complete(cmd, "to", digestFormats()...)
	complete(cmd, "table", digestTables()...)
	complete(cmd, "offsets", text.CodePoints.String(), text.Bytes.String(), text.UTF16.String())
	return cmd
}

func digestFormats() (names []string) {
	for _, f := range render.Formats {
		names = append(names, f.Name)
	}
	return names
}

func digestTables() (names []string) {
	for _, t := range render.Tables {
		names = append(names, t.Name)
	}
	return append(names, mentionsTable)
}

func (d *digesting) run(ctx context.Context, args []string) (err error) {
	if d.options.Offsets, err = text.ParseUnit(d.offsets); err != nil {
		return usagef("--offsets: %w", err)
	}
	if err := d.options.Validate(); err != nil {
		return usageError{err}
	}
	files, err := d.outputs()
	if err != nil {
		return err
	}
	in, err := d.openResults(ctx, args, &d.input)
	if err != nil {
		return err
	}
	defer in.close()
	for _, f := range append(files, render.File{Name: d.mentions}) {
		if err := d.read.Check(f.Name); err != nil {
			return usageError{err}
		}
	}
	if d.toFolder() {
		if err := os.MkdirAll(d.out, 0o777); err != nil {
			return err
		}
	}

	result, err := d.count(in)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := d.output(f.Name, func(w io.Writer) error { return f.Write(w, result, d.report) }); err != nil {
			return err
		}
	}
	if in.bad > 0 {
		return badRecords(in.bad, result.Documents+result.Failed)
	}
	return nil
}

// count makes the digest, and on the way writes the mentions if they are wanted.
func (d *digesting) count(in *results) (result *digest.Digest, err error) {
	if d.mentions == "" {
		return digest.Make(in.records, d.options, nil)
	}
	err = d.output(d.mentions, func(w io.Writer) (err error) {
		table := render.NewMentionWriter(w, d.report)
		if result, err = digest.Make(in.records, d.options, table.Write); err != nil {
			return err
		}
		return table.Close()
	})
	return result, err
}

// toFolder reports whether -o names a folder: one that exists, or a name that tells no format when no flag does.
func (d *digesting) toFolder() bool {
	if d.out == "" || d.out == "-" {
		return false
	}
	if info, err := os.Stat(d.out); err == nil {
		return info.IsDir()
	}
	return os.IsPathSeparator(d.out[len(d.out)-1]) || filepath.Ext(d.out)+d.to+d.table == ""
}

// outputs returns what is to be written from the digest, by path, and settles where the mentions go.
func (d *digesting) outputs() ([]render.File, error) {
	if d.toFolder() {
		if d.to+d.table != "" {
			return nil, usagef("a folder gets every format and table; leave out --to and --table, or give -o a file")
		}
		d.mentions = cmp.Or(d.mentions, filepath.Join(d.out, mentionsTable+".csv"))
		files := render.Files()
		for i := range files {
			files[i].Name = filepath.Join(d.out, files[i].Name)
		}
		return files, nil
	}

	to, err := d.chooseFormat()
	switch i := slices.Index(digestTables(), strings.ToLower(d.table)); {
	case err != nil:
		return nil, err
	case d.mentions != "" && filepath.Clean(d.mentions) == filepath.Clean(cmp.Or(d.out, "-")):
		return nil, usagef("--mentions and the digest go to the same place; for the mentions alone, use --table %s", mentionsTable)
	case d.table == "":
	case i < 0:
		return nil, usagef("--table is %q; use one of: %s", d.table, strings.Join(digestTables(), ", "))
	case to != render.CSV:
		return nil, usagef("--table chooses what CSV holds, and the output is %s; leave it out, or give --to csv", to.Name)
	case i < len(render.Tables):
		d.report.Table = &render.Tables[i]
	case d.mentions != "":
		return nil, usagef("give either --table %s or --mentions, not both", mentionsTable)
	default:
		d.mentions = cmp.Or(d.out, "-")
		return nil, nil
	}
	return []render.File{{Name: d.out, Write: to.Write}}, nil
}

func (d *digesting) chooseFormat() (*render.Format, error) {
	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(d.out, ".gz")))
	for _, f := range render.Formats {
		if strings.EqualFold(d.to, f.Name) || d.to == "" && slices.Contains(f.Extensions, extension) {
			return f, nil
		}
	}
	names := strings.Join(digestFormats(), ", ")
	switch {
	case d.to != "":
		return nil, usagef("--to is %q; use one of: %s", d.to, names)
	case extension != "":
		return nil, usagef("the name %s tells no format that a digest is written in; choose another name, or give --to one of: %s", d.out, names)
	case d.table != "":
		return render.CSV, nil
	}
	return render.Formats[0], nil
}
