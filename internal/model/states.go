package model

import (
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// States are what the backbone made of a batch. Every head reads the same ones.
type States struct {
	Graph *nn.Graph
	encoder.Batch
	Style  text.Style
	Pieces *nn.Tensor // [rows, width]; Batch.Rows finds a window's

	backbone    *Backbone
	tokens      *nn.Tensor
	meanings    *nn.Tensor
	offsets     []int // [window], from a token's index to its row
	projections map[*nn.Linear]*nn.Tensor
	rereadings  map[*Backbone]*States
}

// Tokens returns a row for each token that the windows see, which is the mean of its pieces' states.
func (s *States) Tokens() *nn.Tensor {
	if s.tokens != nil {
		return s.tokens
	}
	var pieces []nn.Range
	for i, w := range s.Windows {
		s.offsets = append(s.offsets, len(pieces)-w.Seen.Lo)
		for _, token := range w.Tokens[w.Seen.Lo:w.Seen.Hi] {
			pieces = append(pieces, s.Rows(i, token.Pieces))
		}
	}
	s.tokens = s.Graph.Dropout(s.Graph.Pick(s.Pieces, pieces), 2*s.backbone.Dropout())
	return s.tokens
}

// Meanings is Tokens in a space where words that mean alike lie near each other. That is the space of the backbone's
// second encoder, if it has one, and else its own.
func (s *States) Meanings() *nn.Tensor {
	second := s.backbone.Second
	if second == nil {
		return s.Tokens()
	}
	if s.meanings == nil {
		batch, rows := second.Reread(s.Windows)
		s.meanings = s.Graph.Pick(second.Encode(s.Graph, batch.IDs, batch.Texts, nil), rows)
	}
	return s.meanings
}

// TokenRows returns the rows in Tokens of a range of window i's tokens, as far as the window sees them.
func (s *States) TokenRows(i int, tokens nn.Range) nn.Range {
	s.Tokens()
	return tokens.Within(s.Windows[i].Seen).Shift(s.offsets[i])
}

// Projected returns a layer's result on Tokens, and computes it only once. A head that builds a span's state from such
// projections scores all spans for a small fraction of the cost of encoding their tokens.
func (s *States) Projected(l *nn.Linear) *nn.Tensor {
	if s.projections == nil {
		s.projections = map[*nn.Linear]*nn.Tensor{}
	}
	if s.projections[l] == nil {
		s.projections[l] = s.Graph.Linear(l, s.Tokens())
	}
	return s.projections[l]
}

// Reread returns what the backbone makes of the tokens of some states, which may be another backbone's. The result has
// the same rows in Tokens, and no Pieces.
func (b *Backbone) Reread(s *States) *States {
	if s.backbone == b {
		return s
	}
	if s.rereadings == nil {
		s.rereadings = map[*Backbone]*States{}
	}
	if s.rereadings[b] == nil {
		s.Tokens() // which sets the offsets
		batch, rows := b.Encoder.Reread(s.Windows)
		tokens := s.Graph.Pick(b.Encode(s.Graph, batch, s.Style).Pieces, rows)
		s.rereadings[b] = &States{
			Graph: s.Graph, Batch: s.Batch, Style: s.Style, backbone: b, tokens: tokens, offsets: s.offsets,
		}
	}
	return s.rereadings[b]
}
