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
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/text"
)

// A score on texts that a model has learnt says nothing. This file keeps the two sides of training apart.

// trainingSplits returns the paths that --data stands for.
func trainingSplits(job text.Job, data []string) (paths []string) {
	for _, path := range orDefaultData(data) {
		if split, err := dataset.TrainingSplit(job, path); err == nil {
			paths = append(paths, split)
		}
	}
	return paths
}

// learntTexts returns the documents of the corpora that are not for validation.
func learntTexts(corpora []salient.Corpus) (docs []text.Document) {
	for _, c := range corpora {
		if !c.Validation {
			docs = append(docs, c.Documents...)
		}
	}
	return docs
}

func isForValidation(c salient.Corpus) bool { return c.Validation }

func countTexts(corpora []salient.Corpus) (n int) {
	for _, c := range corpora {
		n += len(c.Documents)
	}
	return n
}

// leaveOut takes the copies of the texts at that path out of the corpora that are learnt.
func (t *trainRun) leaveOut(corpora []salient.Corpus, texts []text.Document, path string) {
	before := countTexts(corpora)
	for i, c := range corpora {
		if !c.Validation {
			corpora[i].Documents, _ = folds.Apart(c.Documents, texts)
		}
	}
	if n := before - countTexts(corpora); n > 0 {
		t.say(fmt.Sprintf("Texts that also stand in %s, and are not learnt: %s.", path, format.Commas(n)))
	}
}

// holdOut splits each corpus into one that is learnt and one for validation, which has its copies of the held texts.
func holdOut(corpora []salient.Corpus, held []text.Document) (split []salient.Corpus) {
	for _, c := range corpora {
		validation := c
		validation.Validation = true
		c.Documents, validation.Documents = folds.Apart(c.Documents, held)
		if c.Types == nil {
			validation.Types = keyphrase.TypesIn(c.Documents)
		}
		split = append(split, c, validation)
	}
	return split
}

// textsAt returns what can be read at a path that the user did not name, and so hears nothing of.
func (a *app) textsAt(ctx context.Context, path string, job text.Job) (docs []text.Document) {
	_, opts, _ := a.readOptions(ctx, job, &inputFlags{})
	opts.Warn = func(string) {}
	sources, _ := registry.List(path, nil, opts)
	for rec := range registry.Records(sources, nil, opts) {
		if rec.Err == nil {
			docs = append(docs, rec.Document)
		}
	}
	return docs
}

// separate returns corpora whose validation texts the new model will not have met, in training or by way of the model
// that it starts from.
func (t *trainRun) separate(ctx context.Context, given []salient.Corpus) ([]salient.Corpus, error) {
	corpora := slices.Clone(given)
	for _, split := range trainingSplits(t.job, t.data) {
		test := dataset.TestSplit(split)
		t.leaveOut(corpora, t.textsAt(ctx, test, t.job), test)
	}
	known, public := t.learntByBase(ctx, t.job, t.data, t.opts)
	if !slices.ContainsFunc(corpora, isForValidation) {
		fresh, old := folds.Apart(learntTexts(corpora), known)
		held := withoutRareTypes(folds.HoldOut(fresh, t.holdout, t.opts.Seed))
		dev := dataset.DevelopmentSplit(public)
		if len(old) == 0 || len(held) > 0 || t.holdout == 0 || dev == "" {
			return holdOut(corpora, held), nil
		}
		t.say(fmt.Sprintf("The built-in models have learnt %s, so the model is scored on %s instead of a part of it.",
			public, dev))
		docs, err := t.loadLabelled(ctx, dev, t.job, &t.input)
		if err != nil {
			return nil, err
		}
		corpora = append(corpora, salient.Corpus{Name: dev, Documents: docs, Validation: true})
	}
	if shared, all := keepUnseen(corpora, known); shared > 0 {
		t.warn(fmt.Sprintf("validation texts that are also learnt, and are left out of the score: %s of %s",
			format.Commas(shared), format.Commas(all)))
	}
	return corpora, nil
}

// withoutRareTypes drops the held texts that have a type which the kept ones lack, since the model would lack it too.
func withoutRareTypes(kept, held []text.Document) []text.Document {
	learnt := keyphrase.TypesIn(kept)
	return slices.DeleteFunc(held, func(doc text.Document) bool {
		return slices.ContainsFunc(doc.Phrases, func(p text.Phrase) bool { return !slices.Contains(learnt, p.Type) })
	})
}

// keepUnseen takes the texts that are learnt or known out of the validation corpora. It returns how many it took, and
// how many there were.
func keepUnseen(corpora []salient.Corpus, known []text.Document) (shared, all int) {
	seen := append(learntTexts(corpora), known...)
	for i, c := range corpora {
		if c.Validation {
			corpora[i].Documents, _ = folds.Apart(c.Documents, seen)
			shared += len(c.Documents) - len(corpora[i].Documents)
			all += len(c.Documents)
		}
	}
	return shared, all
}

// learntByBase returns the texts of a public training split among the data, and its path, if training starts from
// a built-in model. Those have learnt it.
func (a *app) learntByBase(
	ctx context.Context, job text.Job, data []string, opts salient.TrainOptions,
) ([]text.Document, string) {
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

// trainSeparated trains on separated corpora, and returns them with the model.
// The first release learnt and validated on whatever it was given, and its checkpoints go on only with that.
func (t *trainRun) trainSeparated(
	ctx context.Context, given []salient.Corpus,
) (*salient.Model, []salient.Corpus, error) {
	corpora, err := t.separate(ctx, given)
	if err != nil {
		return nil, nil, err
	}
	resumes := exists(t.opts.Checkpoint)
	model, err := t.train(ctx, corpora)
	if err == nil || !resumes || ctx.Err() != nil {
		return model, corpora, err
	}
	if !slices.ContainsFunc(given, isForValidation) {
		_, held := folds.HoldOut(learntTexts(given), t.holdout, t.opts.Seed)
		given = holdOut(given, held)
	}
	if countTexts(given) == countTexts(corpora) && len(learntTexts(given)) == len(learntTexts(corpora)) {
		return nil, nil, err
	}
	model, storedErr := t.train(ctx, given)
	if storedErr != nil {
		return nil, nil, err
	}
	t.warn("the checkpoint was made before shared texts were left out, so the model has learnt from them")
	keepUnseen(given, nil)
	return model, given, nil
}

// checkUnlearnt refuses to cross-validate on texts that every fold's model would start out knowing.
func (c *crossValidateRun) checkUnlearnt(ctx context.Context) error {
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
func (e *evalRun) warnOfLearntGold() {
	if isBuiltIn(e.model) && dataset.IsPublicTrainingSplit(e.task.Job, e.gold) {
		e.warn(fmt.Sprintf("%s has learnt from %s, so these scores say nothing of new texts; use the dev or test split",
			e.model, e.gold))
	}
}
