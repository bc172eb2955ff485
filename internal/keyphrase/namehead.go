package keyphrase

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Names is the head that finds phrases of types which the caller names. A span's score for a name is the probability
// that it is a phrase at all, times the probability that the name fits it. The second comes from a bi-encoder: the
// backbone, or its second encoder, encodes each name on its own, and the logit is the product of the span's vector and
// the name's. No score depends on the other names. The head's stored labels, if it has any, are the types that the
// model gives by default.
type Names struct {
	network *model.Network
	stored  model.StoredHead
	reader  *encoder.Encoder // of names

	layer model.SpanLayer
	found *nn.Linear
	// Each vector is a mean state plus an offset that starts from zero, so that training begins with what the encoder
	// knows of which words mean alike.
	spanOffset, nameOffset *nn.Linear
	spanNorm, nameNorm     *nn.Norm

	mutex sync.Mutex
	cache map[string][]float32 // the vectors of names
}

const (
	namesName = "names"
	nameWidth = 256
	// cachedNames bounds the cache, at a few kilobytes a name.
	cachedNames = 4096
)

// NamesKind makes [Names].
var NamesKind = model.HeadKind{Name: namesName, Job: text.Keyphrases, Prepare: prepareNames, Build: buildNames}

// prepareNames makes the corpora's types the model's default, unless the run also teaches it fixed ones.
func prepareNames(part *model.Part, corpora []*model.Corpus) error {
	types := model.Union(corpora, typesOf)
	if len(types) == 0 {
		return errNoPhrases
	}
	head, existed := part.Head(namesName)
	if !existed {
		head = model.StoredHead{Name: namesName, Job: text.Keyphrases, Threshold: 0.25}
		startNames(part)
	}
	teachesFixedTypes := len(model.Teaching(corpora[0].Peers, spansName)) > 0
	if !teachesFixedTypes && !hasAll(head.Labels, types) {
		head.Labels = types
	}
	for _, c := range corpora {
		warnOfMisfits(c)
		warnOfConflicts(c)
	}
	part.SetHead(head)
	return nil
}

// startNames sets the tensors that do not start at random. The norms make the first logits 16·cosine - 4.
func startNames(part *model.Part) {
	width := part.Body.Encoder.Width
	if part.Second != nil {
		width = part.Second.Encoder.Width
	}
	gain := float32(math.Sqrt(16 / float64(width)))
	bias := gain / 2
	part.Tensors["name.found.bias"] = tensors.Filled(priorLogit, 1)
	part.Tensors["name.span_offset.weight"] = tensors.Filled(0, width, nameWidth)
	part.Tensors["name.name_offset.weight"] = tensors.Filled(0, width, width)
	part.Tensors["name.span_norm.weight"] = tensors.Filled(gain, width)
	part.Tensors["name.name_norm.weight"] = tensors.Filled(gain, width)
	part.Tensors["name.span_norm.bias"] = tensors.Filled(bias, width)
	part.Tensors["name.name_norm.bias"] = tensors.Filled(-bias, width)
}

func buildNames(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
	const epsilon = 1e-5
	h := &Names{
		network: n,
		stored:  stored,
		reader:  cmp.Or(n.Second, n.Encoder),
		layer:   model.NewSpanLayer(w, n.Backbone, "name.", nameWidth, maxTokens),
		found:   w.Linear("name.found", 1, nameWidth),
		cache:   map[string][]float32{},
	}
	width := h.reader.Width
	w.RateScale = 1 // slow, so that the vectors stay near the encoder's own states
	h.spanOffset = w.Linear("name.span_offset", width, nameWidth)
	w.RateScale = 0.3
	h.nameOffset = w.Linear("name.name_offset", width, width)
	h.spanNorm = w.Norm("name.span_norm", width, epsilon)
	h.nameNorm = w.Norm("name.name_norm", width, epsilon)
	return h, nil
}

// Stored is part of [model.Head].
func (h *Names) Stored() model.StoredHead { return h.stored }

