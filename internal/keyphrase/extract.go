package keyphrase

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Extractor is what every keyphrase model is. It is safe for concurrent use.
type Extractor interface {
	// Extract sets the documents' Phrases and Relations. Given phrases keep their places.
	Extract(ctx context.Context, docs []text.Document, r Request) error
}

// Request says what is left for an Extractor to do.
type Request struct {
	SpansGiven, TypesGiven bool
	// Threshold is the least score of a phrase that is found. Zero is the model's own.
	Threshold float64
	// Labels, if there are any, name the types. The network must then have [Names].
	Labels []string
	// Along are other predictions for the same pass of a network's encoder.
	Along []model.Prediction
	// Members are other extractors. A network finds and types phrases together with those that give the same types.
	Members []Extractor
}

// finder is a head that finds and types phrases, among a set of types. Its spans are ranges of token rows.
type finder interface {
	types() []string
	threshold() float64
	// nesting is the score from which one phrase may lie inside another.
	nesting() float64
	// scores gives the probability that each span is a phrase. It may give zero for one that is under least.
	scores(s *model.States, spans []nn.Range, least float64) []float64
	// typeLogits is [spans, types].
	typeLogits(s *model.States, spans []nn.Range) *nn.Tensor
}

// NewExtractor returns the Extractor of a network.
func NewExtractor(n *model.Network) Extractor { return networkExtractor{n} }

type networkExtractor struct{ *model.Network }

func (e networkExtractor) Extract(ctx context.Context, docs []text.Document, r Request) error {
	f, err := e.finder(r.Labels)
	if err != nil {
		return err
	}
	p := newPrediction(docs, e.withMembers(f, r), model.HeadOf[*Relations](e.Network), r)
	return e.Predict(ctx, docs, "", append([]model.Prediction{p}, r.Along...)...)
}

// finder chooses between the network's fixed types and types by name. [DefaultTypes] follows it.
func (e networkExtractor) finder(labels []string) (finder, error) {
	spans, names := model.HeadOf[*Spans](e.Network), model.HeadOf[*Names](e.Network)
	if len(labels) == 0 && names != nil {
		labels = names.stored.Labels
	}
	switch {
	case len(labels) == 0 && spans != nil:
		return spans, nil
	case len(labels) > 0 && names != nil:
		return names.finder(labels), nil
	}
	return nil, errors.New("the model has no head for these types of phrase")
}

// DefaultTypes returns the stored head whose labels are the part's types of phrase, unless a caller names others.
func DefaultTypes(part model.Part) model.StoredHead {
	if names, _ := part.Head(namesName); len(names.Labels) > 0 {
		return names
	}
	spans, _ := part.Head(spansName)
	return spans
}

// prediction finds, types and links the phrases of some documents.
type prediction struct {
	Request
	docs      []text.Document
	finder    finder
	relations *Relations // or nil

	readings []*encoder.Reading
	given    [][]placed  // [doc]
	findings [][]finding // [doc][window]
}

// finding is what one window answers for.
type finding struct {
	mentions []placed
	links    []link
}

func newPrediction(docs []text.Document, f finder, relations *Relations, r Request) *prediction {
	r.Threshold = cmp.Or(r.Threshold, f.threshold())
	return &prediction{
		Request: r, docs: docs, finder: f, relations: relations,
		readings: make([]*encoder.Reading, len(docs)),
		given:    make([][]placed, len(docs)),
		findings: make([][]finding, len(docs)),
	}
}

func (p *prediction) Start(doc int, r *encoder.Reading, windows int) {
	p.readings[doc] = r
	p.findings[doc] = make([]finding, windows)
	if p.SpansGiven {
		p.given[doc] = place(r, p.docs[doc].Phrases)
	}
}

// Observe answers for the mentions that start in each window's core. Those in its margins are only there to be linked to.
func (p *prediction) Observe(s *model.States) {
	for i, w := range s.Windows {
		seen := slices.Clone(startingIn(p.given[w.Doc], w.Seen))
		if !p.SpansGiven {
			seen = p.find(s, i)
		}
		f := finding{mentions: startingIn(seen, w.Core)}
		logits := p.finder.typeLogits(s, rowsOf(s, i, tokensOf(f.mentions)))
		for j := range f.mentions {
			f.mentions[j].types = nn.Probabilities(logits.Row(j))
		}
		if p.relations != nil {
			f.links = p.relations.links(s, i, seen)
		}
		p.findings[w.Doc][w.Index] = f
	}
}

