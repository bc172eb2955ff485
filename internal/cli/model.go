package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// modelChoices ends the help of a flag that takes a model.
var modelChoices = strings.Join(salient.BuiltInModels(), ", ") + " or a path"

// completeModels offers the built-in models to the shell. If none fits, the shell offers files.
var completeModels = cobra.FixedCompletions(salient.BuiltInModels(), cobra.ShellCompDirectiveDefault)

func isBuiltIn(model string) bool { return slices.Contains(salient.BuiltInModels(), model) }

// jobNames lists the jobs that a model does, in the order of their commands.
func jobNames(model salient.Info) string {
	isMissing := func(name string) bool { return !slices.Contains(model.Jobs, text.Job(name)) }
	return strings.Join(slices.DeleteFunc(jobs.Names(), isMissing), ", ")
}

// loadModel loads a model by name or path, and makes sure that it does the job.
func (a *app) loadModel(ctx context.Context, name string, job text.Job) (*salient.Model, error) {
	model, err := a.fetchModel(ctx, name)
	if err != nil {
		return nil, err
	}
	if info := model.Info(); !slices.Contains(info.Jobs, job) {
		return nil, fmt.Errorf("the model %s was not trained for %s (it does %s); "+
			"give --model another, or leave it out for the built-in one", name, job, jobNames(info))
	}
	return model, nil
}

// fetchModel loads a model, and shows the progress of any download that it needs.
func (a *app) fetchModel(ctx context.Context, name string) (*salient.Model, error) {
	if err := salient.Download(ctx, name, a.modelProgress()); err != nil {
		return nil, err
	}
	return salient.Load(ctx, name)
}

// modelProgress shows the library's downloads.
func (a *app) modelProgress() func(salient.Progress) {
	show := a.downloadProgress()
	return func(p salient.Progress) {
		if p.Wait > 0 {
			a.sayWaiting(p.Wait)
			return
		}
		show(p.Download, int64(p.Done*float64(p.Size)), p.Size)
	}
}

// jobsUsage stands for the argument that names a job, in a command's first line.
var jobsUsage = strings.Join(jobs.Names(), "|")

// jobArgument reads a command's one argument, which names a job. labelsFlag is the flag that takes the command's files.
func jobArgument(args []string, labelsFlag string) (text.Job, error) {
	if len(args) == 0 {
		return "", usagef("name one job: %s", jobs.Choice())
	}
	job := jobs.Find(args[0])
	if job == nil {
		return "", usagef("unknown job %q; use %s", args[0], jobs.Choice())
	}
	if len(args) > 1 {
		return "", usagef("only the job stands without a flag; for the labels, write %s %s", labelsFlag, args[1])
	}
	return job.Name, nil
}
