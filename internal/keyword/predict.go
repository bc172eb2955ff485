package keyword

import (
	"context"
	"math"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Extract sets the documents' Keywords.
func (h *Head) Extract(ctx context.Context, docs []text.Document, s Selection) error {
	return h.network.Predict(ctx, docs, "", h.Prediction(docs, s))
}

// Prediction returns the work of Extract, for a pass of the encoder that serves other heads too.
func (h *Head) Prediction(docs []text.Document, s Selection) model.Prediction {
	return h.observe(docs, func(doc int, e *evidence) { docs[doc].Keywords = h.ranking.keywords(e, s) })
}

// evidence is what the network makes of a document's candidates.
type evidence struct {
	*index
	// Each mention has a logit of being a keyword, and one of being a whole phrase, from the head that finds those.
	keyword, phrase []float32
}

type observer struct {
	head     *Head
	docs     []text.Document
	evidence []*evidence // [doc]
	finish   func(doc int, e *evidence)
}

func (h *Head) observe(docs []text.Document, finish func(doc int, e *evidence)) *observer {
	return &observer{head: h, docs: docs, evidence: make([]*evidence, len(docs)), finish: finish}
}

func (o *observer) Start(doc int, r *encoder.Reading, _ int) {
	x := newIndex(r, o.docs[doc].Text, languageOf(r))
	n := len(x.mentions)
	o.evidence[doc] = &evidence{index: x, keyword: make([]float32, n), phrase: make([]float32, n)}
}

func (o *observer) Observe(s *model.States) {
	for i, w := range s.Windows {
		e := o.evidence[w.Doc]
		here := e.startingIn(w.Core)
		mentions := e.mentions[here.Lo:here.Hi]
		copy(e.keyword[here.Lo:], o.head.logits(s, i, e.index, mentions).Data)
		if o.head.spans != nil {
			copy(e.phrase[here.Lo:], o.head.spans.Logits(s, rowsOf(s, i, mentions)).Data)
		}
	}
}

func (o *observer) Finish(doc int) {
	o.finish(doc, o.evidence[doc])
	o.evidence[doc] = nil
}

func rowsOf(s *model.States, i int, mentions []mention) []nn.Range {
	rows := make([]nn.Range, len(mentions))
	for j, m := range mentions {
		rows[j] = s.TokenRows(i, m.tokens)
	}
	return rows
}

// ranking weighs the evidence for a term. The head learns from authors, who favour short and general keywords; readers
// and indexers favour whole phrases.
type ranking struct {
	// Mean is the share of the mean of the mentions' logits, beside the best one's.
	Mean float32 `json:"mean"`
	// Phrase multiplies the log of the probability that the term is a whole phrase, where that is highest.
	Phrase float32 `json:"phrase"`
	// Compound is added for a term of several words.
	Compound    float32        `json:"compound"`
	Calibration nn.Calibration `json:"calibration,omitzero"`
}

func (r ranking) keywords(e *evidence, s Selection) []text.Keyword {
	keywords := s.keywords(e.index, r.logits(e))
	for i, k := range keywords {
		keywords[i].Score = r.Calibration.Apply(k.Score)
	}
	return keywords
}

// logits has one for each term.
func (r ranking) logits(e *evidence) []float32 {
	type tally struct {
		best, sum, phrase float32
		compound          bool
	}
	tallies := slices.Repeat([]tally{{best: unscored, phrase: unscored}}, len(e.terms))
	for i, m := range e.mentions {
		t := &tallies[m.term]
		t.sum += e.keyword[i]
		t.phrase = max(t.phrase, e.phrase[i])
		t.compound = t.compound || m.tokens.Len() > 1
		if !m.partOfName {
			t.best = max(t.best, e.keyword[i])
		}
	}
	logits := make([]float32, len(e.terms))
	for term, t := range tallies {
		logits[term] = t.best
		if t.best == unscored {
			continue
		}
		logits[term] += r.Mean * (t.sum/float32(e.terms[term].count) - t.best)
		logits[term] += r.Phrase * float32(math.Log(nn.Sigmoid(t.phrase)))
		if t.compound {
			logits[term] += r.Compound
		}
	}
	return logits
}
