package salient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Progress is how far a call of Train or Download has come.
type Progress struct {
	Download string  // the file that is being fetched; empty once training has begun
	Size     int64   // of that file, in bytes
	Done     float64 // the share of the download, or of all training
	Epoch    int     // from 1; the papers' recipes leave it and what follows at 0
	Loss     float64 // the epoch's mean so far
	Score    float64 // the best of the finished epochs on the validation documents: Match_m, or F1 on typed spans
}

// Train makes a model for one job. For emphasis it learns the Score of each document's Words, which is the share of
// raters who stressed the word. Emphasized counts, as 1 and 0, only in a document that has no scores. For keyphrases
// it learns the Phrases and Relations, with whatever types they have; a phrase's Score, if it has one, is taken as its
// probability. So one model's results can teach another.
func Train(ctx context.Context, job text.Job, docs []text.Document, opts TrainOptions) (*Model, error) {
	recipe, err := trainerOf(job, cmp.Or(opts.Recipe, defaultRecipe))
	if err != nil {
		return nil, err
	}
	if err := opts.check(recipe); err != nil {
		return nil, err
	}
	opts.Encoder = cmp.Or(opts.Encoder, recipe.builtIn)
	if len(docs) == 0 {
		return nil, errors.New("there are no documents to train on")
	}
	for _, doc := range slices.Concat(docs, opts.Validation) {
		if err := cmp.Or(checkWords(doc), checkPhrases(doc, job == text.Keyphrases), checkRelations(doc)); err != nil {
			return nil, err
		}
	}
	docs, opts.Validation = withScores(docs), withScores(opts.Validation)
	if opts.Checkpoint != "" {
		if err := os.MkdirAll(filepath.Dir(opts.Checkpoint), 0o777); err != nil {
			return nil, fmt.Errorf("cannot keep a checkpoint: %w", err)
		}
	}
	if opts.Progress == nil {
		opts.Progress = func(Progress) {}
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}

	var base model.Base
	var checksum string
	if namesModel(opts.Encoder) {
		base, checksum, err = startFromModel(ctx, job, &opts)
	} else if opts.Recipe = cmp.Or(opts.Recipe, defaultRecipe); recipe.start != nil {
		base, checksum, err = recipe.start(ctx, newClient(opts.Progress), opts.Encoder)
	}
	if err == nil {
		recipe, err = trainerOf(job, opts.Recipe)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start from %s: %w", opts.Encoder, err)
	}
	fingerprint := sha256.New()
	fmt.Fprintln(fingerprint, job, opts.Recipe, checksum, opts.Epochs, opts.LearningRate, opts.Seed, model.Fingerprint(docs...), model.Fingerprint(opts.Validation...))
	plan := train.Plan{
		Epochs: opts.Epochs, Rate: opts.LearningRate, Seed: opts.Seed,
		Checkpoint: opts.Checkpoint, Fingerprint: fmt.Sprintf("%x", fingerprint.Sum(nil)),
		Progress: func(p train.Progress) {
			opts.Progress(Progress{Done: p.Done, Epoch: p.Epoch, Loss: p.Loss, Score: p.Score})
		},
	}
	part, err := recipe.train(ctx, model.Training{
		Docs: docs, Validation: opts.Validation, Base: base, Plan: plan, Warn: opts.Warn, Inputs: opts.inputs(),
	})
	if err != nil {
		return nil, err
	}
	part.Recipe = opts.Recipe
	return newModel("trained", model.NewFile(map[text.Job]model.Part{job: part}), nn.Int8), nil
}

// withScores returns the documents, with a score of 1 for each Emphasized word of those that have no scores.
func withScores(docs []text.Document) []text.Document {
	docs = slices.Clone(docs)
	for i, doc := range docs {
		if slices.ContainsFunc(doc.Words, func(w text.Word) bool { return w.Score > 0 }) {
			continue
		}
		docs[i].Words = slices.Clone(doc.Words)
		for j, w := range doc.Words {
			if w.Emphasized {
				docs[i].Words[j].Score = 1
			}
		}
	}
	return docs
}

// namesModel tells one of our models from a pretrained encoder, which is a folder or a name on the hub.
func namesModel(name string) bool {
	info, err := os.Stat(name)
	return builtIn[name] != nil || err == nil && !info.IsDir() || model.IsFolder(name)
}

// startFromModel returns a model as a base, with its checksum, and settles the recipe.
func startFromModel(ctx context.Context, job text.Job, opts *TrainOptions) (model.Base, string, error) {
	file, err := readFile(opts.Encoder)
	if err != nil {
		return model.Base{}, "", err
	}
	part, ok := file.Parts[job]
	if !ok {
		part = file.Parts[file.Jobs()[0]]
	}
	if opts.Recipe = cmp.Or(opts.Recipe, part.Recipe); opts.Recipe != part.Recipe {
		return model.Base{}, "", fmt.Errorf("%w: its recipe is %s, not %s; use that, or start from a pretrained encoder", ErrOption, part.Recipe, opts.Recipe)
	}
	base, err := part.Base()
	if err != nil {
		return model.Base{}, "", err
	}
	return base, file.Checksum, file.OpenPretrained(ctx, newClient(opts.Progress), nn.Int8)
}