// normalName is the form in which a name is read, so that "Cell_Lines" and "cell line" are one type.
func normalName(name string) string {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text.Tidy(name), "_", " ")))
	if last := len(words) - 1; last >= 0 {
		words[last] = singular(words[last])
	}
	return strings.Join(words, " ")
}

// encode returns the names' vectors: [names, width].
func (h *Names) encode(g *nn.Graph, names []string) *nn.Tensor {
	e := h.reader
	windows := make([]encoder.Window, len(names))
	for i, name := range names {
		reading := e.Read(normalName(name))
		if reading.Len() == 0 {
			reading = e.Read("?")
		}
		windows[i] = e.Windows(reading, i, h.network.Cut)[0]
	}
	batch := e.Stack(windows)
	var pieces *nn.Tensor
	if h.network.Second != nil {
		pieces = e.Encode(g, batch.IDs, batch.Texts, nil)
	} else {
		pieces = h.network.Encode(g, batch, "").Pieces
	}
	means := g.Pick(pieces, batch.Texts)
	return g.Norm(h.nameNorm, g.Linear(h.nameOffset, means), means)
}

// fit says how well each name fits each span, given the spans' states from the layer: [spans, names].
func (h *Names) fit(s *model.States, rows []nn.Range, states, names *nn.Tensor) *nn.Tensor {
	g := s.Graph
	spans := g.Norm(h.spanNorm, g.Linear(h.spanOffset, states), g.Pick(s.Meanings(), rows))
	return g.Project(names, spans)
}

// foundAbove returns the spans whose logit of being a phrase gives at least that probability, as indexes.
func foundAbove(found *nn.Tensor, least float64) (indexes []int) {
	leastLogit := float32(math.Log(least / (1 - least)))
	for i, logit := range found.Data {
		if logit >= leastLogit {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func pick[T any](items []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}

// named is the head with the vectors of some names.
type named struct {
	*Names
	labels  []string
	vectors *nn.Tensor
}

// finder encodes those of the names that it has not met lately. It sorts them, so that their order changes nothing.
func (h *Names) finder(labels []string) named {
	labels = slices.Compact(slices.Sorted(slices.Values(labels)))
	width := h.reader.Width
	vectors := kernel.Dense(kernel.Aligned[float32](len(labels)*width), len(labels), width)

	h.mutex.Lock()
	defer h.mutex.Unlock()
	if len(h.cache)+len(labels) > cachedNames {
		clear(h.cache)
	}
	missing := slices.DeleteFunc(slices.Clone(labels), func(name string) bool { return h.cache[name] != nil })
	for names := range slices.Chunk(missing, 32) {
		encoded := h.encode(nn.NewGraph(1), names)
		for i, name := range names {
			h.cache[strings.Clone(name)] = slices.Clone(encoded.Row(i))
		}
	}
	for i, name := range labels {
		copy(vectors.Row(i), h.cache[name])
	}
	return named{Names: h, labels: labels, vectors: &nn.Tensor{Matrix: vectors}}
}

func (f named) types() []string    { return f.labels }
func (f named) threshold() float64 { return f.stored.Threshold }
func (f named) nesting() float64   { return 2 } // never

// scores holds only the few spans that could pass against the names, so that more names cost next to nothing.
func (f named) scores(s *model.States, rows []nn.Range, least float64) []float64 {
	found := s.Graph.Linear(f.found, f.layer.Forward(s, rows))
	hopeful := foundAbove(found, least)
	fits := f.typeLogits(s, pick(rows, hopeful))
	scores := make([]float64, len(rows))
	for j, i := range hopeful {
		scores[i] = nn.Sigmoid(found.Data[i]) * nn.Sigmoid(slices.Max(fits.Row(j)))
	}
	return scores
}

func (f named) typeLogits(s *model.States, rows []nn.Range) *nn.Tensor {
	return f.fit(s, rows, f.layer.Forward(s, rows), f.vectors)
}
