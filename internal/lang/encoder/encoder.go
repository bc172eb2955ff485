// Package encoder is the transformer encoder of the BERT and RoBERTa families, and the way of a text into it:
// tokens become pieces, pieces are cut into windows, and windows are stacked into batches.
//
// The same code serves training and inference; the nn.Graph that it is given decides which.
package encoder

import (
	"fmt"
	"math"

	"github.com/salient/salient/internal/lang/subword"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
)

// Config is an encoder's shape.
type Config struct {
	Vocabulary int     `json:"vocabulary"`
	Positions  int     `json:"positions"`
	Width      int     `json:"width"`
	Inner      int     `json:"inner"` // the width inside a feed-forward block
	Layers     int     `json:"layers"`
	Heads      int     `json:"heads"`
	Epsilon    float32 `json:"epsilon"`
}

// leastPositions is the shortest window that leaves a core between its margins, and the two special pieces.
const leastPositions = 4*maxPieces + 2

func (c Config) validate() error {
	if min(c.Vocabulary, c.Width, c.Inner, c.Layers, c.Heads) < 1 || c.Width%c.Heads != 0 || c.Positions < leastPositions {
		return fmt.Errorf("no encoder has the shape %+v: sizes must be positive, the heads must divide the width, and there must be %d positions",
			c, leastPositions)
	}
	return nil
}

// Source is an encoder as it is stored: its tensors under our names, and its tokenizer as one more.
type Source struct {
	Config  Config
	Tensors tensors.Set
}

const tokenizerTensor = "encoder.tokenizer"

// Encoder turns pieces into a vector each.
type Encoder struct {
	Config
	// Dropout is the share of states and of attention that training drops.
	Dropout float32

	tokenizer        *subword.Tokenizer
	words, positions *nn.Table
	norm             *nn.Norm
	layers           []layer
}

type layer struct {
	qkv, merge, up, down   *nn.Linear
	mergeNorm, forwardNorm *nn.Norm
}

// New builds an encoder from w. Each layer learns at the pace of the one above it times slowing, since the lower
// ones hold what is most general. The embedding tables do not learn, so models with one base can share them.
func New(w *nn.Weights, c Config, slowing float64) (*Encoder, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	tokenizer, err := subword.Unmarshal(w.Bytes(tokenizerTensor))
	if err != nil {
		return nil, err
	}
	if tokenizer.Size() > c.Vocabulary {
		return nil, fmt.Errorf("the tokenizer has %d pieces, but the encoder only %d", tokenizer.Size(), c.Vocabulary)
	}
	pace := func(depth int) { w.Pace = float32(math.Pow(slowing, float64(c.Layers-depth))) }
	pace(0)
	e := &Encoder{
		Config:    c,
		tokenizer: tokenizer,
		words:     w.Table("encoder.words", c.Vocabulary, c.Width),
		positions: w.Table("encoder.positions", c.Positions, c.Width),
		norm:      w.Norm("encoder.norm", c.Width, c.Epsilon),
	}
	for i := 0; i < c.Layers && w.Err == nil; i++ {
		pace(i + 1)
		name := layerName(i)
		e.layers = append(e.layers, layer{
			qkv:         w.Linear(name+"qkv", 3*c.Width, c.Width),
			merge:       w.Linear(name+"merge", c.Width, c.Width),
			mergeNorm:   w.Norm(name+"merge_norm", c.Width, c.Epsilon),
			up:          w.Linear(name+"up", c.Inner, c.Width),
			down:        w.Linear(name+"down", c.Width, c.Inner),
			forwardNorm: w.Norm(name+"forward_norm", c.Width, c.Epsilon),
		})
	}
	return e, w.Err
}

func layerName(i int) string { return fmt.Sprintf("encoder.layers.%d.", i) }

// Encode returns the last layer's state for each of the ids, which the texts divide among them.
// If extra is not nil, it is added to the embeddings.
func (e *Encoder) Encode(g *nn.Graph, ids []int32, texts []nn.Range, extra *nn.Tensor) *nn.Tensor {
	x := e.embed(g, ids, texts, extra)
	for _, l := range e.layers {
		x = g.Replace(x, func() *nn.Tensor {
			attended := g.Attention(g.Linear(l.qkv, x), texts, e.Heads, e.Dropout)
			return g.Norm(l.mergeNorm, g.Dropout(g.Linear(l.merge, attended), e.Dropout), x)
		})
		x = g.Replace(x, func() *nn.Tensor {
			inner := g.GELU(g.Linear(l.up, x))
			return g.Norm(l.forwardNorm, g.Dropout(g.Linear(l.down, inner), e.Dropout), x)
		})
	}
	return x
}

func (e *Encoder) embed(g *nn.Graph, ids []int32, texts []nn.Range, extra *nn.Tensor) *nn.Tensor {
	words, positions := g.Zeros(len(ids), e.Width), g.Zeros(len(ids), e.Width)
	for _, text := range texts {
		for i := text.Lo; i < text.Hi; i++ {
			e.words.AddRow(words.Row(i), int(ids[i]))
			e.positions.AddRow(positions.Row(i), i-text.Lo)
		}
	}
	if extra != nil {
		words = g.Add(words, extra)
	}
	return g.Dropout(g.Norm(e.norm, words, positions), e.Dropout)
}
