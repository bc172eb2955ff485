package salient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// TrainOptions say how to train. The zero value fine-tunes the built-in model, with settings that suit the data.
type TrainOptions struct {
	// Recipe is the kind of model. The default, "finetune", is a transformer encoder with small heads.
	Recipe string
	// Encoder is what to start from: Small (the default), a model file, or a pretrained encoder of the BERT or
	// RoBERTa family, as a folder or by its name on the Hugging Face hub.
	Encoder string
	// Validation documents are not learnt from. A keyphrase model takes the threshold that does best on them.
	Validation []text.Document

	Epochs       int     // zero for the recipe's choice
	LearningRate float64 // at its peak; zero for the recipe's choice
	Seed         uint64  // the same seed, data and options give the same model

	// Checkpoint names a file in which the run keeps its state, every minute and when its context ends. The same
	// call then goes on from there, and gives the model that an unbroken run would. Remove it once the model is saved.
	Checkpoint string

	Progress func(Progress)       // hears of each step
	Warn     func(message string) // hears of labels that had to be changed
}

// Progress is how far a call of Train has come.
type Progress struct {
	Download string  // the file that is being fetched; empty once training has begun
	Done     float64 // the share of the download, or of all training
	Epoch    int     // from 1
	Loss     float64 // the epoch's mean so far
}

// Train makes a model for one job. For emphasis it learns the Score of each document's Words, which is the share of
// raters who stressed the word, or else 1 and 0. For keyphrases it learns the Phrases and Relations, with whatever
// types they have.
func Train(ctx context.Context, job text.Job, docs []text.Document, opts TrainOptions) (*Model, error) {
	opts.Recipe, opts.Encoder = cmp.Or(opts.Recipe, defaultRecipe), cmp.Or(opts.Encoder, Small)
	run, err := trainerOf(job, opts.Recipe)
	if err != nil {
		return nil, err
	}
	if opts.Epochs < 0 || !(opts.LearningRate >= 0 && opts.LearningRate < 1) {
		return nil, fmt.Errorf("%w: the epochs are %d and the learning rate is %v; give a count, and a rate such as 0.0001",
			ErrOption, opts.Epochs, opts.LearningRate)
	}
	if len(docs) == 0 {
		return nil, errors.New("there are no documents to train on")
	}
	for _, doc := range slices.Concat(docs, opts.Validation) {
		if err := cmp.Or(checkWords(doc), checkPhrases(doc, job == text.Keyphrases), checkRelations(doc)); err != nil {
			return nil, err
		}
	}
	if opts.Progress == nil {
		opts.Progress = func(Progress) {}
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}

	t := model.Training{Docs: docs, Validation: opts.Validation, Warn: opts.Warn}
	base, err := startFrom(ctx, &t, job, opts)
	if err != nil {
		return nil, err
	}
	fingerprint := sha256.New()
	fmt.Fprintln(fingerprint, job, opts.Recipe, base, opts.Epochs, opts.LearningRate, opts.Seed, docs)
	t.Plan = train.Plan{
		Epochs: opts.Epochs, Rate: opts.LearningRate, Seed: opts.Seed,
		Checkpoint: opts.Checkpoint, Fingerprint: fmt.Sprintf("%x", fingerprint.Sum(nil)),
		Progress: func(done float64, epoch int, loss float64) {
			opts.Progress(Progress{Done: done, Epoch: epoch, Loss: loss})
		},
	}
	part, err := run(ctx, t)
	if err != nil {
		return nil, err
	}
	part.Recipe = opts.Recipe
	return newModel("trained", model.NewFile(map[text.Job]model.Part{job: part})), nil
}

// startFrom sets the training's base, and returns the checksum that identifies it.
func startFrom(ctx context.Context, t *model.Training, job text.Job, opts TrainOptions) (string, error) {
	if info, err := os.Stat(opts.Encoder); opts.Encoder == Small || err == nil && !info.IsDir() {
		m, err := Load(ctx, opts.Encoder)
		if err != nil {
			return "", err
		}
		part, ok := m.file.Parts[job]
		if !ok {
			part = m.file.Parts[m.file.Jobs()[0]]
		}
		t.BaseLabels = part.Labels
		t.Base, err = part.Encoder()
		return m.file.Checksum, err
	}

	client := hub.FromEnv()
	client.Supported = encoder.Supported
	client.Progress = func(file string, done, total int64) {
		opts.Progress(Progress{Download: file, Done: min(1, float64(done)/float64(max(total, 1)))})
	}
	dir, err := client.Encoder(ctx, opts.Encoder)
	if err == nil {
		t.Base, err = encoder.Import(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot use the encoder %s: %w", opts.Encoder, err)
	}
	return model.NewFile(map[text.Job]model.Part{job: {Tensors: t.Base.Tensors}}).Checksum, nil
}
