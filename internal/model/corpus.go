package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/text"
)

// Corpus is labelled documents, and what their labels speak for.
type Corpus struct {
	Docs []text.Document
	// Heads names the heads that the corpus teaches. It says nothing to the others.
	Heads []string
	// Weight is how often each document is learnt in an epoch. A fraction draws that share of them.
	Weight float64
	Style  text.Style
	// Types and Relations are the labels that the corpus annotates, in order. A span or a pair that it leaves unmarked
	// has none of these, and may have any other.
	Types, Relations []string
	// Synonyms gives other names for some of the types.
	Synonyms map[string][]string
	// Peers are all the corpora that the run learns.
	Peers []*Corpus

	// Warn hears of labels that had to be changed.
	Warn func(message string)
}

// Teaches reports whether the corpus teaches the named head.
func (c *Corpus) Teaches(head string) bool { return slices.Contains(c.Heads, head) }

// Teaching returns those of the corpora that teach the named head.
func Teaching(corpora []*Corpus, head string) []*Corpus {
	return slices.DeleteFunc(slices.Clone(corpora), func(c *Corpus) bool { return !c.Teaches(head) })
}

// draw returns the indexes of the documents for one epoch.
func (c *Corpus) draw(random *rand.Rand) []int {
	wanted := max(1, int(math.Round(c.Weight*float64(len(c.Docs)))))
	var drawn []int
	for len(c.Docs) > 0 && len(drawn) < wanted {
		order := random.Perm(len(c.Docs))
		drawn = append(drawn, order[:min(len(order), wanted-len(drawn))]...)
	}
	return drawn
}

// Documents returns the documents of all the corpora, in order.
func Documents(corpora []*Corpus) (docs []text.Document) {
	for _, c := range corpora {
		docs = append(docs, c.Docs...)
	}
	return docs
}

// Union returns the labels that any of the corpora annotates, in order.
func Union(corpora []*Corpus, labels func(*Corpus) []string) (all []string) {
	for _, c := range corpora {
		all = append(all, labels(c)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
