package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

// loadModel loads a model by name or path, and makes sure that it does the job.
func (a *app) loadModel(ctx context.Context, name string, job text.Job) (*salient.Model, error) {
	model, err := salient.Load(ctx, name)
	if err != nil {
		return nil, err
	}
	if jobs := model.Info().Jobs; !slices.Contains(jobs, job) {
		return nil, fmt.Errorf("the model %s was trained for %s, not for %s; give --model another, or leave it out for the built-in one", name, jobs[0], job)
	}
	return model, nil
}

// jobArgument reads a command's one argument, which names a job.
func jobArgument(args []string) (text.Job, error) {
	if len(args) != 1 {
		return "", usagef("name one job: %s or %s", text.Emphasis, text.Keyphrases)
	}
	if job := text.Job(args[0]); job == text.Emphasis || job == text.Keyphrases {
		return job, nil
	}
	return "", usagef("unknown job %q; use %s or %s", args[0], text.Emphasis, text.Keyphrases)
}
