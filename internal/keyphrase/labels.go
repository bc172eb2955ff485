package keyphrase

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// View takes most abstracts in one window. Text without full stops is read in runs no longer than real sentences.
var View = model.View{Cut: encoder.Cut{Limit: 256, Aim: 200, RunOn: 96}}

// lossWeight makes the gradient of a batch about as large as the trainer's clipping allows.
const lossWeight = 4.0 / model.BatchRows

var errNoPhrases = errors.New("the training data has no phrases; " +
	"give a brat folder with .ann files, or JSONL with labels")

// DefaultHeads returns the heads that corpora teach unless they name others. Types that the base has not learnt go to
// its head for types by name, if it has one, since that knows something of them already.
func DefaultHeads(base model.Part, corpora []*model.Corpus) []string {
	spans, hasSpans := base.Head(SpansKind.Name)
	names, hasNames := base.Head(NamesKind.Name)
	known := hasSpans && hasAll(spans.Labels, model.Union(corpora, typesOf))
	if hasNames && (!known || len(names.Labels) > 0) {
		return []string{NamesKind.Name, RelationsKind.Name}
	}
	return []string{SpansKind.Name, RelationsKind.Name}
}

// TypesIn returns the types that the documents' phrases have, in order.
func TypesIn(docs []text.Document) []string {
	types := map[string]bool{}
	for _, doc := range docs {
		for _, p := range doc.Phrases {
			types[p.Type] = true
		}
	}
	return slices.Sorted(maps.Keys(types))
}

func typesOf(c *model.Corpus) []string     { return c.Types }
func relationsOf(c *model.Corpus) []string { return c.Relations }

func hasAll(set, members []string) bool {
	return !slices.ContainsFunc(members, func(m string) bool { return !slices.Contains(set, m) })
}

// cutAtRandom cuts a document anew for each epoch, so that the model meets lone sentences as well as paragraphs.
func cutAtRandom(n *model.Network, c *model.Corpus, doc int, random *rand.Rand) []model.Example {
	const shortest, slack = 20, 80
	cut := n.Cut
	cut.Aim = shortest + random.IntN(max(1, cut.Aim-shortest))
	cut.Limit = min(cut.Aim+slack, cut.Limit)
	return model.EachAlone(n.Encoder.Windows(n.Read(c.Docs[doc], c.Style), doc, cut))
}

// labelled returns the phrases of the window's document that are of the corpus's types, by position.
func labelled(w encoder.Window, c *model.Corpus) []placed {
	phrases := c.Docs[w.Doc].Phrases
	return slices.DeleteFunc(place(w.Reading, phrases), func(m placed) bool {
		_, annotated := slices.BinarySearch(c.Types, phrases[m.index].Type)
		return !annotated
	})
}

// likely drops the mentions that are too doubtful to learn types and relations on, and all but the first of a span's.
func likely(mentions []placed) []placed {
	const leastScore = 0.15
	mentions = slices.CompactFunc(slices.Clone(mentions), func(a, b placed) bool { return a.tokens == b.tokens })
	return slices.DeleteFunc(mentions, func(m placed) bool { return m.score < leastScore })
}

// warnOfMisfits counts the labels whose spans are not whole tokens.
func warnOfMisfits(c *model.Corpus) {
	var all, snapped, dropped int
	for _, doc := range c.Docs {
		var r encoder.Reading
		for _, span := range text.Tokens(doc.Text) {
			r.Tokens = append(r.Tokens, encoder.Token{Span: span, Form: span.In(doc.Text)})
		}
		for _, p := range doc.Phrases {
			all++
			if tokens := snap(&r, p.Span); tokens.Len() == 0 {
				dropped++
			} else if r.SpanOf(tokens) != p.Span {
				snapped++
			}
		}
	}
	if snapped+dropped > 0 {
		c.Warn(fmt.Sprintf("of %d spans, %d snapped to whole words and %d dropped for covering no word",
			all, snapped, dropped))
	}
}
