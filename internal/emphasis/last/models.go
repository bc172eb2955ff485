package last

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/salient/salient/internal/lang/elmo"
	"github.com/salient/salient/internal/lang/syntax"
	"github.com/salient/salient/internal/model"
)

// The encoders that are used unless the caller names others.
const (
	PaperBERT = "google-bert/bert-large-uncased-whole-word-masking"
	spareBERT = "google-bert/bert-large-uncased" // of the same size and vocabulary, for mirrors that lack the paper's
	standIn   = "google-bert/bert-base-cased"    // knows case, as ELMo does and the paper's BERT does not
)

// Models are the two pretrained embedding models. The second is either ELMo or a stand-in for it.
type Models struct {
	BERT    *model.Pretrained
	ELMo    *elmo.Model
	StandIn *model.Pretrained

	elmoPath string
}

// OpenModels opens the models that the inputs name, or the default ones.
func OpenModels(ctx context.Context, in model.Inputs, warn func(string)) (m *Models, err error) {
	m = &Models{}
	if err := m.openELMo(ctx, in, warn); err != nil {
		return nil, fmt.Errorf("cannot open ELMo, or the encoder in its place: %w", err)
	}
	m.BERT, err = model.Pin(ctx, in.Hub, cmp.Or(in.Encoder, PaperBERT))
	if err != nil && in.Encoder == "" && ctx.Err() == nil {
		warn(fmt.Sprintf("the paper's encoder cannot be had, so %s takes its place: %v", spareBERT, err))
		m.BERT, err = model.Pin(ctx, in.Hub, spareBERT)
	}
	return m, err
}

func (m *Models) openELMo(ctx context.Context, in model.Inputs, warn func(string)) (err error) {
	if in.ELMo == "" {
		warn("no ELMo was given, so " + standIn + " takes its place")
	}
	if !elmo.Is(in.ELMo) {
		m.StandIn, err = model.Pin(ctx, in.Hub, cmp.Or(in.ELMo, standIn))
		return err
	}
	if m.elmoPath, err = filepath.Abs(in.ELMo); err != nil {
		return err
	}
	m.ELMo, err = elmo.Open(in.ELMo)
	return err
}

// Checksum identifies the weights of both models.
func (m *Models) Checksum() string {
	if m.ELMo != nil {
		return fmt.Sprint(m.BERT.SHA256, m.ELMo.Checksum)
	}
	return fmt.Sprint(m.BERT.SHA256, m.StandIn.SHA256)
}

// OpenAnnotator returns what annotates the training texts, and the model that will annotate new ones. They are the
// same, unless the inputs name another program's CoNLL-U, which the model then learns to imitate.
func OpenAnnotator(ctx context.Context, in model.Inputs) (syntax.Annotator, *syntax.Model, error) {
	if in.CoNLLU != "" {
		parsed, err := syntax.OpenCoNLLU(in.CoNLLU)
		if err != nil {
			return nil, nil, err
		}
		imitation, err := parsed.Imitate(ctx)
		return parsed, imitation, err
	}
	ud, uner, err := in.Treebank()
	if err != nil {
		return nil, nil, err
	}
	trained, err := syntax.Train(ctx, ud, uner)
	return trained, trained, err
}
