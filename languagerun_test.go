package salient

import (
	"testing"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

func TestAMultilingualEncoderIsNotHeldToEnglish(t *testing.T) {
	r := newRun(text.Emphasis, TrainOptions{Encoder: "org/encoder"})
	r.Corpora = []*model.Corpus{{Docs: []text.Document{{Text: "They learn only from English."}}}}
	for vocabulary, want := range map[int]bool{30_522: true, 50_265: true, 105_879: false, 250_002: false} {
		config := encoder.Config{Vocabulary: vocabulary}
		network := model.Part{Body: &model.Body{Encoder: config}}
		last := model.Part{Pretrained: &model.Pretrained{Encoder: &encoder.Encoder{Config: config}}}
		if r.knowsOnlyEnglish(network) != want || r.knowsOnlyEnglish(last) != want {
			t.Errorf("an encoder of %d pieces: want %v", vocabulary, want)
		}
	}
}
