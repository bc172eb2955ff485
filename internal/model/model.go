// Package model is what all recipes have in common: the file that a trained model is kept in, and the terms on
// which one is trained. docs/model-file.md describes the file.
package model

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
)

// Part is what a recipe stored for one job.
type Part struct {
	Recipe  string
	Labels  Labels
	Tensors tensors.Set
	// Settings is a JSON object that belongs to the recipe. A recipe with an encoder embeds a Body in it.
	Settings json.RawMessage
	// Pretrained, if set, is an encoder that the part needs and does not hold.
	Pretrained *Pretrained
	// Second is another such encoder.
	Second *Pretrained
	// Members are the models of an ensemble that is too large for one file.
	Members []Member
}

// Encoders lists the pretrained encoders that the part needs.
func (p Part) Encoders() []*Pretrained {
	return slices.DeleteFunc([]*Pretrained{p.Pretrained, p.Second}, func(e *Pretrained) bool { return e == nil })
}

// optional pairs the keys of the metadata that a part may lack with their fields.
func (p *Part) optional() map[string]any {
	return map[string]any{".pretrained": &p.Pretrained, ".second": &p.Second, ".members": &p.Members}
}

// Labels are what a keyphrase model can say.
type Labels struct {
	Phrases   []string `json:"phrases,omitempty"`
	Relations []string `json:"relations,omitempty"`
	// Threshold is the least score of a phrase, unless the caller names another.
	Threshold float64 `json:"threshold,omitempty"`
}

// Body is how a network comes by its encoder: whole from its own tensors, or as adapters on a pretrained one.
type Body struct {
	Encoder  encoder.Config    `json:"encoder"`
	Adapters *encoder.Adapters `json:"adapters,omitempty"`
}

// Build makes the encoder. pretrained is the part's, and must be open if there are adapters.
func (b Body) Build(w *nn.Weights, pretrained *Pretrained) (*encoder.Encoder, error) {
	switch {
	case b.Adapters == nil:
		return encoder.New(w, b.Encoder)
	case pretrained == nil || pretrained.Encoder.Config != b.Encoder:
		return nil, fmt.Errorf("its adapters need a pretrained encoder of the shape %+v", b.Encoder)
	}
	return pretrained.Encoder.Adapt(w, *b.Adapters)
}

// Base returns the part as the start of another model.
func (p Part) Base() (Base, error) {
	base := Base{Tensors: p.Tensors, Labels: p.Labels, Pretrained: p.Pretrained}
	if json.Unmarshal(p.Settings, &base.Body) != nil || base.Encoder.Layers == 0 {
		return Base{}, fmt.Errorf("a model of the recipe %s has no encoder", p.Recipe)
	}
	return base, nil
}
