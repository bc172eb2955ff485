package keyphrase

import (
	"context"
	"fmt"

	"github.com/salient/salient/internal/model"
)

const (
	// sentenceEncoder was trained to give like vectors to phrases that mean alike.
	sentenceEncoder = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
	sentenceWidth   = 384
)

// Adjust gives a second encoder to a wide backbone that is to learn types by name for the first time. The states of a
// masked language model, such as RoBERTa, are nearly the same for every name, and a short run cannot part them.
func Adjust(ctx context.Context, t *model.Training) (err error) {
	_, hasNames := t.Base.Head(namesName)
	if hasNames || len(model.Teaching(t.Corpora, namesName)) == 0 || t.Base.Body.Encoder.Width <= sentenceWidth {
		return nil
	}
	if t.Base.Second, err = model.Pin(ctx, t.Inputs.Hub, sentenceEncoder); err != nil {
		return fmt.Errorf("cannot get the encoder that reads the names of types: %w", err)
	}
	return nil
}
