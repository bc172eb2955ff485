package keyphrase

import (
	"encoding/json"
	"errors"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
)

// network is a fine-tuned encoder with three heads, which find, type and link spans of tokens.
//
// Each head projects every token once, and then builds a span's or a pair's state from sums of those projections.
// That makes scoring all spans cost a small fraction of encoding their tokens.
type network struct {
	settings
	labels  model.Labels
	encoder *encoder.Encoder
	shapes  *nn.Tensor // [encoder.Shapes, width]

	first, last, inside *nn.Linear
	lengths             *nn.Tensor // [maxTokens, spanWidth]
	found               *nn.Linear
	spanType, tokenType *nn.Linear

	earlier, later, between, cues *nn.Linear
	link, cueLink                 *nn.Linear
}

type settings struct {
	model.Body
	// Calibration gives the probability that a span is a phrase.
	Calibration nn.Calibration `json:"calibration,omitzero"`
	// LinkThreshold is the least probability of a relation.
	LinkThreshold float64 `json:"link_threshold"`
	// SameType says that related phrases have one type, as they nearly all did in training.
	SameType bool `json:"same_type"`
}

const (
	spanWidth = 128
	pairWidth = 64
)

// cut takes most abstracts in one window. Text without full stops is read in runs no longer than real sentences.
var cut = encoder.Cut{Limit: 256, Aim: 200, RunOn: 96}

// LoadNetwork opens what TrainNetwork made.
func LoadNetwork(part model.Part, use nn.Use) (Extractor, error) {
	var s settings
	if err := json.Unmarshal(part.Settings, &s); err != nil {
		return nil, err
	}
	return newNetwork(&nn.Weights{Use: use, From: part.Tensors}, s, part.Labels, part.Pretrained)
}

func newNetwork(w *nn.Weights, s settings, labels model.Labels, pretrained *model.Pretrained) (*network, error) {
	if len(labels.Phrases) == 0 {
		return nil, errors.New("the model has no types of phrase")
	}
	e, err := s.Build(w, pretrained)
	if err != nil {
		return nil, err
	}
	types, links := len(labels.Phrases), linkClasses(labels.Relations)
	w.Pace = 5
	n := &network{
		settings: s, labels: labels, encoder: e,
		shapes: w.Embedding("shapes", encoder.Shapes, e.Width),

		first:   w.Linear("span.first", spanWidth, e.Width),
		last:    w.Linear("span.last", spanWidth, e.Width),
		inside:  w.Linear("span.inside", spanWidth, e.Width),
		lengths: w.Embedding("span.lengths", maxTokens, spanWidth),
		found:   w.Linear(foundHead, 1, spanWidth),

		spanType:  w.Linear(typeHead+"span", types, spanWidth),
		tokenType: w.Linear(typeHead+"tokens", types, e.Width),

		earlier: w.Linear("pair.earlier", pairWidth, e.Width),
		later:   w.Linear("pair.later", pairWidth, e.Width),
		between: w.Linear("pair.between", pairWidth, e.Width),
		link:    w.Linear(linkHead+"pair", links, pairWidth),
	}
	w.Pace = 30 // a cue is on in few pairs, so it gets few updates
	n.cues, n.cueLink = w.Linear("pair.cues", pairWidth, cueCount), w.Linear(linkHead+"cues", links, cueCount)
	return n, w.Err
}

// The names of the layers that training sets up: the last two are prefixes, of layers whose outputs are labels.
const (
	foundHead = "span.found"
	typeHead  = "type."
	linkHead  = "link."
)

// states are a batch's tokens as the heads see them.
type states struct {
	*network
	g       *nn.Graph
	offsets []int // [window], from a token's index to its row

	tokens, firsts, lasts, insides *nn.Tensor
}

// encode runs the encoder, and makes each token's state the mean of its pieces'.
func (n *network) encode(g *nn.Graph, b encoder.Batch) *states {
	s := &states{network: n, g: g}
	var tokenRows []nn.Range
	for i, w := range b.Windows {
		s.offsets = append(s.offsets, len(tokenRows)-w.Seen.Lo)
		for _, token := range w.Tokens[w.Seen.Lo:w.Seen.Hi] {
			tokenRows = append(tokenRows, b.Rows(i, token.Pieces))
		}
	}
	pieces := n.encoder.Encode(g, b.IDs, b.Texts, g.Pick(n.shapes, b.Shapes()))
	s.tokens = g.Dropout(g.Pick(pieces, tokenRows), 2*n.encoder.Dropout)
	s.firsts, s.lasts, s.insides = g.Linear(n.first, s.tokens), g.Linear(n.last, s.tokens), g.Linear(n.inside, s.tokens)
	return s
}

// spans returns the state of each range of token rows.
func (s *states) spans(rows []nn.Range) *nn.Tensor {
	g, n := s.g, len(rows)
	return g.Dropout(g.GELU(g.Add(
		g.Mean(s.firsts, n, func(i int) nn.Range { return nn.At(rows[i].Lo) }),
		g.Mean(s.lasts, n, func(i int) nn.Range { return nn.At(rows[i].Hi - 1) }),
		g.Mean(s.lengths, n, func(i int) nn.Range { return nn.At(min(rows[i].Len(), maxTokens) - 1) }),
		g.Pick(s.insides, rows),
	)), s.encoder.Dropout)
}

// foundLogits says of each span whether it is a phrase: [spans,1].
func (s *states) foundLogits(rows []nn.Range) *nn.Tensor { return s.g.Linear(s.found, s.spans(rows)) }

// typeLogits is [spans,types].
func (s *states) typeLogits(rows []nn.Range) *nn.Tensor {
	return s.g.Add(s.g.Linear(s.spanType, s.spans(rows)), s.g.Linear(s.tokenType, s.g.Pick(s.tokens, rows)))
}

// linkLogits is [pairs,link classes], for pairs whose ranges are token rows.
func (s *states) linkLogits(pairs []pair) *nn.Tensor {
	g, n := s.g, len(pairs)
	cues := g.Zeros(n, cueCount)
	for i, p := range pairs {
		p.cues.fill(cues.Row(i))
	}
	state := g.Dropout(g.GELU(g.Add(
		g.Mean(g.Linear(s.earlier, s.tokens), n, func(i int) nn.Range { return pairs[i].earlier }),
		g.Mean(g.Linear(s.later, s.tokens), n, func(i int) nn.Range { return pairs[i].later }),
		g.Mean(g.Linear(s.between, s.tokens), n, func(i int) nn.Range { return pairs[i].gap() }),
		g.Linear(s.cues, cues),
	)), s.encoder.Dropout)
	return g.Add(g.Linear(s.link, state), g.Linear(s.cueLink, cues))
}
