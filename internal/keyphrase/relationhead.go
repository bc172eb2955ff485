package keyphrase

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Relations is the head that links two phrases of a sentence. Its stored threshold is for phrases that are given.
type Relations struct {
	network *model.Network
	stored  model.StoredHead
	relationSettings

	earlier, later, between, cues *nn.Linear
	link, cueLink                 *nn.Linear
}

type relationSettings struct {
	// SameType says that related phrases have one type, as they nearly all did in training.
	SameType bool `json:"same_type"`
	// Calibration gives the probability of a relation between phrases that are given.
	Calibration nn.Calibration `json:"calibration,omitzero"`
	// Found, if set, is for phrases that the model found, whose relation is right only if they are too.
	Found *foundSettings `json:"found,omitempty"`
}

type foundSettings struct {
	Calibration nn.Calibration `json:"calibration"`
	Threshold   float64        `json:"threshold"`
}

const (
	relationsName = "relations"
	pairWidth     = 64
	// cueRateScale is high because a cue is on in few pairs, and so gets few updates.
	cueRateScale = 30
	// leastLink is the probability under which a pair is not worth calibrating.
	leastLink = 0.02
)

// RelationsKind makes [Relations].
var RelationsKind = model.HeadKind{
	Name:    relationsName,
	Job:     text.Keyphrases,
	Prepare: prepareRelations,
	Build:   buildRelations,
}

func prepareRelations(part *model.Part, corpora []*model.Corpus) error {
	labels := model.Union(corpora, relationsOf)
	before, existed := part.Head(relationsName)
	if existed && len(labels) == 0 {
		return keepRelations(part, before)
	}
	if hasAll(before.Labels, labels) {
		labels = before.Labels
	} else {
		part.Forget("link.")
	}
	head := model.StoredHead{Name: relationsName, Job: text.Keyphrases, Labels: labels, Threshold: 0.3}
	part.SetHead(head.WithSettings(relationSettings{SameType: relatedShareTypes(corpora)}))
	return nil
}

// keepRelations is for corpora without relations, which teach the head nothing. They do not show that related phrases
// share a type either, so a relation that the head guesses must no longer overrule the types that they teach.
func keepRelations(part *model.Part, head model.StoredHead) error {
	var settings relationSettings
	if err := head.ReadSettings(&settings); err != nil {
		return err
	}
	settings.SameType = false
	part.SetHead(head.WithSettings(settings))
	return nil
}

// relatedShareTypes reports whether nine in ten of the annotated relations join phrases of one type. Where some
// corpora teach the model's own types, only those count.
func relatedShareTypes(corpora []*model.Corpus) bool {
	if own := model.Teaching(corpora, spansName); len(own) > 0 {
		corpora = own
	}
	same, all := 0, 0
	for _, c := range corpora {
		for _, doc := range c.Docs {
			for _, r := range doc.Relations {
				if !slices.Contains(c.Relations, r.Type) {
					continue
				}
				all++
				if doc.Phrases[r.From].Type == doc.Phrases[r.To].Type {
					same++
				}
			}
		}
	}
	return 10*same >= 9*all
}

func buildRelations(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
	classes := linkClasses(stored.Labels)
	h := &Relations{
		network: n,
		stored:  stored,
		earlier: w.Linear("pair.earlier", pairWidth, n.Width()),
		later:   w.Linear("pair.later", pairWidth, n.Width()),
		between: w.Linear("pair.between", pairWidth, n.Width()),
		link:    w.Linear("link.pair", classes, pairWidth),
	}
	w.RateScale = cueRateScale
	h.cues = w.Linear("pair.cues", pairWidth, cueCount)
	h.cueLink = w.Linear("link.cues", classes, cueCount)
	return h, stored.ReadSettings(&h.relationSettings)
}

// Stored is part of [model.Head].
func (h *Relations) Stored() model.StoredHead { return h.stored.WithSettings(h.relationSettings) }

// logits is [pairs, link classes], for pairs of window i.
func (h *Relations) logits(s *model.States, i int, pairs []pair) *nn.Tensor {
	g, n := s.Graph, len(pairs)
	cues := g.Zeros(n, cueCount)
	for j, p := range pairs {
		p.cues.fill(cues.Row(j))
	}
	state := g.Dropout(g.GELU(g.Add(
		g.Mean(s.Projected(h.earlier), n, func(j int) nn.Range { return s.TokenRows(i, pairs[j].earlier) }),
		g.Mean(s.Projected(h.later), n, func(j int) nn.Range { return s.TokenRows(i, pairs[j].later) }),
		g.Mean(s.Projected(h.between), n, func(j int) nn.Range { return s.TokenRows(i, pairs[j].gap()) }),
		g.Linear(h.cues, cues),
	)), h.network.Dropout())
	return g.Add(g.Linear(h.link, state), g.Linear(h.cueLink, cues))
}

