package keyword

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Head scores a mention of a candidate from its states, those of its window, and what the whole document shows of its
// term.
type Head struct {
	network *model.Network
	stored  model.StoredHead

	layer    model.SpanLayer
	context  *nn.Linear
	features *nn.Linear
	logit    *nn.Linear
	direct   *nn.Linear // from the features to the logit
}

const (
	headName = "keywords"
	width    = 128
)

// Kind makes [Head].
var Kind = model.HeadKind{Name: headName, Job: text.Keywords, Prepare: prepare, Build: build}

func prepare(part *model.Part, corpora []*model.Corpus) error {
	if !slices.ContainsFunc(model.Documents(corpora), func(doc text.Document) bool { return len(doc.Keywords) > 0 }) {
		return errors.New(`the training data has no keywords; give records with "text" and "keywords", or an export that has authors' keywords`)
	}
	if _, existed := part.Head(headName); !existed { // about one candidate in fifty is a keyword
		part.Tensors["keyword.logit.bias"] = tensors.Of([]float32{-4}, 1)
	}
	part.Body.Titled = true
	part.SetHead(model.StoredHead{Name: headName, Job: text.Keywords})
	return nil
}

func build(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
	return &Head{
		network:  n,
		stored:   stored,
		layer:    model.NewSpanLayer(w, n.Backbone, "keyword.", width, maxWords),
		context:  w.Linear("keyword.context", width, n.Width()),
		features: w.Dense("keyword.features", width, featureCount),
		logit:    w.Linear("keyword.logit", 1, width),
		direct:   w.Linear("keyword.direct", 1, featureCount),
	}, nil
}

// Stored is part of [model.Head].
func (h *Head) Stored() model.StoredHead { return h.stored }

// The places of the features. Stored models depend on them.
const (
	steps               = 8
	countFeature        = 0
	firstFeature        = countFeature + steps
	titleFeature        = firstFeature + steps
	abbreviationFeature = titleFeature + 1
	featureCount        = 32
)

func (x *index) fillFeatures(row []float32, m mention) {
	t := x.terms[m.term]
	for i := range min(steps, bits.Len(uint(t.count*t.count))) {
		row[countFeature+i] = 1
	}
	for i := range min(steps, bits.Len(uint(t.first/8))) {
		row[firstFeature+i] = 1
	}
	if int(t.first) < x.TitleTokens {
		row[titleFeature] = 1
	}
	if t.defined {
		row[abbreviationFeature] = 1
	}
}

// logits is [mentions, 1], for mentions of window i.
func (h *Head) logits(s *model.States, i int, x *index, mentions []mention) *nn.Tensor {
	g, n := s.Graph, len(mentions)
	rows, features := make([]nn.Range, n), g.Zeros(n, featureCount)
	for j, m := range mentions {
		rows[j] = s.TokenRows(i, m.tokens)
		x.fillFeatures(features.Row(j), m)
	}
	window := g.Linear(h.context, g.Pick(s.Tokens(), []nn.Range{s.TokenRows(i, s.Windows[i].Seen)}))
	context := g.Mean(window, n, func(int) nn.Range { return nn.At(0) })
	states := h.layer.Forward(s, rows, context, g.Linear(h.features, features))
	return g.Add(g.Linear(h.logit, states), g.Linear(h.direct, features))
}

// Extract sets the documents' Keywords.
func (h *Head) Extract(ctx context.Context, docs []text.Document, s Selection) error {
	return h.network.Predict(ctx, docs, "", h.Prediction(docs, s))
}

// Prediction returns the work of Extract, for a pass of the encoder that serves other heads too.
func (h *Head) Prediction(docs []text.Document, s Selection) model.Prediction {
	return &prediction{head: h, selection: s, docs: docs, indexes: make([]*index, len(docs)), logits: make([][]float32, len(docs))}
}

type prediction struct {
	head      *Head
	selection Selection
	docs      []text.Document
	indexes   []*index
	logits    [][]float32 // [doc][mention]
}

func (p *prediction) Start(doc int, r *encoder.Reading, _ int) {
	p.indexes[doc] = newIndex(r, p.docs[doc].Text)
	p.logits[doc] = make([]float32, len(p.indexes[doc].mentions))
}

func (p *prediction) Observe(s *model.States) {
	for i, w := range s.Windows {
		x := p.indexes[w.Doc]
		here := x.startingIn(w.Core)
		copy(p.logits[w.Doc][here.Lo:], p.head.logits(s, i, x, x.mentions[here.Lo:here.Hi]).Data)
	}
}

func (p *prediction) Finish(doc int) {
	x := p.indexes[doc]
	best := slices.Repeat([]float32{unscored}, len(x.terms))
	for i, m := range x.mentions {
		if !m.partOfName {
			best[m.term] = max(best[m.term], p.logits[doc][i])
		}
	}
	p.docs[doc].Keywords = p.selection.keywords(x, best)
}
