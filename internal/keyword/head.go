package keyword

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/salient/salient/internal/keyphrase"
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
	ranking ranking
	spans   *keyphrase.Spans // or nil

	layer    model.SpanLayer
	context  *nn.Linear
	features *nn.Linear
	logit    *nn.Linear
	direct   *nn.Linear // from the features to the logit
}

const (
	headName = "keywords"
	width    = 128
	// featureRateScale lets a feature's own weight reach a logit or two within a short run.
	featureRateScale = 20
)

// Kind makes [Head].
var Kind = model.HeadKind{Name: headName, Job: text.Keywords, Prepare: prepare, Build: build}

func prepare(part *model.Part, corpora []*model.Corpus) error {
	if !slices.ContainsFunc(model.Documents(corpora), func(doc text.Document) bool { return len(doc.Keywords) > 0 }) {
		return errors.New(`the training data has no keywords; ` +
			`give records with "text" and "keywords", or an export that has authors' keywords`)
	}
	if _, existed := part.Head(headName); !existed { // about one candidate in fifty is a keyword
		part.Tensors["keyword.logit.bias"] = tensors.Filled(-4, 1)
		part.SetHead(model.StoredHead{Name: headName, Job: text.Keywords})
	}
	part.Body.Titled = true
	return nil
}

func build(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
	h := &Head{
		network:  n,
		stored:   stored,
		spans:    model.HeadOf[*keyphrase.Spans](n),
		layer:    model.NewSpanLayer(w, n.Backbone, "keyword.", width, maxWords),
		context:  w.Linear("keyword.context", width, n.Width()),
		features: w.Dense("keyword.features", width, featureCount),
		logit:    w.Linear("keyword.logit", 1, width),
	}
	w.RateScale = featureRateScale
	h.direct = w.Linear("keyword.direct", 1, featureCount)
	return h, stored.ReadSettings(&h.ranking)
}

// Stored is part of [model.Head].
func (h *Head) Stored() model.StoredHead { return h.stored.WithSettings(h.ranking) }

// The places of the features. Stored models depend on them.
const (
	steps               = 8
	countFeature        = 0
	firstFeature        = countFeature + steps
	titleFeature        = firstFeature + steps
	abbreviationFeature = titleFeature + 1
	lengthFeature       = abbreviationFeature + 1 // of the document
	nestedFeature       = lengthFeature + steps   // three steps of the share of its mentions that one longer term has
	densityFeature      = nestedFeature + 3
	frequencyFeature    = densityFeature + 1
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
	const abstract = 200 // tokens
	for i := range min(steps, bits.Len(uint(2*len(x.Tokens)/abstract))) {
		row[lengthFeature+i] = 1
	}
	for i, quarters := range []int32{2, 3, 4} {
		if t.longer > 1 && 4*t.longer >= quarters*t.count {
			row[nestedFeature+i] = 1
		}
	}
	row[densityFeature] = float32(math.Log(float64(t.count)*abstract/float64(max(abstract, len(x.Tokens))))) / 2
	row[frequencyFeature] = float32(math.Log(float64(t.count))) / 2
}

// logits is [mentions, 1], for mentions of window i.
func (h *Head) logits(s *model.States, i int, x *index, mentions []mention) *nn.Tensor {
	g, n := s.Graph, len(mentions)
	features := g.Zeros(n, featureCount)
	for j, m := range mentions {
		x.fillFeatures(features.Row(j), m)
	}
	window := g.Linear(h.context, g.Pick(s.Tokens(), []nn.Range{s.TokenRows(i, s.Windows[i].Seen)}))
	context := g.Mean(window, n, func(int) nn.Range { return nn.At(0) })
	states := h.layer.Forward(s, rowsOf(s, i, mentions), context, g.Linear(h.features, features))
	return g.Add(g.Linear(h.logit, states), g.Linear(h.direct, features))
}
