// Package jobs is the table of what Salient can do with a text.
package jobs

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Job is a row of the table.
type Job struct {
	Name  text.Job
	Marks format.Marks // what it puts in a document
}

// All is the table.
var All = []*Job{
	{Name: text.Emphasis, Marks: format.Words},
	{Name: text.Keyphrases, Marks: format.Spans},
}

// Of returns the row of a job. It panics if there is none.
func Of(name text.Job) *Job {
	for _, job := range All {
		if job.Name == name {
			return job
		}
	}
	panic("there is no job " + name)
}