// find returns the phrases that window i sees.
func (p *prediction) find(s *model.States, i int) (mentions []placed) {
	spans := candidates(s.Windows[i], s.Windows[i].Seen)
	for j, score := range p.finder.scores(s, rowsOf(s, i, spans), p.Threshold) {
		if score >= p.Threshold {
			mentions = append(mentions, placed{tokens: spans[j], score: score})
		}
	}
	return choose(mentions, p.finder.nesting())
}

// Finish writes what a document's windows found into it.
func (p *prediction) Finish(index int) {
	doc := &p.docs[index]
	var mentions []placed
	var links []link
	for _, f := range p.findings[index] {
		mentions = append(mentions, f.mentions...)
		links = append(links, f.links...)
	}
	if !p.SpansGiven {
		mentions = choose(mentions, p.finder.nesting()) // neighbouring windows may disagree about where a phrase ends
		doc.Phrases = make([]text.Phrase, len(mentions))
		for i, m := range mentions {
			span := p.readings[index].SpanOf(m.tokens)
			doc.Phrases[i] = text.Phrase{Span: span, Text: span.In(doc.Text), Score: m.score}
			mentions[i].index = i
		}
		links = amongKept(links, mentions)
	}
	sameType := p.relations != nil && p.relations.SameType
	if !p.TypesGiven {
		p.assignTypes(doc, mentions, links, sameType)
	}

	doc.Relations = nil
	for _, l := range links {
		from, to := l.from.index, l.to.index
		score, enough := p.relations.score(l, p.SpansGiven)
		if enough && (!sameType || doc.Phrases[from].Type == doc.Phrases[to].Type) {
			doc.Relations = append(doc.Relations, text.Relation{Type: l.relation, From: from, To: to, Score: score})
		}
	}
	slices.SortStableFunc(doc.Relations, func(a, b text.Relation) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
}

// amongKept returns the links whose ends are both among the mentions, with those as their ends.
func amongKept(links []link, mentions []placed) (kept []link) {
	for _, l := range links {
		from, to := at(mentions, l.from.tokens), at(mentions, l.to.tokens)
		if len(from) > 0 && len(to) > 0 {
			l.from, l.to = from[0], to[0]
			kept = append(kept, l)
		}
	}
	return kept
}

// assignTypes gives one type to all mentions of a term, and with sameType to terms that are probably related, by the
// mean of their probabilities. For a span that was given, that mean is also its score.
func (p *prediction) assignTypes(doc *text.Document, mentions []placed, links []link, sameType bool) {
	groups := newGroups(len(doc.Phrases))
	firstWithKey := map[string]int{}
	for i, phrase := range doc.Phrases {
		key := Key(phrase.Text)
		if first, seen := firstWithKey[key]; seen {
			groups.join(i, first)
		} else {
			firstWithKey[key] = i
		}
	}
	for _, l := range links {
		if sameType && l.probability >= 0.5 {
			groups.join(l.from.index, l.to.index)
		}
	}

	types := p.finder.types()
	sums := kernel.Dense(make([]float32, len(doc.Phrases)*len(types)), len(doc.Phrases), len(types))
	for _, m := range mentions {
		kernel.AddScaled(sums.Row(groups.leader(m.index)), m.types, 1)
	}
	for i := range doc.Phrases {
		class, score := likeliest(sums.Row(groups.leader(i)))
		doc.Phrases[i].Type = types[class]
		if p.SpansGiven {
			doc.Phrases[i].Score = score
		}
	}
}

func likeliest(p []float32) (class int, score float64) {
	class = max(0, slices.Index(p, slices.Max(p)))
	return class, float64(p[class] / max(1, kernel.Sum(p)))
}

// groups is a union-find forest.
type groups []int

func newGroups(n int) groups {
	g := make(groups, n)
	for i := range g {
		g[i] = i
	}
	return g
}

func (g groups) leader(i int) int {
	for g[i] != i {
		g[i] = g[g[i]]
		i = g[i]
	}
	return i
}

func (g groups) join(i, j int) { g[g.leader(i)] = g.leader(j) }