// link is a relation between two mentions that one window found.
type link struct {
	from, to    placed
	relation    string
	probability float64 // if the two are phrases; not calibrated
}

// score returns the probability that a link is right, and whether that is enough.
func (h *Relations) score(l link, given bool) (score float64, enough bool) {
	if given || h.Found == nil {
		score = h.Calibration.Apply(l.probability)
		return score, score >= h.stored.Threshold
	}
	score = h.Found.Calibration.Apply(l.probability * math.Sqrt(l.from.score*l.to.score))
	return score, score >= h.Found.Threshold
}

// Examples is part of [model.Head].
func (h *Relations) Examples(c *model.Corpus, doc int, random *rand.Rand) []model.Example {
	return cutAtRandom(h.network, c, doc, random)
}

// AddLoss learns on the labelled phrases, not on those found. Of a pair that the corpus leaves unlinked, it learns only
// that the pair has none of the corpus's relations.
func (h *Relations) AddLoss(s *model.States, c *model.Corpus) {
	if len(c.Relations) == 0 {
		return
	}
	for i, w := range s.Windows {
		doc := c.Docs[w.Doc]
		classOf := map[[2]nn.Range]int{} // by the earlier and the later phrase
		for _, r := range doc.Relations {
			if slices.Contains(c.Relations, r.Type) {
				from, to := snap(w.Reading, doc.Phrases[r.From].Span), snap(w.Reading, doc.Phrases[r.To].Span)
				classOf[[2]nn.Range{from, to}] = linkClass(h.stored.Labels, r.Type, true)
				classOf[[2]nn.Range{to, from}] = linkClass(h.stored.Labels, r.Type, false)
			}
		}
		mentions := likely(startingIn(labelled(w, c), w.Seen))
		pairs := pairsOf(w, mentions)
		possible := func(j, class int) bool {
			if linked, ok := classOf[[2]nn.Range{mentions[pairs[j].a].tokens, mentions[pairs[j].b].tokens}]; ok {
				return class == linked
			}
			return class == 0 || !slices.Contains(c.Relations, h.stored.Labels[(class-1)/2])
		}
		s.Graph.SoftmaxSetLoss(h.logits(s, i, pairs), possible, lossWeight)
	}
}

// Judge returns the F1 on the relations of given phrases.
func (h *Relations) Judge(ctx context.Context, c *model.Corpus) (float64, error) {
	docs, err := h.predict(ctx, c.Docs, true)
	if err != nil {
		return 0, err
	}
	e, err := Evaluate(c.Docs, docs)
	return e.Relations().F1(), err
}

// Tune calibrates the scores, for given phrases and for found ones, if there are enough relations to tell.
func (h *Relations) Tune(ctx context.Context, corpora []*model.Corpus) error {
	const enough = 30
	lacksRelations := func(c *model.Corpus) bool { return len(c.Relations) == 0 }
	gold := model.Documents(slices.DeleteFunc(slices.Clone(corpora), lacksRelations))
	relations := 0
	for _, doc := range gold {
		relations += len(doc.Relations)
	}
	if relations < enough || len(h.stored.Labels) == 0 {
		return nil
	}
	h.stored.Threshold = 0
	h.Calibration = nn.Calibration{}
	h.Found = &foundSettings{}
	given, err := h.predict(ctx, gold, true)
	if err != nil {
		return err
	}
	found, err := h.predict(ctx, gold, false)
	if err != nil {
		return err
	}
	h.Calibration = calibrateRelations(gold, given)
	h.Found = &foundSettings{Calibration: calibrateRelations(gold, found), Threshold: trustedLink}
	h.stored.Threshold, _, err = sweep(gold, given, Evaluation.Relations, func(doc *text.Document, least float64) {
		doc.Relations = slices.DeleteFunc(doc.Relations, func(r text.Relation) bool { return r.Score < least })
	})
	return err
}

// trustedLink is the least calibrated score of a relation between phrases that were found: one that is shown is more
// likely right than wrong. The threshold with the best F1 is lower, and gains little.
const trustedLink = 0.5

func (h *Relations) predict(ctx context.Context, gold []text.Document, given bool) ([]text.Document, error) {
	docs := slices.Clone(gold)
	return docs, NewExtractor(h.network).Extract(ctx, docs, Request{SpansGiven: given, TypesGiven: given})
}
