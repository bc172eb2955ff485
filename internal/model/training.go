package model

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/text"
)

// Training is what a recipe is given to make a Part.
type Training struct {
	Corpora []*Corpus
	// Validation is for what must be chosen on documents that were not learnt. It may be empty.
	Validation []*Corpus
	// Plan's zero Epochs and Rate are for the recipe to fill.
	Plan train.Plan
	Warn func(message string)

	// Base is what a network starts from, with any heads that it has. Kinds are those that it may have.
	Base          Part
	Kinds         []HeadKind
	DefaultEpochs int

	// Inputs are for the papers' recipes, which open what they need themselves.
	Inputs Inputs
}

// Docs returns all the documents to learn from.
func (t Training) Docs() []text.Document { return Documents(t.Corpora) }

// Inputs name what the papers' recipes need besides labels. salient.TrainOptions explains them.
type Inputs struct {
	Encoder, ELMo, CoNLLU, Cache string
	Vectors                      []string
	Stackers, CharCNNs, ABLSTMs  int

	Hub *hub.Client
	// Treebank returns the folders of the corpora that an annotator learns from.
	Treebank func() (ud, uner string, err error)
}

// Workspace returns the folder of a recipe whose checkpoint is many files, or "" if it is to keep none. A run has a
// folder of its own in the checkpoint, named after its data, its settings and whatever else it depends on.
func (t Training) Workspace(dependsOn ...string) (string, error) {
	if t.Plan.Checkpoint == "" {
		return "", nil
	}
	digest := sha256.Sum256(fmt.Append(nil, t.Plan.Fingerprint, dependsOn))
	dir := filepath.Join(t.Plan.Checkpoint, fmt.Sprintf("%.8x", digest))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", fmt.Errorf("cannot keep a checkpoint in %s: %w; if another run left it, remove it",
			t.Plan.Checkpoint, errors.Unwrap(err))
	}
	return dir, nil
}

// Stage returns a function that takes the share done of one stage, which runs from one share of the run to another.
func (t Training) Stage(from, to float64) func(done float64) {
	return func(done float64) { t.Plan.Progress(train.Progress{Done: from + done*(to-from)}) }
}

// WholeEncoder returns the base for training all of a pretrained encoder, and a checksum of it.
func WholeEncoder(ctx context.Context, client *hub.Client, name string) (Part, string, error) {
	dir, err := newEncoder(ctx, client, name)
	if err != nil {
		return Part{}, "", err
	}
	source, err := encoder.Import(dir)
	return Part{Body: &Body{Encoder: source.Config}, Tensors: source.Tensors}, checksum(source.Tensors, nil), err
}

// NewAdapters returns the base for training adapters on a pretrained encoder, and a checksum of it. A rank of 16 fills
// a vector register. The lowest third of the layers changes little in fine-tuning, and is spared the backward pass.
func NewAdapters(ctx context.Context, client *hub.Client, name string) (Part, string, error) {
	p, err := Pin(ctx, client, name)
	if err != nil {
		return Part{}, "", err
	}
	c := p.Encoder.Config
	body := &Body{Encoder: c, Adapters: &encoder.Adapters{Rank: 16, Layers: c.Layers - c.Layers/3}}
	return Part{Body: body, Tensors: tensors.Set{}, Pretrained: p}, checksum(nil, p.SHA256), nil
}
