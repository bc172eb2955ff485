package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/marked"
	"github.com/salient/salient/internal/run/output"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/run/resume"
	"github.com/salient/salient/text"
)

// marking is a run of a job's command.
type marking struct {
	*app

	// What the flags say.
	task                 pipeline.Task
	input                inputFlags
	write                format.WriteOptions
	texts                []string
	model, to, out, font string
	resume, marked       bool
	marks                string

	// What the run finds.
	files         []registry.Source
	dest          *destination
	state         *resume.State
	given         marked.Marker
	records, bad  int
	hasText       bool // a record has a result that is not blank
	labelled      bool // a record came with phrases
	hasMarks      bool // a record has any
	starred       bool // a text has been warned of for its **marks**
	interactively bool
}

// jobCommands returns a command for each row of the table of jobs.
func (a *app) jobCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, job := range jobs.All {
		m := &marking{app: a}
		commands = append(commands, m.command(job))
	}
	return commands
}

func (m *marking) command(job *jobs.Job) *cobra.Command {
	m.task.Job = job.Name
	m.write.Marks, m.write.Warn = job.Marks, m.warn
	readers, writers := registry.Readers(job.Marks), registry.Writers(job.Marks)
	cmd := &cobra.Command{
		Use:        job.Help.Command + " [PATH...]",
		Aliases:    job.Help.Aliases,
		SuggestFor: job.Help.SuggestFor,
		Short:      job.Help.Short,
		Long: job.Help.Long + "\n\nThe input is the files and folders named, or -t, or else standard input.\n\n" +
			wrapList("Reads:  ", registry.Names(readers)) + "\n" + wrapList("Writes: ", registry.Names(writers)),
		Example: job.Help.Example,
	}
	cmd.RunE = m.run
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&m.texts, "text", "t", nil, "the `TEXT` itself; repeat it for several")
	flags.StringVarP(&m.out, "output", "o", "", "write to this file or folder `PATH` instead of standard output")
	flags.StringVar(&m.to, "to", "", "the output's `FORMAT` (default: by the name of -o, or else text)")
	flags.StringVarP(&m.model, "model", "m", salient.Small, "the `MODEL`: "+modelChoices)
	for _, option := range job.Options(&m.task.Options) {
		m.registerOption(cmd, option)
	}
	flags.BoolVar(&m.marked, "marked", false, "ask no model: write out exactly the marks that the input holds")
	if job.Marks == format.Words {
		flags.StringVar(&m.marks, "marks", "", "ask no model: take the marks from this `FILE`, the input's text with **marks**")
		m.registerWordFormats(cmd)
	}
	m.registerShared(cmd)
	complete(cmd, "to", describe(writers)...)
	complete(cmd, "from", describe(readers)...)
	return cmd
}

// registerShared adds the flags that come after the job's own.
func (m *marking) registerShared(cmd *cobra.Command) {
	m.input.register(cmd)
	cmd.Flags().StringVar(&m.write.Offsets, "offsets", "codepoints", "the `UNIT` of offsets in JSON and tables: codepoints, bytes or utf16")
	cmd.Flags().BoolVar(&m.write.BOM, "bom", false, "CSV and TSV: write a byte order mark, which Excel needs to read UTF-8")
	cmd.Flags().BoolVar(&m.resume, "resume", false, "save the work beside -o as it goes, and go on from a run that was cut off")
	complete(cmd, "offsets", text.CodePoints.String(), text.Bytes.String(), text.UTF16.String())
}

func describe(formats []*format.Format) []string {
	var described []string
	for _, f := range formats {
		described = append(described, cobra.CompletionWithDesc(f.Name, f.Summary))
	}
	return described
}

// wrapList sets a list after its heading, in lines of 80 columns.
func wrapList(heading, list string) string {
	lines := []string{heading}
	for item := range strings.SplitAfterSeq(list, " ") {
		if len(lines[len(lines)-1])+len(item) > 80 {
			lines = append(lines, strings.Repeat(" ", len(heading)))
		}
		lines[len(lines)-1] += item
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), " \n", "\n")
}

