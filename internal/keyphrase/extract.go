package keyphrase

import (
	"cmp"
	"context"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/sys/parallel"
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
	Threshold              float64 // the least score of a phrase that is found
}

// link is a relation between two mentions that one window found.
type link struct {
	from, to placed
	relation string
	score    float64
}

// finding is what one window answers for.
type finding struct {
	mentions []placed
	links    []link
}

func (n *network) Extract(ctx context.Context, docs []text.Document, r Request) error {
	readings, windows, err := n.encoder.ReadAll(ctx, docs, cut)
	if err != nil {
		return err
	}
	given := make([][]placed, len(docs))
	for i := range docs {
		if r.SpansGiven {
			given[i] = place(readings[i], docs[i].Phrases)
		}
	}
	findings := make([]finding, len(windows))
	err = n.encoder.Infer(ctx, windows, func(g *nn.Graph, b encoder.Batch, first int) {
		s := n.encode(g, b)
		for i, w := range b.Windows {
			mentions := slices.Clone(startingIn(given[w.Doc], w.Seen))
			if !r.SpansGiven {
				mentions = s.find(w, s.offsets[i], r.Threshold)
			}
			findings[first+i] = s.describe(w, s.offsets[i], mentions)
		}
	})
	if err != nil {
		return err
	}
	byDoc := make([]finding, len(docs))
	for i, w := range windows {
		all := &byDoc[w.Doc]
		all.mentions, all.links = append(all.mentions, findings[i].mentions...), append(all.links, findings[i].links...)
	}
	return parallel.Each(ctx, len(docs), func(i int) { n.assemble(&docs[i], readings[i], byDoc[i], r) })
}

// find returns the phrases that the window sees. Those in its margins are only there to be linked to.
func (s *states) find(w encoder.Window, offset int, threshold float64) []placed {
	w.Core = w.Seen
	spans := candidates(w)
	var mentions []placed
	for i, logit := range s.foundLogits(shifted(spans, offset)).Data {
		if p := s.Calibration.Probability(logit); p >= threshold {
			mentions = append(mentions, placed{tokens: spans[i], score: p})
		}
	}
	return choose(mentions)
}

func shifted(spans []nn.Range, offset int) []nn.Range {
	rows := make([]nn.Range, len(spans))
	for i, span := range spans {
		rows[i] = span.Shift(offset)
	}
	return rows
}

// rowsOf returns the mentions' token rows, as far as the window sees them.
func rowsOf(w encoder.Window, mentions []placed, offset int) []nn.Range {
	rows := make([]nn.Range, len(mentions))
	for i, m := range mentions {
		rows[i] = m.tokens.Within(w.Seen).Shift(offset)
	}
	return rows
}

// describe types and links the mentions that start in the window's core.
func (s *states) describe(w encoder.Window, offset int, mentions []placed) finding {
	f := finding{mentions: startingIn(mentions, w.Core)}
	types := s.typeLogits(rowsOf(w, f.mentions, offset))
	for i := range f.mentions {
		f.mentions[i].types = nn.Probabilities(types.Row(i))
	}
	if len(s.labels.Relations) == 0 {
		return f
	}
	pairs := pairsOf(w, mentions, offset)
	logits := s.linkLogits(pairs)
	for i, p := range pairs {
		class, score := likeliest(nn.Probabilities(logits.Row(i))[1:])
		if relation := s.labels.Relations[class/2]; score >= s.LinkThreshold && (relation != text.SynonymOf || !p.enumerated(w, offset)) {
			l := link{mentions[p.a], mentions[p.b], relation, score}
			if class%2 == 1 {
				l.from, l.to = l.to, l.from
			}
			f.links = append(f.links, l)
		}
	}
	return f
}

func likeliest(p []float32) (class int, score float64) {
	class = max(0, slices.Index(p, slices.Max(p)))
	return class, float64(p[class] / max(1, kernel.Sum(p)))
}

// assemble writes what a document's windows found into it.
func (n *network) assemble(doc *text.Document, reading *encoder.Reading, f finding, r Request) {
	locate := func(m placed) (int, bool) { return m.index, true }
	if !r.SpansGiven {
		f.mentions = choose(f.mentions) // neighbouring windows may disagree about where a phrase ends
		doc.Phrases = make([]text.Phrase, len(f.mentions))
		for i, m := range f.mentions {
			span := reading.SpanOf(m.tokens)
			doc.Phrases[i], f.mentions[i].index = text.Phrase{Span: span, Text: span.In(doc.Text), Score: m.score}, i
		}
		locate = func(m placed) (int, bool) { return slices.BinarySearchFunc(f.mentions, m, byPosition) }
	}

	doc.Relations = nil
	for _, l := range f.links {
		from, okFrom := locate(l.from)
		to, okTo := locate(l.to)
		if okFrom && okTo {
			doc.Relations = append(doc.Relations, text.Relation{Type: l.relation, From: from, To: to, Score: l.score})
		}
	}
	if !r.TypesGiven {
		n.assignTypes(doc, f.mentions, r.SpansGiven)
	}
	doc.Relations = slices.DeleteFunc(doc.Relations, func(r text.Relation) bool {
		return n.SameType && doc.Phrases[r.From].Type != doc.Phrases[r.To].Type
	})
	slices.SortStableFunc(doc.Relations, func(a, b text.Relation) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
}

// assignTypes gives one type to all mentions of a term, and to terms that must agree because they are related,
// by the mean of their probabilities. With scoreTypes, that mean also becomes each phrase's score.
func (n *network) assignTypes(doc *text.Document, mentions []placed, scoreTypes bool) {
	leaders := make([]int, len(doc.Phrases)) // a union-find forest
	leader := func(i int) int {
		for ; leaders[i] != i; i = leaders[i] {
			leaders[i] = leaders[leaders[i]]
		}
		return i
	}
	firstWithKey := map[string]int{}
	for i, p := range doc.Phrases {
		key := Key(p.Text)
		if _, seen := firstWithKey[key]; !seen {
			firstWithKey[key] = i
		}
		leaders[i] = firstWithKey[key]
	}
	for _, r := range doc.Relations {
		if n.SameType && r.Score >= 0.5 {
			leaders[leader(r.From)] = leader(r.To)
		}
	}

	types := len(n.labels.Phrases)
	sums := kernel.Dense(make([]float32, len(doc.Phrases)*types), len(doc.Phrases), types)
	for _, m := range mentions {
		kernel.AddScaled(sums.Row(leader(m.index)), m.types, 1)
	}
	for i := range doc.Phrases {
		class, score := likeliest(sums.Row(leader(i)))
		doc.Phrases[i].Type = n.labels.Phrases[class]
		if scoreTypes {
			doc.Phrases[i].Score = score
		}
	}
}
