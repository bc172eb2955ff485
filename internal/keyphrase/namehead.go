package keyphrase

import (
	"context"
	"math/rand/v2"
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

// Names is the head that finds phrases of types which the caller names. It is a bi-encoder: the backbone encodes each
// name on its own, and a span's logit for a name is the product of their two vectors. Its stored labels, if it has any,
// are the types that the model gives by default.
type Names struct {
	network *model.Network
	stored  model.StoredHead

	layer model.SpanLayer
	name  *nn.Linear // from a name's mean state to its vector
	found *nn.Linear // the part of a span's logits that no name changes

	mutex sync.Mutex
	cache map[string][]float32 // the vectors of names, by their normal form
}

const (
	namesName = "names"
	nameWidth = 256
	// cachedNames bounds the cache, at 1 KB a name.
	cachedNames = 4096
	// namesShown is about how many names a batch learns.
	namesShown = 20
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
		part.Tensors["name.found.bias"] = tensors.Of([]float32{priorLogit}, 1)
	}
	if existed && !hasAll(head.Labels, types) {
		head.Labels = types
	}
	for _, c := range corpora {
		warnOfMisfits(c)
	}
	part.SetHead(head)
	return nil
}

func buildNames(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
	return &Names{
		network: n,
		stored:  stored,
		layer:   model.NewSpanLayer(w, n.Backbone, "name.", nameWidth, maxTokens),
		name:    w.Linear("name.vector", nameWidth, n.Width()),
		found:   w.Linear("name.found", 1, nameWidth),
		cache:   map[string][]float32{},
	}, nil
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

// encode returns the names' vectors: [names, nameWidth].
func (h *Names) encode(g *nn.Graph, names []string) *nn.Tensor {
	e := h.network.Encoder
	windows := make([]encoder.Window, len(names))
	for i, name := range names {
		reading := e.Read(normalName(name))
		if reading.Len() == 0 {
			reading = e.Read("?")
		}
		windows[i] = h.network.Windows(reading, i, "")[0]
	}
	batch := e.Stack(windows)
	return g.Linear(h.name, g.Pick(h.network.Encode(g, batch, "").Pieces, batch.Texts))
}

// logits is [spans, names].
func (h *Names) logits(s *model.States, rows []nn.Range, vectors *nn.Tensor) *nn.Tensor {
	g := s.Graph
	spans := h.layer.Forward(s, rows)
	ones := g.New(vectors.Rows, 1)
	for i := range ones.Data {
		ones.Data[i] = 1
	}
	return g.Add(g.Project(vectors, spans), g.Project(ones, g.Linear(h.found, spans)))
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
	vectors := kernel.Dense(kernel.Aligned[float32](len(labels)*nameWidth), len(labels), nameWidth)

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

func (f named) scores(s *model.States, rows []nn.Range) []float64 {
	logits := f.typeLogits(s, rows)
	scores := make([]float64, len(rows))
	for i := range scores {
		_, most := kernel.Bounds(logits.Row(i))
		scores[i] = nn.Sigmoid(most)
	}
	return scores
}

func (f named) typeLogits(s *model.States, rows []nn.Range) *nn.Tensor {
	return f.logits(s, rows, f.vectors)
}

// Examples is part of [model.Head].
func (h *Names) Examples(c *model.Corpus, doc int, random *rand.Rand) []model.Example {
	return cutAtRandom(h.network, c, doc, random)
}

// AddLoss shows a batch the names of its own phrases, and others of its corpus. Each span is learnt as being, or not
// being, of each.
func (h *Names) AddLoss(s *model.States, c *model.Corpus) {
	mentions := make([][]placed, len(s.Windows))
	var names []string
	for i, w := range s.Windows {
		mentions[i] = startingIn(labelled(w, c), w.Core)
		for _, m := range mentions[i] {
			names = append(names, c.Docs[w.Doc].Phrases[m.index].Type)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, i := range s.Graph.Random().Perm(len(c.Types)) {
		if len(names) < namesShown && !slices.Contains(names, c.Types[i]) {
			names = append(names, c.Types[i])
		}
	}

	var rows []nn.Range
	var targets []float32
	for i, w := range s.Windows {
		for _, span := range candidates(w, w.Core) {
			row := make([]float32, len(names))
			for _, m := range at(mentions[i], span) {
				row[slices.Index(names, c.Docs[w.Doc].Phrases[m.index].Type)] = float32(m.score)
			}
			rows = append(rows, s.TokenRows(i, span))
			targets = append(targets, row...)
		}
	}
	s.Graph.SigmoidLoss(h.logits(s, rows, h.encode(s.Graph, names)), targets, lossWeight)
}

// Judge returns the F1 on typed spans at the best threshold.
func (h *Names) Judge(ctx context.Context, c *model.Corpus) (float64, error) {
	clear(h.cache) // the weights have changed
	_, f1, err := bestThreshold(ctx, h.network, h.finder(c.Types), c)
	return f1, err
}

// Tune picks the threshold.
func (h *Names) Tune(ctx context.Context, corpora []*model.Corpus) error {
	clear(h.cache)
	threshold, f1, err := bestThreshold(ctx, h.network, h.finder(model.Union(corpora, typesOf)), corpora...)
	if f1 > 0 {
		h.stored.Threshold = threshold
	}
	return err
}
