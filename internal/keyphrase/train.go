package keyphrase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// TrainNetwork trains an encoder on the documents' Phrases and Relations, whose types become the model's labels.
// A phrase's Score, if it has one, is learnt as its probability, so that one model can teach another.
func TrainNetwork(ctx context.Context, t model.Training) (model.Part, error) {
	const batchRows = 400
	labels, sameType := survey(t.Docs)
	if len(labels.Phrases) == 0 {
		return model.Part{}, errors.New("the training data has no phrases; give a brat folder with .ann files, or JSONL with labels")
	}
	teachesLinks := len(labels.Relations) > 0
	if base := t.Base.Labels; hasAll(base.Phrases, labels.Phrases) && hasAll(base.Relations, labels.Relations) {
		labels = base // a few corrections need not show every type
	}
	labels.Threshold = 0.25
	w := t.Weights()
	w.From = maps.Clone(w.From)
	maps.DeleteFunc(w.From, func(name string, _ tensors.Array) bool {
		return strings.HasPrefix(name, typeHead) && !slices.Equal(labels.Phrases, t.Base.Labels.Phrases) ||
			strings.HasPrefix(name, linkHead) && !slices.Equal(labels.Relations, t.Base.Labels.Relations)
	})
	if _, ok := w.From[foundHead+".bias"]; !ok { // about one candidate in fifty is a phrase
		w.From[foundHead+".bias"] = tensors.Of([]float32{-4}, 1)
	}
	n, err := newNetwork(w, settings{Body: t.Base.Body, LinkThreshold: 0.3, SameType: sameType}, labels, t.Base.Pretrained)
	if err != nil {
		return model.Part{}, err
	}
	n.encoder.Dropout = 0.1
	readings, windows, err := n.encoder.ReadAll(ctx, t.Docs, cut)
	if err != nil {
		return model.Part{}, err
	}
	examples := n.examples(t, readings)

	plan := t.PlanOr(8, 3e-4, windows, batchRows)
	if len(t.Validation) > 0 {
		plan.Judge = func() (f1 float64, err error) {
			_, f1, err = n.bestThreshold(ctx, t.Validation)
			return f1, err
		}
	}
	err = train.Run(ctx, w.Params, plan, func(random *rand.Rand) []train.Batch {
		// Each epoch cuts the documents anew, so that the model meets lone sentences as well as paragraphs.
		var windows []encoder.Window
		for i, r := range readings {
			aim := 20 + random.IntN(180)
			windows = append(windows, n.encoder.Windows(r, i, encoder.Cut{Aim: aim, Limit: min(aim+80, cut.Limit), RunOn: cut.RunOn})...)
		}
		return n.encoder.Epoch(windows, batchRows, random, func(g *nn.Graph, b encoder.Batch) {
			n.encode(g, b).addLosses(b, examples, 4.0/batchRows, teachesLinks)
		})
	})
	if err == nil && len(t.Validation) > 0 {
		err = n.tune(ctx, t.Validation)
	}
	if err != nil {
		return model.Part{}, err
	}
	return t.Part(w, n.settings, n.labels)
}

// survey lists the types in use, and reports whether related phrases nearly always share theirs.
func survey(docs []text.Document) (labels model.Labels, sameType bool) {
	phrases, relations := map[string]bool{}, map[string]bool{}
	same, all := 0, 0
	for _, doc := range docs {
		for _, p := range doc.Phrases {
			phrases[p.Type] = true
		}
		for _, r := range doc.Relations {
			relations[r.Type] = true
			all++
			if doc.Phrases[r.From].Type == doc.Phrases[r.To].Type {
				same++
			}
		}
	}
	return model.Labels{Phrases: slices.Sorted(maps.Keys(phrases)), Relations: slices.Sorted(maps.Keys(relations))}, 10*same >= 9*all
}

func hasAll(set, members []string) bool {
	return !slices.ContainsFunc(members, func(m string) bool { return !slices.Contains(set, m) })
}

// example is a document's labels on its tokens. Its mentions' indexes are classes of phrase.
type example struct {
	mentions []placed
	likely   []placed            // those that are not too doubtful to learn types and links on
	links    map[[2]nn.Range]int // from the earlier and the later phrase to their link class
}

// examples puts the labels on tokens, and says how many did not fit.
func (n *network) examples(t model.Training, readings []*encoder.Reading) []example {
	examples := make([]example, len(t.Docs))
	var all, snapped, dropped int
	for i, doc := range t.Docs {
		r := readings[i]
		e := example{mentions: place(r, doc.Phrases), links: map[[2]nn.Range]int{}}
		all, dropped = all+len(doc.Phrases), dropped+len(doc.Phrases)-len(e.mentions)
		for j, m := range e.mentions {
			p := doc.Phrases[m.index]
			if r.SpanOf(m.tokens) != p.Span {
				snapped++
			}
			e.mentions[j].index, e.mentions[j].score = slices.Index(n.labels.Phrases, p.Type), cmp.Or(p.Score, 1)
		}
		e.mentions = slices.CompactFunc(e.mentions, func(a, b placed) bool { return a.tokens == b.tokens })
		e.likely = slices.DeleteFunc(slices.Clone(e.mentions), func(m placed) bool { return m.score < 0.15 })
		for _, relation := range doc.Relations {
			from, to := snap(r, doc.Phrases[relation.From].Span), snap(r, doc.Phrases[relation.To].Span)
			e.links[[2]nn.Range{from, to}] = linkClass(n.labels.Relations, relation.Type, true)
			e.links[[2]nn.Range{to, from}] = linkClass(n.labels.Relations, relation.Type, false)
		}
		examples[i] = e
	}
	if snapped+dropped > 0 {
		t.Warn(fmt.Sprintf("of %d spans, %d snapped to whole words and %d dropped for covering no word", all, snapped, dropped))
	}
	return examples
}

// addLosses teaches all three heads. Types and links are learnt on the labelled phrases, not on those found.
func (s *states) addLosses(b encoder.Batch, examples []example, weight float32, teachesLinks bool) {
	var spans, phrases []nn.Range
	var pairs []pair
	var found []float32
	var types, links []int
	for i, w := range b.Windows {
		e, offset := examples[w.Doc], s.offsets[i]
		all, seen, core := startingIn(e.mentions, w.Core), startingIn(e.likely, w.Seen), startingIn(e.likely, w.Core)
		for _, span := range candidates(w) {
			spans, found = append(spans, span.Shift(offset)), append(found, 0)
			if at, ok := slices.BinarySearchFunc(all, placed{tokens: span}, byPosition); ok {
				found[len(found)-1] = float32(all[at].score)
			}
		}
		phrases = append(phrases, rowsOf(w, core, offset)...)
		for _, m := range core {
			types = append(types, m.index)
		}
		for _, p := range pairsOf(w, seen, offset) {
			pairs, links = append(pairs, p), append(links, e.links[[2]nn.Range{seen[p.a].tokens, seen[p.b].tokens}])
		}
	}
	s.g.SigmoidLoss(s.foundLogits(spans), found, weight)
	s.g.SoftmaxLoss(s.typeLogits(phrases), types, weight)
	if teachesLinks {
		s.g.SoftmaxLoss(s.linkLogits(pairs), links, weight)
	}
}
