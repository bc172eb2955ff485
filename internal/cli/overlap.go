package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/hub/dataset"
	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/text"
)

// A score on texts that a model has learnt says nothing. This file keeps the two sides of training apart.

// trainingSplits returns the paths that --data stands for.
func trainingSplits(job text.Job, data []string) (paths []string) {
	if len(data) == 0 {
		data = []string{""}
	}
	for _, path := range data {
		if split, err := dataset.TrainingSplit(job, path); err == nil {
			paths = append(paths, split)
		}
	}
	return paths
}

// withoutTestTexts leaves out the texts that also stand in the test split beside a training split.
func (t *training) withoutTestTexts(ctx context.Context, docs []text.Document) []text.Document {
	for _, split := range trainingSplits(t.job, t.data) {
		test := dataset.TestSplit(split)
		var shared []text.Document
		if docs, shared = folds.Apart(docs, t.textsAt(ctx, test, t.job)); len(shared) > 0 {
			t.say(fmt.Sprintf("Texts that also stand in %s, and are not learnt: %s.", test, format.Commas(len(shared))))
		}
	}
	return docs
}

// textsAt returns what can be read at a path that the user did not name, and so hears nothing of.
func (a *app) textsAt(ctx context.Context, path string, job text.Job) (docs []text.Document) {
	_, opts, _ := a.readOptions(ctx, job, nil)
	opts.Warn = func(string) {}
	sources, _ := registry.List(path, nil, opts)
	for rec := range registry.Records(sources, nil, opts) {
		if rec.Err == nil {
			docs = append(docs, rec.Document)
		}
	}
	return docs
}

// separate returns the documents to learn from, and leaves in the validation set only texts that the new model will
// not have met, in training or by way of the model that it starts from.
func (t *training) separate(ctx context.Context, docs []text.Document) ([]text.Document, error) {
	docs = t.withoutTestTexts(ctx, docs)
	known, public := t.learntByBase(ctx, t.job, t.data, t.opts)
	if t.validation == "" {
		fresh, old := folds.Apart(docs, known)
		_, t.opts.Validation = folds.HoldOut(fresh, t.holdout, t.opts.Seed)
		docs, _ = folds.Apart(docs, t.opts.Validation)
		dev := dataset.DevelopmentSplit(public)
		if len(old) == 0 || len(t.opts.Validation) > 0 || t.holdout == 0 || dev == "" {
			return docs, nil
		}
		t.say(fmt.Sprintf("The built-in models have learnt %s, so the model is scored on %s instead of a part of it.", public, dev))
		var err error
		if t.opts.Validation, err = t.loadLabelled(ctx, dev, t.job, &t.input); err != nil {
			return nil, err
		}
	}
	all := len(t.opts.Validation)
	var shared []text.Document
	if t.opts.Validation, shared = folds.Apart(t.opts.Validation, slices.Concat(docs, known)); len(shared) > 0 {
		t.warn(fmt.Sprintf("validation texts that are also learnt, and are left out of the score: %s of %s",
			format.Commas(len(shared)), format.Commas(all)))
	}
	return docs, nil
}

// learntByBase returns the texts of a public training split among the data, and its path, if training starts from
// a built-in model. Those have learnt it.
func (a *app) learntByBase(ctx context.Context, job text.Job, data []string, opts salient.TrainOptions) ([]text.Document, string) {
	byDefault := opts.Encoder == "" && slices.Contains([]string{"", "finetune", "adapters"}, opts.Recipe)
	if !byDefault && !isBuiltIn(opts.Encoder) {
		return nil, ""
	}
	for _, split := range trainingSplits(job, data) {
		if dataset.IsPublicTrainingSplit(job, split) {
			return a.textsAt(ctx, split, job), split
		}
	}
	return nil, ""
}

// trainApart trains on separated data, and returns the model with the number of texts that it learnt.
// The first release learnt and validated on whatever it was given, and its checkpoints go on only with that.
func (t *training) trainApart(ctx context.Context, given []text.Document) (*salient.Model, int, error) {
	stored := *t
	docs, err := t.separate(ctx, given)
	if err != nil {
		return nil, 0, err
	}
	_, missing := os.Stat(t.opts.Checkpoint)
	model, err := t.train(ctx, docs)
	if err == nil || missing != nil || ctx.Err() != nil {
		return model, len(docs), err
	}
	if t.validation == "" {
		given, stored.opts.Validation = folds.HoldOut(given, t.holdout, t.opts.Seed)
	}
	if len(given) == len(docs) && len(stored.opts.Validation) == len(t.opts.Validation) {
		return nil, 0, err
	}
	model, storedErr := stored.train(ctx, given)
	if storedErr != nil {
		return nil, 0, err
	}
	t.warn("the checkpoint was made before shared texts were left out, so the model has learnt from them")
	t.opts.Validation, _ = folds.Apart(t.opts.Validation, given)
	return model, len(given), nil
}

// checkUnlearnt refuses to cross-validate on texts that every fold's model would start out knowing.
func (c *crossValidating) checkUnlearnt(ctx context.Context) error {
	_, public := c.learntByBase(ctx, c.task.Job, c.data, c.opts)
	if public == "" {
		return nil
	}
	problem := "the built-in models have learnt " + public + ", so the scores of folds that start from them say nothing"
	if entries, _ := os.ReadDir(c.output); len(entries) > 0 { // a study that is under way may finish
		c.warn(problem)
		return nil
	}
	return usagef("%s; give --encoder a pretrained encoder, such as sentence-transformers/all-MiniLM-L6-v2", problem)
}

// warnOfLearntGold is for a built-in model that is asked to score itself on its own training split.
func (e *evaluating) warnOfLearntGold() {
	if isBuiltIn(e.model) && dataset.IsPublicTrainingSplit(e.task.Job, e.gold) {
		e.warn(fmt.Sprintf("%s has learnt from %s, so these scores say nothing of new texts; use the dev or test split", e.model, e.gold))
	}
}
