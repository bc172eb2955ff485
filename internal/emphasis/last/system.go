package last

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/lang/elmo"
	"github.com/salient/salient/internal/lang/syntax"
	"github.com/salient/salient/internal/ml/trees"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// The names of the trees among a model's tensors.
const (
	baseTrees     = "base"
	extendedTrees = "extended"
)

type settings struct {
	Trees trees.Params `json:"trees"`
	ELMo  *pinnedELMo  `json:"elmo,omitempty"`

	// The extended system's trees, and the names of its columns after the first.
	Extended *trees.Params `json:"extended,omitempty"`
	LR       []string      `json:"lr,omitempty"`
	REP      []string      `json:"rep,omitempty"`
}

type pinnedELMo struct {
	Path     string `json:"path"`
	Checksum string `json:"checksum"`
}

// contextual returns the extended system's features.
func (s settings) contextual(base []float32, items []Item) []trees.Block {
	return []trees.Block{
		trees.Dense{Columns: 1, Values: base},
		Features(LR).Block(items, s.LR),
		Features(REP).Block(items, s.REP),
	}
}

// system is a trained base or extended system.
type system struct {
	settings
	models         Models
	base, extended *trees.Model
	annotator      *syntax.Model
}

// Load opens what TrainBase or TrainExtended made.
func Load(part model.Part) (_ emphasis.Scorer, err error) {
	s := &system{models: Models{BERT: part.Pretrained, StandIn: part.Second}}
	if err := json.Unmarshal(part.Settings, &s.settings); err != nil {
		return nil, err
	}
	if part.Pretrained == nil || part.Second == nil && s.ELMo == nil {
		return nil, errors.New("it names no embedding models")
	}
	if s.ELMo != nil {
		if s.models.ELMo, err = elmo.Open(s.ELMo.Path); err != nil {
			return nil, fmt.Errorf("it needs the ELMo that it was trained with: %w", err)
		}
		if s.models.ELMo.Checksum != s.ELMo.Checksum {
			return nil, fmt.Errorf("%s is not the ELMo that it was trained with; put that one back", s.ELMo.Path)
		}
	}
	if s.base, err = trees.Load(part.Tensors, baseTrees); err != nil {
		return nil, err
	}
	if s.Extended == nil {
		return s, nil
	}
	if s.extended, err = trees.Load(part.Tensors, extendedTrees); err != nil {
		return nil, err
	}
	s.annotator, err = syntax.Load(part.Tensors)
	return s, err
}

func (s *system) Score(ctx context.Context, docs []text.Document) error {
	const textsAtOnce = 256 // a token's features take 16 kB
	for some := range slices.Chunk(docs, textsAtOnce) {
		texts := Read(some)
		predicted, err := s.predict(ctx, texts)
		if err != nil {
			return err
		}
		for i, doc := range Scored(texts, predicted) {
			copy(some[i].Words, doc.Words)
		}
	}
	return nil
}

func (s *system) predict(ctx context.Context, texts []Text) ([]float32, error) {
	e, err := s.models.Embed(ctx, texts, "", func(float64) {})
	if err != nil {
		return nil, err
	}
	predicted, err := s.base.Predict(ctx, e.Blocks()...)
	if err != nil || s.extended == nil {
		return Float32s(predicted), err
	}
	items, err := Annotate(ctx, s.annotator, texts)
	if err != nil {
		return nil, err
	}
	predicted, err = s.extended.Predict(ctx, s.contextual(Float32s(predicted), items)...)
	return Float32s(predicted), err
}
