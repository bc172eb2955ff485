// Package jobs is the table of what Salient can do with a text. The commands, the routes, the pipeline, Beam, eval,
// compare and cross-validate all follow from its rows, each of which has a file here.
package jobs

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

// All is the table.
var All = []*Job{&emphasis, &keywords, &keyphrases}

// Job is a row of the table.
type Job struct {
	Name text.Job
	Help Help
	// Marks is what the job puts in a document. It decides the formats that the job has, and the rows of its results.
	Marks format.Marks
	// Heads names those of the job's heads that a run for another job may teach too, since they share its encoder.
	Heads []string
	// Options lists the job's options, each of which sets a field of o.
	Options func(o *Options) []Option
	// Run returns marked copies of the documents.
	Run func(ctx context.Context, model Model, docs []text.Document, o Options) ([]text.Document, error)
	// Metric scores the job's results against labels.
	Metric study.Metric
}

// Help describes a job's command.
type Help struct {
	Command              string
	Aliases, SuggestFor  []string
	Short, Long, Example string
	Labels               string // the files that hold the job's labels, to end the sentence "give ..."
}

// Model is the part of a *salient.Model that the jobs need.
type Model interface {
	EmphasizeAll(ctx context.Context, docs []text.Document, opts salient.EmphasisOptions) ([]text.Document, error)
	KeywordsAll(ctx context.Context, docs []text.Document, opts salient.KeywordOptions) ([]text.Document, error)
	ExtractAll(ctx context.Context, docs []text.Document, opts salient.KeyphraseOptions) ([]text.Document, error)
}

// Options holds those of every job. A job reads only its own.
type Options struct {
	Emphasis   salient.EmphasisOptions
	Keywords   salient.KeywordOptions
	Keyphrases salient.KeyphraseOptions
}

// Validate reports the options that are out of range.
func (o Options) Validate() error {
	return errors.Join(o.Emphasis.Validate(), o.Keywords.Validate(), o.Keyphrases.Validate())
}

// Route returns the path at which the server does the job.
func (j *Job) Route() string { return "/v1/" + string(j.Name) }

// Find returns the job that a user means by its name or its command, or nil.
func Find(name string) *Job {
	for _, job := range All {
		if string(job.Name) == name || job.Help.Command == name || slices.Contains(job.Help.Aliases, name) {
			return job
		}
	}
	return nil
}

// Of returns the row of a job whose name has been checked. It panics if there is none.
func Of(name text.Job) *Job {
	job := Find(string(name))
	if job == nil {
		panic("there is no job " + name)
	}
	return job
}

// Teaching returns the job whose labels are read for a corpus that teaches these heads, in a run for the given job.
// Of two, it is the later in the table: records that have phrases bring their keywords along.
func Teaching(heads []string, run text.Job) text.Job {
	for _, job := range slices.Backward(All) {
		if slices.ContainsFunc(heads, func(head string) bool { return slices.Contains(job.Heads, head) }) {
			return job.Name
		}
	}
	return run
}

// Names returns the jobs' names, in the table's order.
func Names() []string {
	names := make([]string, len(All))
	for i, job := range All {
		names[i] = string(job.Name)
	}
	return names
}

// Choice words the jobs' names for a message, as in "a, b or c".
func Choice() string {
	names := Names()
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
