package keyphrase

import (
	"cmp"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// prediction finds, types and links the phrases of some documents.
type prediction struct {
	Request
	docs      []text.Document
	finder    finder
	relations *linker // or nil

	readings []*encoder.Reading
	given    [][]placed  // [doc]
	findings [][]finding // [doc][window]
}

// finding is what one window answers for.
type finding struct {
	mentions []placed
	links    []link
}

func newPrediction(docs []text.Document, f finder, relations *linker, r Request) *prediction {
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

// Observe answers for the mentions that start in each window's core. Those in its margins are only there to be linked
// to.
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
	groups := newUnionFind(len(doc.Phrases))
	firstWithKey := map[string]int{}
	for i, phrase := range doc.Phrases {
		key := Key(phrase.Text)
		if first, seen := firstWithKey[key]; seen {
			groups.union(i, first)
		} else {
			firstWithKey[key] = i
		}
	}
	for _, l := range links {
		if sameType && l.probability >= 0.5 {
			groups.union(l.from.index, l.to.index)
		}
	}

	types := p.finder.types()
	sums := kernel.Dense(make([]float32, len(doc.Phrases)*len(types)), len(doc.Phrases), len(types))
	for _, m := range mentions {
		kernel.AddScaled(sums.Row(groups.find(m.index)), m.types, 1)
	}
	for i := range doc.Phrases {
		class, score := likeliest(sums.Row(groups.find(i)))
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
