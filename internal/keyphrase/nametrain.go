package keyphrase

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
)

// Examples is part of [model.Head].
func (h *Names) Examples(c *model.Corpus, doc int, random *rand.Rand) []model.Example {
	return cutAtRandom(h.network, c, doc, random)
}

// AddLoss learns of a labelled span that it is a phrase, and which of the batch's names fit it. Of any other span it
// learns that it is no phrase of the corpus's types: it may be one of a type that the corpus does not annotate.
func (h *Names) AddLoss(s *model.States, c *model.Corpus) {
	g := s.Graph
	var rows []nn.Range
	var labels [][]typedScore // [span]
	for i, w := range s.Windows {
		mentions := labelled(w, c)
		for _, span := range candidates(w, w.Core) {
			var types []typedScore
			for _, m := range at(mentions, span) {
				types = append(types, typedScore{c.Docs[w.Doc].Phrases[m.index].Type, float32(m.score)})
			}
			rows = append(rows, s.TokenRows(i, span))
			labels = append(labels, types)
		}
	}
	if len(rows) == 0 {
		return
	}
	types := typesToShow(labels, c, g.Random())
	names := namesToShow(types, c, g.Random())
	vectors := h.encode(g, names)
	states := h.layer.Forward(s, rows)
	found := g.Linear(h.found, states)

	// Most unmarked spans are hopeless, and not worth holding against the names.
	var marked, doubtful []int
	targets := make([]float32, len(rows))
	for i, logit := range found.Data {
		if len(labels[i]) > 0 {
			marked, targets[i] = append(marked, i), labels[i][0].score
		} else if nn.Sigmoid(logit) > leastDoubtful {
			doubtful = append(doubtful, i)
		}
	}
	only := func(x *nn.Tensor, indexes []int) *nn.Tensor {
		return g.Mean(x, len(indexes), func(j int) nn.Range { return nn.At(indexes[j]) })
	}
	g.SigmoidLoss(found, targets, agnostic*lossWeight)
	g.SigmoidLoss(only(found, marked), pick(targets, marked), (1-agnostic)*lossWeight)
	annotated := only(vectors, annotatedNames(names[:len(types)], c))
	if annotated.Rows > 0 {
		misfits := h.fit(s, pick(rows, doubtful), only(states, doubtful), annotated)
		g.NoneLoss(only(found, doubtful), misfits, (1-agnostic)*lossWeight)
	}

	// Every name of a span's type fits it, and the one that stands for that type in this batch fits best.
	fits := h.fit(s, pick(rows, marked), only(states, marked), vectors)
	fitting, best := make([]float32, len(fits.Data)), make([]bool, len(fits.Data))
	for j, i := range marked {
		for _, label := range labels[i] {
			shown := names[slices.Index(types, label.name)]
			for k, name := range names {
				cell := j*len(names) + k
				best[cell] = best[cell] || name == shown
				if name == label.name || slices.Contains(c.Synonyms[label.name], name) {
					fitting[cell] = 1
				}
			}
		}
	}
	g.SigmoidLoss(fits, fitting, lossWeight)
	g.SoftmaxSetLoss(fits, func(j, k int) bool { return best[j*len(names)+k] }, lossWeight)
}

// annotatedNames returns the indexes of the names that fit no unmarked span. A synonym that several types share is
// broader than they are: a corpus that marks athletes and actors as "person" need not mark every person.
func annotatedNames(names []string, c *model.Corpus) (indexes []int) {
	for i, name := range names {
		sharers := 0
		for _, synonyms := range c.Synonyms {
			if slices.Contains(synonyms, name) {
				sharers++
			}
		}
		if sharers < 2 || slices.Contains(c.Types, name) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

type typedScore struct {
	name  string
	score float32
}

const (
	// agnostic is the share of an unmarked span's loss which says that it is no phrase of any type. Without it, nothing
	// would keep the head from calling every span a phrase.
	agnostic = 0.3
	// leastDoubtful is the probability of being a phrase from which an unmarked span is held against the names.
	leastDoubtful = 0.03
	// A batch is shown its own types, others of its corpus up to ownNames, and some of other corpora.
	ownNames, foreignNames = 16, 6
)

func typesToShow(labels [][]typedScore, c *model.Corpus, random *rand.Rand) (types []string) {
	for _, label := range slices.Concat(labels...) {
		if !slices.Contains(types, label.name) {
			types = append(types, label.name)
		}
	}
	for _, i := range random.Perm(len(c.Types)) {
		if len(types) < ownNames && !slices.Contains(types, c.Types[i]) {
			types = append(types, c.Types[i])
		}
	}
	return types
}

// namesToShow returns a name for each of the types, and after those some names of other corpora's types. It passes over
// one that shares a word with a name of the types, since the two may well mean the same.
func namesToShow(types []string, c *model.Corpus, random *rand.Rand) (names []string) {
	var words []string
	for _, t := range types {
		names = append(names, anyName(t, c, random))
		for _, name := range append([]string{t}, c.Synonyms[t]...) {
			words = append(words, strings.Fields(normalName(name))...)
		}
	}
	isOwnWord := func(word string) bool { return slices.Contains(words, word) }
	peers := slices.DeleteFunc(slices.Clone(c.Peers), func(p *model.Corpus) bool {
		return p == c || !p.Teaches(namesName) || len(p.Types) == 0
	})
	for _, i := range random.Perm(len(peers))[:min(foreignNames, len(peers))] {
		peer := peers[i]
		name := anyName(peer.Types[random.IntN(len(peer.Types))], peer, random)
		if !slices.ContainsFunc(strings.Fields(normalName(name)), isOwnWord) {
			names = append(names, name)
		}
	}
	return names
}

// anyName returns the type's own name or one of its synonyms.
func anyName(t string, c *model.Corpus, random *rand.Rand) string {
	synonyms := c.Synonyms[t]
	if i := random.IntN(1 + len(synonyms)); i < len(synonyms) {
		return synonyms[i]
	}
	return t
}

// Judge returns the F1 on typed spans at the best threshold.
func (h *Names) Judge(ctx context.Context, c *model.Corpus) (float64, error) {
	_, f1, err := h.bestThreshold(ctx, c)
	return f1, err
}

// Tune picks the threshold.
func (h *Names) Tune(ctx context.Context, corpora []*model.Corpus) error {
	threshold, f1, err := h.bestThreshold(ctx, corpora...)
	if f1 > 0 {
		h.stored.Threshold = threshold
	}
	return err
}

// bestThreshold looks for each corpus's own types.
func (h *Names) bestThreshold(ctx context.Context, corpora ...*model.Corpus) (threshold, f1 float64, err error) {
	clear(h.cache) // the weights have changed
	var all trial
	for _, c := range corpora {
		if len(c.Types) == 0 {
			continue
		}
		if err := all.add(ctx, h.network, h.finder(c.Types), c); err != nil {
			return 0, 0, err
		}
	}
	return all.bestThreshold()
}
