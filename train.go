package salient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Progress is how far a call of Train or Download has come.
type Progress struct {
	Download string        // the file that is being fetched; empty once training has begun
	Size     int64         // of that file, in bytes
	Wait     time.Duration // a pause that the hub has asked for; only Download is then set besides
	Done     float64       // the share of the download, or of all training
	Epoch    int           // from 1; the papers' recipes leave it and what follows at 0
	Loss     float64       // the epoch's mean so far
	Score    float64       // the best epoch's on the validation documents: Match_m, F1@10, or F1 on typed spans
}

// Train makes a model for one job. For emphasis it learns the Score of each document's Words, which is the share of
// raters who stressed the word. Emphasized counts, as 1 and 0, only in a document that has no scores. For keyphrases
// it learns the Phrases and Relations, with whatever types they have; a phrase's Score, if it has one, is taken as its
// probability. So one model's results can teach another. For keywords it learns the Text of each of the Keywords.
//
// The model keeps the other heads of the encoder that it starts from.
func Train(ctx context.Context, job text.Job, docs []text.Document, opts TrainOptions) (*Model, error) {
	return TrainCorpora(ctx, job, []Corpus{{Documents: docs}}, opts)
}

// TrainCorpora is Train for documents from several sources, each of which speaks only for its own labels.
func TrainCorpora(ctx context.Context, job text.Job, corpora []Corpus, opts TrainOptions) (*Model, error) {
	if opts.Progress == nil {
		opts.Progress = func(Progress) {}
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	recipe, err := findRecipe(job, cmp.Or(opts.Recipe, defaultRecipe))
	if err != nil {
		return nil, err
	}
	if err := opts.check(recipe); err != nil {
		return nil, err
	}
	opts.Encoder = cmp.Or(opts.Encoder, recipe.builtIn)

	r := newRun(job, opts)
	if err := r.addCorpora(corpora); err != nil {
		return nil, err
	}
	if opts.Checkpoint != "" {
		if err := os.MkdirAll(filepath.Dir(opts.Checkpoint), 0o777); err != nil {
			return nil, fmt.Errorf("cannot keep a checkpoint: %w", err)
		}
	}
	if err := r.start(ctx); err != nil {
		return nil, fmt.Errorf("cannot start from %s: %w", opts.Encoder, err)
	}
	r.setDefaultHeads()
	if r.course.adjust != nil && r.Base.Body != nil {
		if err := r.course.adjust(ctx, &r.Training); err != nil {
			return nil, err
		}
	}
	part, err := recipes[r.opts.Recipe].train(ctx, r.Training)
	if err != nil {
		return nil, err
	}
	part.Name, part.Recipe = r.course.part, r.opts.Recipe
	part.EnglishOnly = r.knowsOnlyEnglish(part)
	return newModel("trained", model.NewFile(part), nn.Int8), nil
}

// run is one call of TrainCorpora, on its way to a recipe.
type run struct {
	model.Training
	job    text.Job
	course course
	opts   TrainOptions
}

func newRun(job text.Job, opts TrainOptions) *run {
	plan := train.Plan{
		Epochs:     opts.Epochs,
		Rate:       opts.LearningRate,
		Seed:       opts.Seed,
		Checkpoint: opts.Checkpoint,
		Progress: func(p train.Progress) {
			opts.Progress(Progress{Done: p.Done, Epoch: p.Epoch, Loss: p.Loss, Score: p.Score})
		},
	}
	training := model.Training{
		Plan:          plan,
		Warn:          opts.Warn,
		Kinds:         headKinds,
		DefaultEpochs: courses[job].epochs,
		Inputs:        opts.inputs(),
	}
	return &run{Training: training, job: job, course: courses[job], opts: opts}
}

func (r *run) addCorpora(corpora []Corpus) error {
	for _, c := range append(slices.Clone(corpora), Corpus{Documents: r.opts.Validation, Validation: true}) {
		prepared, err := c.prepare(r.job, r.Warn)
		switch {
		case err != nil:
			return c.about(err)
		case len(c.Documents) == 0:
		case c.Validation:
			r.Validation = append(r.Validation, prepared)
		default:
			r.Corpora = append(r.Corpora, prepared)
		}
	}
	if len(r.Corpora) == 0 {
		return errors.New("there are no documents to train on")
	}
	return nil
}

// setDefaultHeads gives the job's heads to the corpora that name none.
func (r *run) setDefaultHeads() {
	namesHeads := func(c *model.Corpus) bool { return len(c.Heads) > 0 }
	heads := r.course.heads(r.Base, slices.DeleteFunc(slices.Clone(r.Corpora), namesHeads))
	for _, c := range slices.Concat(r.Corpora, r.Validation) {
		if !namesHeads(c) {
			c.Heads = heads
		}
	}
}
