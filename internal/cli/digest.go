package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/render"
	"github.com/salient/salient/internal/digest/thesaurus"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/output"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// digestRun is a run of the digest command.
type digestRun struct {
	*app

	// What the flags say.
	options                           digest.Options
	report                            render.Options
	input                             inputFlags
	task                              pipeline.Task
	model, thesaurus                  string
	to, out, table, mentions, offsets string

	// What the run finds.
	files     []render.File // by path
	streams   []streamed
	synonyms  string // the path of those that a folder already has
	bad       int    // records that could not be read or marked
	inputLost bool   // the rest of a file is lost
}

func (a *app) digestCommand() *cobra.Command {
	d := &digestRun{app: a, task: pipeline.Task{Job: text.Keyphrases}}
	cmd := &cobra.Command{
		Use:   "digest [PATH...]",
		Short: "Say what a corpus is about: its terms, trends and a map",
		Long: `Count the terms and keywords of a corpus, and show the papers behind each, what
goes with what, the trends, and a map of the field. Duplicate papers are merged,
and so are a term's spellings and abbreviations.

The input is the files and folders named, or else standard input: databases'
exports, papers, or the results of 'salient keyphrases', which need no model.
Given a folder, -o writes the report, every table and the map.`,
		Example: `  salient digest scopus.csv wos.txt -o review/
  salient digest trials.ris --labels disease,drug -o report.html
  salient digest results.jsonl --thesaurus thesaurus.txt --period 5
  salient digest results.jsonl --having "prescribed fire" -o screen.ris
  salient digest results.jsonl --table pairs --top 50`,
		RunE: d.run,
	}
	d.registerFlags(cmd)
	return cmd
}

func (d *digestRun) registerFlags(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &d.options
	flags.SortFlags = false
	flags.StringVarP(&d.out, "output", "o", "", "write to this file or folder `PATH` instead of standard output")
	flags.StringVar(&d.to, "to", "", "the output's `FORMAT`: "+choices(digestFormats())+", or by the name of -o")
	flags.StringVar(&d.table, "table", "", "CSV: the table's `NAME`: "+choices(digestTables()))
	flags.StringVar(&d.mentions, "mentions", "", "also write the table of mentions to this `FILE`")
	flags.Var(countFlag{&d.report.Top}, "top",
		"show the N commonest terms of each type (default: 10 in text, 100 in HTML, or else all)")
	flags.StringVar(&d.report.Title, "title", "", "HTML: the page's `TITLE`")

	flags.StringVarP(&d.model, "model", "m", salient.Small, "the `MODEL` that marks the papers: "+modelChoices)
	d.registerJobFlags(cmd, &d.task, "labels")
	cmd.Flag("labels").Usage = strings.TrimPrefix(cmd.Flag("labels").Usage, string(text.Keyphrases)+": ")
	flags.Var(shareFlag{p: &o.Threshold, allowZero: true}, "threshold",
		"take terms only from the phrases and keywords that score at least P")
	flags.BoolVar(&o.AuthorKeywords, "author-keywords", false, "also count the authors' own keywords")
	flags.StringVar(&d.thesaurus, "thesaurus", "",
		"merge, drop, retype or add terms as this `FILE` says, in VOSviewer's form")
	flags.Var(phrasesFlag{&o.Never, &d.filesRead}, "never",
		"leave out these terms: a list with commas, or a file of lines")
	flags.BoolVar(&o.KeepGeneric, "keep-generic", false, `also count words such as "method" and "results"`)
	flags.Var(countFlag{&o.Terms}, "terms",
		"count at most N terms, which bounds the memory (default: "+format.Commas(digest.DefaultTerms)+")")

	flags.Var(listsFlag{&o.Having, &d.filesRead}, "having",
		"keep only the papers that have one of these terms; repeat it to ask for several at once")
	flags.BoolVar(&o.KeepDuplicates, "keep-duplicates", false, "list the duplicate papers, but merge none")
	flags.StringSliceVar(&o.Pairs, "pairs", nil, "pair the terms of these two `TYPES` (default: task,process)")
	flags.Var(countFlag{&o.Period}, "period", "compare periods of N years in trends (default: pool the thin years)")
	flags.Var(shareFlag{p: &o.FDR}, "fdr",
		fmt.Sprintf("the false discovery rate of trends (default: %v)", digest.DefaultFDR))
	flags.Var(countFlag{&o.MapTerms}, "map-terms",
		fmt.Sprintf("put N terms on the map (default: %d)", digest.DefaultMapTerms))

	d.input.register(cmd)
	flags.StringVar(&d.offsets, "offsets", "codepoints",
		"the `UNIT` of the mentions' offsets: codepoints, bytes or utf16")
	flags.BoolVar(&d.report.BOM, "bom", false, "CSV: write a byte order mark, which Excel needs to read UTF-8")
	completeWith(cmd, "model", completeModels)
	complete(cmd, "to", digestFormats()...)
	complete(cmd, "table", digestTables()...)
	complete(cmd, "offsets", text.CodePoints.String(), text.Bytes.String(), text.UTF16.String())
}

