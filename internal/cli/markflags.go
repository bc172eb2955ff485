package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/marked"
	"github.com/salient/salient/text"
)

// jobCommands returns a command for each row of the table of jobs.
func (a *app) jobCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, job := range jobs.All {
		m := &markRun{app: a}
		commands = append(commands, m.command(job))
	}
	return commands
}

func (m *markRun) command(job *jobs.Job) *cobra.Command {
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
		RunE:    m.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&m.texts, "text", "t", nil, "the `TEXT` itself; repeat it for several")
	flags.StringVarP(&m.out, "output", "o", "", "write to this file or folder `PATH` instead of standard output")
	flags.StringVar(&m.to, "to", "", "the output's `FORMAT` (default: by the name of -o, or by the input)")
	flags.StringVarP(&m.model, "model", "m", salient.Small, "the `MODEL`: "+modelChoices)
	for _, option := range job.Options(&m.task.Options) {
		m.registerOption(cmd, option)
	}
	flags.BoolVar(&m.marked, "marked", false, "ask no model: write out exactly the marks that the input holds")
	if job.Marks == format.Words {
		flags.StringVar(&m.marks, "marks", "",
			"ask no model: take the marks from this `FILE`, the input's text with **marks**")
		m.registerWordFormats(cmd)
	}
	m.registerShared(cmd)
	completeWith(cmd, "model", completeModels)
	complete(cmd, "to", formatCompletions(writers)...)
	complete(cmd, "from", formatCompletions(readers)...)
	return cmd
}

// registerShared adds the flags that come after the job's own.
func (m *markRun) registerShared(cmd *cobra.Command) {
	m.input.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&m.offsets, "offsets", "codepoints",
		"the `UNIT` of offsets in JSON and tables: codepoints, bytes or utf16")
	flags.BoolVar(&m.write.BOM, "bom", false, "CSV and TSV: write a byte order mark, which Excel needs to read UTF-8")
	flags.BoolVar(&m.resume, "resume", false,
		"save the work beside -o as it goes, and go on from a run that was cut off")
	complete(cmd, "offsets", text.CodePoints.String(), text.Bytes.String(), text.UTF16.String())
}

func formatCompletions(formats []*format.Format) []string {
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

func (m *markRun) checkFlags(cmd *cobra.Command, args []string) (err error) {
	if m.out == "-" {
		m.out = ""
	}
	if err := m.checkCombinations(args); err != nil {
		return err
	}
	if !m.asksModel() {
		if err := marked.CheckOptions(m.task.Options); err != nil {
			return usageError{err}
		}
	}
	if _, err := text.ParseUnit(m.offsets); err != nil {
		return usagef("--offsets: %w", err)
	}
	if cmd.Flags().Changed("offsets") { // otherwise each format has its own
		m.write.Offsets = m.offsets
	}
	if err := errors.Join(m.task.Validate(), checkArePaths(cmd, args)); err != nil {
		return err
	}
	if m.font != "" {
		if m.write.Font, err = readFile(m.font, format.MaxFile); err != nil {
			return fmt.Errorf("--font: %w", err)
		}
	}
	return nil
}

func (m *markRun) checkCombinations(args []string) error {
	switch {
	case len(m.texts) > 0 && len(args) > 0:
		return usagef("give either -t or files, not both; a text with spaces needs quotes")
	case slices.ContainsFunc(m.texts, func(s string) bool { return !utf8.ValidString(s) }):
		return usagef("the text of -t is not UTF-8; " +
			"set the terminal to UTF-8, or send the text through a pipe with --encoding")
	case m.resume && m.out == "":
		return usagef("--resume needs -o, beside which it saves the work")
	case m.resume && !m.asksModel():
		return usagef("--resume saves a model's work, and --marked and --marks ask no model; leave it out")
	case m.hasGivenSpans() && len(m.texts) > 0 && m.input.from == "":
		return usagef("--given needs an input that has spans, such as brat or JSONL, and -t has none")
	}
	return nil
}
