// Package model is what all recipes have in common: the file that a trained model is kept in, and the terms on
// which one is trained. docs/model-file.md describes the file.
package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/text"
)

// Part is what a recipe stored for one job.
type Part struct {
	Recipe  string
	Labels  Labels
	Tensors tensors.Set
	// Settings is a JSON object that belongs to the recipe. A recipe with an encoder keeps its shape under "encoder".
	Settings json.RawMessage
}

// Labels are what a keyphrase model can say.
type Labels struct {
	Phrases   []string `json:"phrases,omitempty"`
	Relations []string `json:"relations,omitempty"`
	// Threshold is the least score of a phrase, unless the caller names another.
	Threshold float64 `json:"threshold,omitempty"`
}

// Training is what a recipe is given to make a Part.
type Training struct {
	Docs []text.Document
	// Validation is for what must be chosen on documents that were not learnt. It may be empty.
	Validation []text.Document
	// Base is the encoder to start from. If it was trained for the same job, it has that model's other tensors too.
	Base       encoder.Source
	BaseLabels Labels
	// Plan's zero Epochs and Rate are for the recipe to fill.
	Plan train.Plan
	Warn func(message string)
}

// Weights returns the base's weights, ready for training.
func (t Training) Weights() *nn.Weights {
	return &nn.Weights{Use: nn.Training, From: t.Base.Tensors, Fresh: rand.New(rand.NewPCG(t.Plan.Seed, 0))}
}

// PlanOr returns the plan with a recipe's defaults filled in. The rate is for an encoder 384 wide, and falls with
// the square of the width. A small data set gets more epochs, since learning takes steps and not passes.
func (t Training) PlanOr(epochs int, rate float64, windows []encoder.Window, batchRows int) train.Plan {
	const leastSteps, mostEpochs = 150, 30
	rows := 1
	for _, w := range windows {
		rows += w.Pieces().Len() + 2
	}
	plan, narrowness := t.Plan, min(1, 384/float64(t.Base.Config.Width))
	plan.Epochs = cmp.Or(plan.Epochs, max(epochs, min(mostEpochs, leastSteps*batchRows/rows)))
	plan.Rate = cmp.Or(plan.Rate, rate*narrowness*narrowness)
	return plan
}

// Encoder returns the part's encoder, for another model to start from.
func (p Part) Encoder() (encoder.Source, error) {
	var settings struct {
		Encoder *encoder.Config `json:"encoder"`
	}
	if json.Unmarshal(p.Settings, &settings) != nil || settings.Encoder == nil {
		return encoder.Source{}, fmt.Errorf("a model of the recipe %s has no encoder", p.Recipe)
	}
	return encoder.Source{Config: *settings.Encoder, Tensors: p.Tensors}, nil
}
