// Package encoder is the transformer encoder of the BERT and RoBERTa families, and the way of a text into it:
// tokens become pieces, pieces are cut into windows, and windows are stacked into batches.
//
// The same code serves training and inference; the nn.Graph that it is given decides which.
package encoder

import (
	"fmt"
	"math"
	"slices"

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
	smallest := min(c.Vocabulary, c.Width, c.Inner, c.Layers, c.Heads)
	if smallest < 1 || c.Width%c.Heads != 0 || c.Positions < leastPositions {
		return fmt.Errorf("no encoder has the shape %+v: sizes must be positive, the heads must divide the width, "+
			"and there must be %d positions", c, leastPositions)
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
	fixed            int // the number of lower layers without adapters, if the others have them
}

type layer struct {
	qkv, merge, up, down   *nn.Linear
	mergeNorm, forwardNorm *nn.Norm
}

// layerDecay is a layer's learning rate as a share of the next layer's: the lower ones hold what is most general.
const layerDecay = 0.85

// New builds an encoder from w. The embedding tables do not learn, so models with one base can share them.
func New(w *nn.Weights, c Config) (*Encoder, error) {
	rateScale := func(depth int) float32 { return float32(math.Pow(layerDecay, float64(c.Layers-depth))) }
	w.RateScale = rateScale(0)
	e, err := newEmbeddings(w, c)
	if err != nil {
		return nil, err
	}
	for i := 0; i < c.Layers && w.Err == nil; i++ {
		w.RateScale = rateScale(i + 1)
		e.layers = append(e.layers, newLayer(w, c, i))
	}
	return e, w.Err
}

// newEmbeddings builds an encoder without its layers.
func newEmbeddings(w *nn.Weights, c Config) (*Encoder, error) {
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
	return &Encoder{
		Config:    c,
		tokenizer: tokenizer,
		words:     w.Table("encoder.words", c.Vocabulary, c.Width),
		positions: w.Table("encoder.positions", c.Positions, c.Width),
		norm:      w.Norm("encoder.norm", c.Width, c.Epsilon),
	}, w.Err
}

func newLayer(w *nn.Weights, c Config, i int) layer {
	name := layerName(i)
	return layer{
		qkv:         w.Linear(name+"qkv", 3*c.Width, c.Width),
		merge:       w.Linear(name+"merge", c.Width, c.Width),
		mergeNorm:   w.Norm(name+"merge_norm", c.Width, c.Epsilon),
		up:          w.Linear(name+"up", c.Inner, c.Width),
		down:        w.Linear(name+"down", c.Width, c.Inner),
		forwardNorm: w.Norm(name+"forward_norm", c.Width, c.Epsilon),
	}
}

// Adapters says what Adapt adds to an encoder.
type Adapters struct {
	Rank   int `json:"rank"`
	Layers int `json:"layers"` // how many get adapters, from the top; no gradient goes further down
}

// Adapt returns an encoder that shares e's weights, with low-rank adapters from w on every matrix of its upper layers.
func (e *Encoder) Adapt(w *nn.Weights, a Adapters) (*Encoder, error) {
	if a.Rank < 1 || a.Layers < 1 || a.Layers > e.Layers {
		return nil, fmt.Errorf("an encoder of %d layers cannot have the adapters %+v", e.Layers, a)
	}
	adapted := *e
	adapted.layers = slices.Clone(e.layers)
	adapted.fixed = e.Layers - a.Layers
	w.RateScale = 1
	for i := adapted.fixed; i < e.Layers; i++ {
		l, name := &adapted.layers[i], layerName(i)
		l.qkv, l.merge = w.Adapt(name+"qkv", l.qkv, a.Rank), w.Adapt(name+"merge", l.merge, a.Rank)
		l.up, l.down = w.Adapt(name+"up", l.up, a.Rank), w.Adapt(name+"down", l.down, a.Rank)
	}
	return &adapted, w.Err
}

func layerName(i int) string { return fmt.Sprintf("encoder.layers.%d.", i) }

// Encode returns the last layer's state for each of the ids, which the texts divide among them.
// If extra is not nil, it is added to the input of the lowest layer that can learn what to make of it.
func (e *Encoder) Encode(g *nn.Graph, ids []int32, texts []nn.Range, extra *nn.Tensor) *nn.Tensor {
	x := e.embed(g, ids, texts)
	for i, l := range e.layers {
		if i == e.fixed && extra != nil {
			x = g.Add(x, extra)
		}
		dropout := e.Dropout
		if i < e.fixed {
			dropout = 0
		}
		x = l.feedForward(g, l.attend(g, x, texts, e.Heads, dropout), dropout)
	}
	return x
}

// States shows visit the states at each depth from 0, which is the embeddings, to deepest. They last only for the call.
func (e *Encoder) States(g *nn.Graph, b Batch, deepest int, visit func(depth int, states *nn.Tensor)) {
	x := e.embed(g, b.IDs, b.Texts)
	visit(0, x)
	for i, l := range e.layers[:deepest] {
		x = l.feedForward(g, l.attend(g, x, b.Texts, e.Heads, 0), 0)
		visit(i+1, x)
	}
}

func (l layer) attend(g *nn.Graph, x *nn.Tensor, texts []nn.Range, heads int, dropout float32) *nn.Tensor {
	return g.Replace(x, func() *nn.Tensor {
		attended := g.Attention(g.Linear(l.qkv, x), texts, heads, dropout)
		return g.Norm(l.mergeNorm, g.Dropout(g.Linear(l.merge, attended), dropout), x)
	})
}

func (l layer) feedForward(g *nn.Graph, x *nn.Tensor, dropout float32) *nn.Tensor {
	return g.Replace(x, func() *nn.Tensor {
		inner := g.Linear(l.up, x)
		return g.Norm(l.forwardNorm, g.Dropout(g.LinearAfterGELU(l.down, inner), dropout), x)
	})
}

// centre shows the layers that follow a normalisation what their inputs are like. Any text will do, as the columns
// that stand out do so for every word.
func (e *Encoder) centre() {
	const sample = "Bright ideas often start small. " +
		"We measured how quickly thin copper films cool in air, and compared three models of it."
	g, b := nn.NewGraph(1), e.Stack(e.Windows(e.Read(sample), 0, Cut{Limit: 64, Aim: 64, RunOn: 64}))
	x := e.embed(g, b.IDs, b.Texts)
	for _, l := range e.layers {
		l.qkv.Centre(x)
		x = l.attend(g, x, b.Texts, e.Heads, 0)
		l.up.Centre(x)
		x = l.feedForward(g, x, 0)
	}
}

func (e *Encoder) embed(g *nn.Graph, ids []int32, texts []nn.Range) *nn.Tensor {
	words, positions := g.Zeros(len(ids), e.Width), g.Zeros(len(ids), e.Width)
	for _, text := range texts {
		for i := text.Lo; i < text.Hi; i++ {
			e.words.AddRow(words.Row(i), int(ids[i]))
			e.positions.AddRow(positions.Row(i), i-text.Lo)
		}
	}
	return g.Dropout(g.Norm(e.norm, words, positions), e.Dropout)
}
