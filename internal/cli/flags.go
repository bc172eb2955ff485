package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/output"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// The library takes zero to mean "not set". These flag types keep a user's zero from being taken so.

// countFlag is a whole number from 1.
type countFlag struct{ n *int }

func (f countFlag) Type() string   { return "N" }
func (f countFlag) String() string { return strconv.Itoa(*f.n) }

func (f countFlag) Set(s string) error { return jobs.Option{Target: (*jobs.Count)(f.n)}.Set(s) }

// shareFlag is a number up to 1. Where zero is allowed, it becomes the least number above zero.
type shareFlag struct {
	p         *float64
	allowZero bool
}

func (f shareFlag) Type() string   { return "P" }
func (f shareFlag) String() string { return strconv.FormatFloat(*f.p, 'g', -1, 64) }

func (f shareFlag) Set(s string) error {
	if f.allowZero {
		return jobs.Option{Target: (*jobs.Threshold)(f.p)}.Set(s)
	}
	return jobs.Option{Target: (*jobs.Rate)(f.p)}.Set(s)
}

// phrasesFlag collects words and phrases, from lists with commas and from files with one on each line.
type phrasesFlag struct {
	list *[]string
	read *output.Inputs
}

func (f phrasesFlag) Type() string   { return "WORDS" }
func (f phrasesFlag) String() string { return strings.Join(*f.list, "\n") }

func (f phrasesFlag) Set(s string) error {
	return setList(jobs.Option{Target: (*jobs.Phrases)(f.list)}, s, f.read)
}

// namesFlag is a phrasesFlag that refuses an empty name.
type namesFlag struct{ phrasesFlag }

func (f namesFlag) Set(s string) error {
	return setList(jobs.Option{Target: (*jobs.TypeNames)(f.list)}, s, f.read)
}

func setList(option jobs.Option, s string, read *output.Inputs) error {
	file, err := option.SetLocally(s)
	if file != nil {
		read.Add(file, nil)
	}
	return err
}

// choices lists a flag's values for its help, where the first is the default.
func choices(values []string) string {
	return values[0] + " (default), " + strings.Join(values[1:], ", ")
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	completeWith(cmd, flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func completeWith(cmd *cobra.Command, flag string, completions cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, completions); err != nil {
		panic(err) // there is no such flag
	}
}

// registerOption adds the flag for an option of a job.
func (a *app) registerOption(cmd *cobra.Command, option jobs.Option) {
	const listUsage = ": a list with commas, or a file of lines"
	flags := cmd.Flags()
	switch target := option.Target.(type) {
	case *string:
		flags.StringVar(target, option.Name, "", option.Usage)
	case *bool:
		flags.BoolVar(target, option.Name, false, option.Usage)
	case *[]string:
		flags.StringSliceVar(target, option.Name, nil, option.Usage)
	case *jobs.Count:
		flags.Var(countFlag{(*int)(target)}, option.Name, option.Usage)
	case *jobs.Rate:
		flags.Var(shareFlag{p: (*float64)(target)}, option.Name, option.Usage)
	case *jobs.Threshold:
		flags.Var(shareFlag{p: (*float64)(target), allowZero: true}, option.Name, option.Usage)
	case *jobs.Phrases:
		flags.Var(phrasesFlag{option.List(), &a.filesRead}, option.Name, option.Usage+listUsage)
	case *jobs.TypeNames:
		flags.Var(namesFlag{phrasesFlag{option.List(), &a.filesRead}}, option.Name, option.Usage+listUsage)
	}
	if option.Values != nil {
		complete(cmd, option.Name, option.Values...)
	}
}

// jobFlags holds the jobs' options that a command such as eval takes, with the job that each belongs to.
type jobFlags map[*pflag.Flag]text.Job

// registerJobFlags adds the named options to a command whose argument names the job. No two jobs may share one.
func (a *app) registerJobFlags(cmd *cobra.Command, task *pipeline.Task, names ...string) jobFlags {
	owners := jobFlags{}
	for _, job := range jobs.All {
		for _, option := range job.Options(&task.Options) {
			if slices.Contains(names, option.Name) {
				option.Usage = string(job.Name) + ": " + option.Usage
				a.registerOption(cmd, option)
				owners[cmd.Flag(option.Name)] = job.Name
			}
		}
	}
	return owners
}

// check refuses an option that was given with another job than its own.
func (f jobFlags) check(job text.Job) error {
	for option, owner := range f {
		if option.Changed && owner != job {
			return usagef("--%s goes only with %s", option.Name, owner)
		}
	}
	return nil
}
