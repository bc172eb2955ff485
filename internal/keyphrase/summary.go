package keyphrase

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// Summarize returns the terms of [Merge] with their scores, best first.
func Summarize(doc text.Document) []text.Term {
	s := summarizer{doc: doc, mentions: mentionsOf(doc), definitions: Definitions(doc.Text)}
	terms := s.merge()
	for i, n := range s.occurrences(terms) {
		terms[i].Score = s.score(terms[i], n)
	}
	slices.SortStableFunc(terms, func(a, b text.Term) int { return cmp.Compare(b.Score, a.Score) })
	return terms
}

// Merge makes one term of the phrases of doc that have one [Key] or abbreviate each other. The terms are in the
// order of their first mentions, and have no scores. It takes the text's [Definitions], which are costly to find twice.
func Merge(doc text.Document, definitions []Definition) []text.Term {
	return summarizer{doc: doc, mentions: mentionsOf(doc), definitions: definitions}.merge()
}

func (s summarizer) merge() []text.Term {
	longForms := s.longForms()
	terms := []text.Term{}
	index := map[string]int{}
	for i := range s.mentions {
		m := &s.mentions[i]
		if long, ok := longForms[m.key]; ok {
			m.key, m.long = Key(long), long
		}
		if _, seen := index[m.key]; !seen {
			index[m.key] = len(terms)
			terms = append(terms, text.Term{})
		}
		t := &terms[index[m.key]]
		t.Mentions = append(t.Mentions, i)
	}
	for i := range terms {
		s.describe(&terms[i])
	}
	return terms
}

type summarizer struct {
	doc         text.Document
	mentions    []mention // parallel to doc.Phrases
	definitions []Definition
}

type mention struct {
	form, key string
	short     string // the abbreviation that the phrase itself ends with, if any
	nested    bool   // inside a longer phrase
	long      string // what it stands for, if it is an abbreviation that the document defines
}

func mentionsOf(doc text.Document) []mention {
	mentions := make([]mention, len(doc.Phrases))
	known := map[string]mention{}
	reach := 0
	for i, p := range doc.Phrases {
		m, ok := known[p.Text]
		if !ok {
			m.form, m.short = splitDefinition(text.Tidy(p.Text))
			m.key = Key(m.form)
			known[p.Text] = m
		}
		m.nested = p.End <= reach || i+1 < len(doc.Phrases) && doc.Phrases[i+1].Start == p.Start
		mentions[i] = m
		reach = max(reach, p.End)
	}
	return mentions
}

// longForms maps the key of each abbreviation to its long form, which need not be marked. One that is defined twice
// keeps its first meaning, so that it never merges two long forms. Synonyms that are no abbreviations stay apart: a
// wrong link would hide a term.
func (s summarizer) longForms() map[string]string {
	longForms := map[string]string{}
	define := func(shortKey, long string) {
		if _, defined := longForms[shortKey]; !defined && shortKey != Key(long) {
			longForms[shortKey] = long
		}
	}
	for _, pair := range Abbreviations(s.doc) {
		define(s.mentions[pair[1]].key, s.mentions[pair[0]].form)
	}
	for _, m := range s.mentions {
		if m.short != "" {
			define(Key(m.short), m.form)
		}
	}
	for _, r := range s.doc.Relations {
		short, long := s.mentions[r.From], s.mentions[r.To]
		if len(short.form) > len(long.form) {
			short, long = long, short
		}
		if r.Type == text.SynonymOf && Abbreviates(short.form, long.form) {
			define(short.key, long.form)
		}
	}
	for _, d := range s.definitions {
		define(Key(d.Short), d.Long)
	}
	return longForms
}

// describe gives a term its commonest full form and its best supported type.
func (s summarizer) describe(t *text.Term) {
	var forms, types weightedVote
	for _, i := range t.Mentions {
		m, p := s.mentions[i], s.doc.Phrases[i]
		switch first, _ := utf8.DecodeRuneInString(m.form); {
		case m.long != "":
			forms.add(m.long, 0)
		case unicode.IsUpper(first): // perhaps only because it starts a sentence
			forms.add(m.form, 0.75)
		default:
			forms.add(m.form, 1)
		}
		types.add(p.Type, p.Score)
	}
	t.Text, t.Type = forms.winner, types.winner
}

// score counts half for an occurrence that is inside a longer phrase or was not marked. A model often marks a name
// only where it is introduced, and the text still shows how often it comes back.
func (s summarizer) score(t text.Term, occurrences int) float64 {
	confidence, count := 0.0, float64(max(0, occurrences-len(t.Mentions)))/2
	for _, i := range t.Mentions {
		confidence = max(confidence, s.doc.Phrases[i].Score)
		count++
		if s.mentions[i].nested {
			count -= 0.5
		}
	}
	position := float64(s.doc.Phrases[t.Mentions[0]].Start) / float64(max(1, len(s.doc.Text)))
	return confidence * prominence(t.Text, count, position)
}

// prominence says, in 0..1, how much a term looks like one of a document's keywords: it comes back, it comes early
// (position is in 0..1), and it is neither a lone common word nor a clause.
func prominence(term string, count, position float64) float64 {
	frequency := 1 - 0.4/(0.5+count/2)
	earliness := 1 - 0.3*position
	shape := 1.0
	words := strings.Count(term, " ") + 1
	afterInitial := term[min(1, len(term)):]
	switch {
	case words == 1 && strings.TrimFunc(afterInitial, unicode.IsLower) == "":
		shape = 0.75
	case words > 4:
		shape = 4 / float64(words)
	}
	return frequency * earliness * shape
}

// weightedVote finds the choice with the greatest total weight. Of equal ones, the first to get there wins.
type weightedVote struct {
	totals map[string]float64
	winner string
}

func (v *weightedVote) add(choice string, weight float64) {
	if v.totals == nil {
		v.totals, v.winner = map[string]float64{}, choice
	}
	v.totals[choice] += weight
	if v.totals[choice] > v.totals[v.winner] {
		v.winner = choice
	}
}