// listsFlag is a phrasesFlag that keeps the phrases of each use apart.
type listsFlag struct {
	lists *[][]string
	read  *output.Inputs
}

func (f listsFlag) Type() string   { return "TERMS" }
func (f listsFlag) String() string { return strings.Join(slices.Concat(*f.lists...), "\n") }

func (f listsFlag) Set(s string) error {
	var list []string
	err := phrasesFlag{&list, f.read}.Set(s)
	*f.lists = append(*f.lists, list)
	return err
}

func (d *digestRun) run(cmd *cobra.Command, args []string) error {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	if err := d.checkFlags(); err != nil {
		return err
	}
	records, err := d.openInput(ctx, args, cmd.Flag("model").Changed || cmd.Flag("labels").Changed)
	if err != nil {
		return err
	}
	if err := d.claimOutputs(); err != nil {
		return err
	}
	spool, err := digest.NewSpool()
	if err != nil {
		return err
	}
	defer spool.Close()
	if err := d.gather(ctx, records, spool); err != nil {
		return err
	}

	corpus := d.passes(ctx, spool)
	plan, err := digest.Prepare(corpus, d.options)
	if err != nil {
		return err
	}
	if err := d.checkPlan(plan, spool.Records); err != nil {
		return err
	}
	if err := d.write(plan, corpus); err != nil {
		return err
	}
	if d.bad > 0 {
		return badRecordsError(d.bad, spool.Records)
	}
	return nil
}

func (d *digestRun) checkFlags() (err error) {
	if d.options.Offsets, err = text.ParseUnit(d.offsets); err != nil {
		return usagef("--offsets: %w", err)
	}
	for i, kind := range d.options.Pairs {
		d.options.Pairs[i] = strings.TrimSpace(kind)
	}
	if err := errors.Join(d.options.Validate(), d.task.Validate()); err != nil {
		return usageError{err}
	}
	if err := d.chooseOutputs(); err != nil {
		return err
	}
	return d.loadThesaurus()
}

func (d *digestRun) loadThesaurus() error {
	if d.thesaurus == "" {
		return nil
	}
	d.filesRead.Add(os.Stat(d.thesaurus))
	content, err := readFile(d.thesaurus, format.MaxText)
	if err != nil {
		return fmt.Errorf("--thesaurus: %w", err)
	}
	d.options.Thesaurus, err = thesaurus.Parse(d.thesaurus, content)
	return err
}

// checkPlan keeps a run that has lost its papers from replacing an earlier digest.
func (d *digestRun) checkPlan(plan *digest.Plan, records int) error {
	for _, kind := range plan.PairTypes {
		if len(d.options.Pairs) > 0 && kind != digest.Keyword && !slices.Contains(plan.Types, kind) {
			d.warn(fmt.Sprintf("--pairs: no term has the type %q; the types are: %s",
				kind, strings.Join(plan.Types, ", ")))
		}
	}
	var cause error
	switch {
	case plan.Documents == 0 && d.bad > 0:
		return badRecordsError(d.bad, records)
	case plan.Documents == 0 && len(d.options.Having) > 0:
		return errors.New("no paper has the terms of --having")
	case plan.Documents == 0:
		cause = errors.New("the input holds no papers")
	case d.inputLost:
		cause = errors.New("part of the input cannot be read")
	}
	i := slices.IndexFunc(d.paths(), output.HoldsResults)
	if cause != nil && i >= 0 {
		return fmt.Errorf("%w, so %s stays as it was", cause, d.paths()[i])
	}
	return nil
}
