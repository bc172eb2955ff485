package emphasis

import (
	"context"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// predictWords returns the probability that each output gives to each word, as [doc][output][word].
func predictWords(
	ctx context.Context, n *model.Network, docs []text.Document, style text.Style, outputs []*nn.Linear,
) ([][][]float64, error) {
	p := &prediction{
		docs:     docs,
		outputs:  outputs,
		readings: make([]*encoder.Reading, len(docs)),
		logits:   make([][][]float32, len(docs)),
		words:    make([][][]float64, len(docs)),
	}
	return p.words, n.Predict(ctx, docs, style, p)
}

// prediction is the [model.Prediction] of predictWords.
type prediction struct {
	docs     []text.Document
	outputs  []*nn.Linear
	readings []*encoder.Reading
	logits   [][][]float32 // [doc][output][piece]
	words    [][][]float64 // [doc][output][word]
}

func (p *prediction) Start(doc int, r *encoder.Reading, _ int) {
	p.readings[doc] = r
	for range p.outputs {
		p.logits[doc] = append(p.logits[doc], make([]float32, r.Len()))
	}
}

func (p *prediction) Observe(s *model.States) {
	for o, output := range p.outputs {
		logits := s.Graph.Linear(output, s.Pieces).Data
		for i, w := range s.Windows {
			rows := s.Rows(i, w.CorePieces())
			copy(p.logits[w.Doc][o][w.CorePieces().Lo:], logits[rows.Lo:rows.Hi])
		}
	}
}

func (p *prediction) Finish(doc int) {
	words := p.docs[doc].Words
	for range p.outputs {
		p.words[doc] = append(p.words[doc], make([]float64, len(words)))
	}
	for i, word := range words {
		pieces := p.readings[doc].PiecesIn(word.Span)
		if pieces.Len() == 0 {
			continue
		}
		for o, logits := range p.logits[doc] {
			p.words[doc][o][i] = nn.Sigmoid(kernel.Sum(logits[pieces.Lo:pieces.Hi]) / float32(pieces.Len()))
		}
	}
	p.readings[doc], p.logits[doc] = nil, nil
}
