package model

import (
	"fmt"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// Body describes a backbone. Its encoder is whole in the part's tensors, or is adapters on a pretrained one.
type Body struct {
	Encoder  encoder.Config    `json:"encoder"`
	Adapters *encoder.Adapters `json:"adapters,omitempty"`
	// View is how a text is read, unless its style is among Styles.
	View
	// Styles are those that the backbone tells apart, each by a learnt vector that is added to its input.
	Styles []Style `json:"styles,omitempty"`
}

// View is how much of a document the encoder sees at once.
type View struct {
	Cut encoder.Cut `json:"cut"`
	// Titled says that a document's title is read before its text.
	Titled bool `json:"titled,omitempty"`
	// Lined says that the encoder is told where lines start. Only the view of a style can be.
	Lined bool `json:"lined,omitempty"`
}

// Style is a style that a backbone has learnt, and how it reads texts of that style.
type Style struct {
	Name text.Style `json:"name"`
	View
}

// StyleIndex returns the place of a style among Styles, or -1. No style stands for the first.
func (b Body) StyleIndex(name text.Style) int {
	if name == "" && len(b.Styles) > 0 {
		return 0
	}
	return slices.IndexFunc(b.Styles, func(s Style) bool { return s.Name == name })
}

// ViewOf returns how texts of that style are read.
func (b Body) ViewOf(style text.Style) View {
	if i := b.StyleIndex(style); i >= 0 {
		return b.Styles[i].View
	}
	return b.View
}

// Backbone is an encoder, the embeddings that are added to its input, and its windowing.
type Backbone struct {
	Body
	Encoder *encoder.Encoder
	// Second, if there is one, is a sentence encoder that does not learn. See [States.Meanings].
	Second *encoder.Encoder

	shapes *nn.Tensor // [encoder.Shapes, width]
	// Only a backbone that has styles has these.
	styles  *nn.Tensor // [styles, width]
	lengths *nn.Tensor // [encoder.Lengths, width]
	lines   *nn.Tensor // [1, width]
}

// HeadRateScale is how much faster than the encoder's top layer the weights learn that were not pretrained.
const HeadRateScale = 5

func newBackbone(w *nn.Weights, part Part) (*Backbone, error) {
	body, pretrained := *part.Body, part.Pretrained
	invalid := func(s Style) bool { return !s.Cut.Valid() }
	if !body.Cut.Valid() || slices.ContainsFunc(body.Styles, invalid) {
		return nil, fmt.Errorf("no text can be cut into the windows %+v", body.Cut)
	}
	b := &Backbone{Body: body}
	if part.Second != nil {
		b.Second = part.Second.Encoder
	}
	var err error
	switch {
	case body.Adapters == nil:
		b.Encoder, err = encoder.New(w, body.Encoder)
	case pretrained == nil || pretrained.Encoder.Config != body.Encoder:
		err = fmt.Errorf("its adapters need a pretrained encoder of the shape %+v", body.Encoder)
	default:
		b.Encoder, err = pretrained.Encoder.Adapt(w, *body.Adapters)
	}
	if err != nil {
		return nil, err
	}
	if w.Use == nn.Training {
		b.Encoder.Dropout = dropout
	}
	w.RateScale = HeadRateScale
	b.shapes = w.Embedding("shapes", encoder.Shapes, b.Width())
	if len(body.Styles) > 0 {
		b.styles = w.Embedding("styles", len(body.Styles), b.Width())
		b.lengths = w.Embedding("lengths", encoder.Lengths, b.Width())
		b.lines = w.Embedding("lines", 1, b.Width())
	}
	return b, w.Err
}

// Width is the length of a state.
func (b *Backbone) Width() int { return b.Encoder.Width }

// Dropout is the share of its states that a head drops. It has no effect outside training.
func (b *Backbone) Dropout() float32 { return b.Encoder.Dropout }

// Read cuts a document into tokens and pieces.
func (b *Backbone) Read(doc text.Document, style text.Style) *encoder.Reading {
	if b.ViewOf(style).Titled {
		return b.Encoder.ReadTitled(doc.Title, doc.Text)
	}
	return b.Encoder.Read(doc.Text)
}

// Windows cuts the reading of the document with that index.
func (b *Backbone) Windows(r *encoder.Reading, doc int, style text.Style) []encoder.Window {
	return b.Encoder.Windows(r, doc, b.ViewOf(style).Cut)
}

// Encode runs the encoder on a batch.
func (b *Backbone) Encode(g *nn.Graph, batch encoder.Batch, style text.Style) *States {
	added := g.Pick(b.shapes, batch.Shapes())
	if i := b.StyleIndex(style); i >= 0 {
		vector := g.Mean(b.styles, len(batch.IDs), func(int) nn.Range { return nn.At(i) })
		added = g.Add(added, vector, g.Pick(b.lengths, batch.Lengths()))
		if b.Styles[i].Lined {
			added = g.Add(added, g.Pick(b.lines, batch.LineStarts()))
		}
	}
	pieces := b.Encoder.Encode(g, batch.IDs, batch.Texts, added)
	return &States{Graph: g, Batch: batch, Style: style, Pieces: pieces, backbone: b}
}
