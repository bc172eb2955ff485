package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/text"
)

// Training is what a recipe is given to make a Part.
type Training struct {
	Docs []text.Document
	// Validation is for what must be chosen on documents that were not learnt. It may be empty.
	Validation []text.Document
	Base       Base
	// Plan's zero Epochs and Rate are for the recipe to fill.
	Plan train.Plan
	Warn func(message string)

	// Inputs are for the recipes that have no Base, and open what they need themselves.
	Inputs Inputs
}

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
	dir := filepath.Join(t.Plan.Checkpoint, fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, t.Plan.Fingerprint, dependsOn))))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", fmt.Errorf("cannot keep a checkpoint in %s: %w; if another run left it, remove it", t.Plan.Checkpoint, errors.Unwrap(err))
	}
	return dir, nil
}

// Stage returns a function that takes the share done of one stage, which runs from one share of the run to another.
func (t Training) Stage(from, to float64) func(done float64) {
	return func(done float64) { t.Plan.Progress(train.Progress{Done: from + done*(to-from)}) }
}

// Base is what training starts from. If it was trained for the same job, it has that model's heads and labels too.
type Base struct {
	Body
	Tensors    tensors.Set
	Pretrained *Pretrained
	Labels     Labels
}

// WholeEncoder returns the base for training all of a pretrained encoder, and a checksum of it.
func WholeEncoder(ctx context.Context, client *hub.Client, name string) (Base, string, error) {
	dir, err := client.Encoder(ctx, name)
	if err != nil {
		return Base{}, "", err
	}
	source, err := encoder.Import(dir)
	return Base{Body: Body{Encoder: source.Config}, Tensors: source.Tensors}, checksum(source.Tensors, nil), err
}

// NewAdapters returns the base for training adapters on a pretrained encoder, and a checksum of it. A rank of 16 fills
// a vector register. The lowest third of the layers changes little in fine-tuning, and is spared the backward pass.
func NewAdapters(ctx context.Context, client *hub.Client, name string) (Base, string, error) {
	p, err := Pin(ctx, client, name)
	if err != nil {
		return Base{}, "", err
	}
	c := p.Encoder.Config
	body := Body{Encoder: c, Adapters: &encoder.Adapters{Rank: 16, Layers: c.Layers - c.Layers/3}}
	return Base{Body: body, Tensors: tensors.Set{}, Pretrained: p}, checksum(nil, p.SHA256), nil
}

// Weights returns the base's weights, ready for training.
func (t Training) Weights() *nn.Weights {
	return &nn.Weights{Use: nn.Training, From: t.Base.Tensors, Fresh: rand.New(rand.NewPCG(t.Plan.Seed, 0))}
}

// PlanOr returns the plan with a recipe's defaults filled in. The rate is for a whole encoder that is 384 wide, and
// falls with the square of a greater width; adapters take twice as much. A small data set gets more epochs, since
// learning takes steps and not passes.
func (t Training) PlanOr(epochs int, rate float64, windows []encoder.Window, batchRows int) train.Plan {
	const leastSteps = 150
	if narrowness := 384 / float64(t.Base.Encoder.Width); t.Base.Adapters != nil {
		rate *= 2
	} else if narrowness < 1 {
		rate *= narrowness * narrowness
	}
	plan := t.Plan
	plan.Epochs = cmp.Or(plan.Epochs, max(epochs, leastSteps*batchRows/max(encoder.Rows(windows), batchRows)))
	plan.Rate = cmp.Or(plan.Rate, rate)
	return plan
}

// Part returns what was trained, ready to be stored.
func (t Training) Part(w *nn.Weights, settings any, labels Labels) (Part, error) {
	encoded, err := json.Marshal(settings)
	return Part{Labels: labels, Settings: encoded, Tensors: w.Store(), Pretrained: t.Base.Pretrained}, err
}
