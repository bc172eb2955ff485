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

// parseJob reads the argument that names a job.
func parseJob(arg string) (text.Job, error) {
	if job := text.Job(arg); job == text.Emphasis || job == text.Keyphrases {
		return job, nil
	}
	return "", usagef("unknown job %q; use %s or %s", arg, text.Emphasis, text.Keyphrases)
}