func (m *marking) run(cmd *cobra.Command, args []string) error {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	if err := m.checkFlags(cmd, args); err != nil {
		return err
	}
	records, err := m.openInput(ctx, args)
	if err != nil {
		return err
	}
	if m.dest, err = m.destination(); err != nil {
		return err
	}
	if !cmd.Flags().Changed("offsets") {
		m.dest.options.Offsets = "" // the format's own
	}
	var model *salient.Model
	if m.asksModel() {
		model, err = m.openModel(ctx)
	} else {
		m.given, err = m.givenMarks()
	}
	if err != nil {
		return err
	}
	if m.interactively {
		m.note("Type or paste the text, and end it with Ctrl-D (on Windows, Ctrl-Z and Enter).")
	}

	ahead := lookAhead(m.dest.named().Prepared(records))
	if err := m.dest.settle(ahead, m.files); err != nil {
		return err
	}
	m.task.WritesTo(m.dest.format)
	if m.dest.isFolder && !m.resume {
		m.release(m.out) // runs may share a folder, which guards each file
	} else if err := m.claim(m.out); err != nil {
		return err
	}
	if m.resume {
		if m.state, err = m.openState(cmd, model.Info()); err != nil {
			return err
		}
	}
	err = m.dest.fill(func(w format.Writer, flush func() error) error { return m.markAll(ctx, ahead.all, w, flush) })
	return m.finish(err)
}

func (m *marking) asksModel() bool { return !m.marked && m.marks == "" }

func (m *marking) openModel(ctx context.Context) (*salient.Model, error) {
	model, err := m.loadModel(ctx, m.model, m.task.Job)
	if err != nil {
		return nil, err
	}
	// Some options can be checked only against the model, and even an empty input should have them checked.
	m.task.Model = model
	return model, m.task.Mark(ctx, []format.Record{{}})
}

// givenMarks returns what stands in for the model under --marked and --marks.
func (m *marking) givenMarks() (marked.Marker, error) {
	given := marked.Marker{Marks: m.write.Marks}
	if m.marks == "" {
		return given, nil
	}
	data, err := readFile(m.marks, format.MaxFile)
	if err == nil {
		given.Lines, err = marked.ReadLines(m.marks, data)
	}
	return given, err
}

func (m *marking) checkFlags(cmd *cobra.Command, args []string) (err error) {
	if m.out == "-" {
		m.out = ""
	}
	switch given := m.task.Keyphrases.Given != salient.GivenNothing; {
	case len(m.texts) > 0 && len(args) > 0:
		return usagef("give either -t or files, not both; a text with spaces needs quotes")
	case slices.ContainsFunc(m.texts, func(s string) bool { return !utf8.ValidString(s) }):
		return usagef("the text of -t is not UTF-8; set the terminal to UTF-8, or send the text through a pipe with --encoding")
	case m.resume && m.out == "":
		return usagef("--resume needs -o, beside which it saves the work")
	case m.resume && !m.asksModel():
		return usagef("--resume saves a model's work, and --marked asks no model; leave it out")
	case given && len(m.texts) > 0 && m.input.from == "":
		return usagef("--given needs an input that has spans, such as brat or JSONL, and -t has none")
	}
	if err := marked.CheckOptions(m.task.Options); err != nil && !m.asksModel() {
		return usageError{err}
	}
	if _, err := text.ParseUnit(m.write.Offsets); err != nil {
		return usagef("--offsets: %w", err)
	}
	if err := errors.Join(m.task.Validate(), sentenceHint(cmd, args)); err != nil {
		return err
	}
	if m.font != "" {
		m.write.Font, err = readFile(m.font, format.MaxFile)
	}
	return err
}

func (m *marking) openInput(ctx context.Context, args []string) (iter.Seq2[format.Record, error], error) {
	from, opts, err := m.readOptions(ctx, m.task.Job, &m.input)
	if err != nil {
		return nil, err
	}
	opts.Labels = m.marked && m.marks == "" || m.task.Keyphrases.Given != salient.GivenNothing
	opts.InColor = m.write.Color != ""
	switch {
	case len(m.texts) > 0 && from == nil:
		return literals(m.texts, opts), nil
	case len(m.texts) > 0:
		for _, s := range m.texts {
			m.files = append(m.files, registry.Stream("text", strings.NewReader(s)))
		}
	case len(args) == 0:
		args, m.interactively = []string{"-"}, terminalWidth(m.stdin) > 0
		fallthrough
	default:
		m.files, err = m.sources(args, from, opts)
	}
	return registry.Records(m.files, from, opts), err
}

// literals yields each text as one record, line breaks and all.
func literals(texts []string, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		for i, s := range texts {
			rec := format.Record{Document: text.Document{ID: strconv.Itoa(i + 1), Text: s}}
			registry.Complete(&rec, opts)
			if !yield(rec, nil) {
				return
			}
		}
	}
}

// errNothingGood keeps a run without results, as after a mistyped flag or a failed pipe, from replacing earlier ones.
var errNothingGood = errors.New("no record has a result")

var starredWord = regexp.MustCompile(`\*\*\pL[^*]*\*\*`)

// markAll sends the records through the model to w, and reports the bad ones and the progress as it goes.
func (m *marking) markAll(ctx context.Context, records iter.Seq2[format.Record, error], w format.Writer, flush func() error) error {
	var marker pipeline.Marker = m.task
	replayed, end := func() int { return 0 }, func() error { return nil }
	if !m.asksModel() {
		marker, end = m.given, m.given.End
	}
	if m.state != nil {
		saving := m.state.Marker(m.task)
		marker, replayed, end = saving, saving.Replayed, saving.End
	}
	bar := m.progress(string(m.task.Job), "records")
	defer bar.Done()
	bar.Skip(0)
	hasEarlierResults := m.dest.holdsResults()

	err := pipeline.Run(ctx, marker, records, func(batch []format.Record) error {
		if m.records < replayed() {
			bar.Skip(int64(min(replayed(), m.records+len(batch))))
		}
		for _, rec := range batch {
			if err := m.writeRecord(w, rec); err != nil {
				return err
			}
		}
		m.labelled = m.labelled || pipeline.HasPhrases(batch)
		if err := flush(); err != nil || m.interactively {
			return err
		}
		var total int64 // an estimate, from how much of the input these records took up
		if share := batch[len(batch)-1].Progress; share > 0 {
			total = int64(float64(m.records) / share)
		}
		if m.bad > 0 {
			bar.Note(format.Commas(m.bad) + " bad")
		}
		bar.Set(int64(m.records), total)
		return nil
	})
	if err == nil {
		err = end()
	}
	if err == nil && !m.hasText && hasEarlierResults {
		return errNothingGood
	}
	if err == nil && replayed() > 0 {
		m.note(fmt.Sprintf("salient: resumed after %s of %s records", format.Commas(replayed()), format.Commas(m.records)))
	}
	return err
}

// writeRecord writes and counts a record. One that the format cannot show, such as a text too long for a card, is
// bad like any other, unless it was to be the whole output.
func (m *marking) writeRecord(w format.Writer, rec format.Record) error {
	if !m.starred && m.asksModel() && m.write.Marks == format.Words && !m.dest.comesBack(rec) && starredWord.MatchString(rec.Text) {
		m.starred = true
		m.warn("the input has **marks**, which are read as asterisks; --marked takes them as the stressed words, and 'salient eval' as labels")
	}
	err := w.Write(rec)
	if _, unfit := errors.AsType[*format.Error](err); unfit && rec.Err == nil && !m.dest.holdsOne() {
		rec.Err = err
		err = w.Write(rec)
	}
	m.hasMarks = m.hasMarks || marked.HasMarks(rec)
	m.hasText = m.hasText || output.HasText(rec)
	m.dest.damaged = m.dest.damaged || rec.RestLost
	if m.records++; rec.Err != nil {
		m.bad++
		m.say("salient: " + rec.Err.Error())
	}
	return err
}

// finish settles the saved state, and turns bad records into the run's failure.
func (m *marking) finish(err error) error {
	switch {
	case errors.Is(err, errNothingGood):
		cause := errors.New("the input holds no text")
		if m.bad > 0 {
			cause = badRecords(m.bad, m.records)
		}
		if err = fmt.Errorf("%w, so %s stays as it was", cause, m.out); m.state != nil {
			return errors.Join(err, m.state.Finish())
		}
		return err
	case err != nil && m.state != nil:
		if _, refused := errors.AsType[*resume.ChangedError](err); !refused {
			m.note("salient: the work so far is saved; the same command goes on from there")
		}
		return errors.Join(err, m.state.Close())
	case err != nil:
		return err
	case m.state != nil:
		if err := m.state.Finish(); err != nil {
			return err
		}
	}
	if m.task.Keyphrases.Given != salient.GivenNothing && !m.labelled && m.records > m.bad {
		m.warn(pipeline.NoSpansGiven)
	}
	if !m.asksModel() && m.hasText && !m.hasMarks {
		m.warn("the input holds no marks, and --marked asks no model, so nothing is marked")
	}
	if m.bad > 0 {
		return badRecords(m.bad, m.records)
	}
	return nil
}
