package main

import (
	"slices"
	"strings"

	"github.com/salient/salient/internal/emphasis"
)

// labellers return a label for each token, or nil for a sentence that has nothing to teach.
var labellers = map[string]func(sentence) []bool{"units": units, "phrasal": phrasal, "negation": negation}

// units marks the tokens that go on with the unit of the one before.
func units(s sentence) []bool {
	labels := make([]bool, len(s.tokens))
	for i := 1; i < len(labels); i++ {
		labels[i] = s.tokens[i].inName || s.joined(i-1, i)
	}
	return labels
}

// joined reports whether the tree binds two neighbours.
func (s sentence) joined(left, right int) bool {
	l, r := s.tokens[left], s.tokens[right]
	switch {
	case r.relation == "flat" || r.relation == "fixed" || r.relation == "goeswith":
		return r.head == left || r.head == l.head
	case s.isParticle(right):
		return r.head == left
	case l.relation == "compound":
		return l.head == right || l.class == "PROPN" && r.class == "PROPN" && l.head == r.head
	case l.relation == "amod": // as in "South Korea"
		return l.head == right && r.class == "PROPN" && l.form != strings.ToLower(l.form)
	}
	return l.relation == "nummod" && l.head == right || r.relation == "nummod" && r.head == left
}

// isParticle also accepts an adverb such as the one in "look back", which the treebank does not count as a particle.
func (s sentence) isParticle(i int) bool {
	t := s.tokens[i]
	if t.head < 0 || t.head > i || s.tokens[t.head].class != "VERB" {
		return false
	}
	return t.relation == "compound:prt" || t.relation == "advmod" && emphasis.IsParticle(t.form)
}

// phrasal marks the verb and the particle of each phrasal verb, in the sentences that have a word which could be one.
func phrasal(s sentence) []bool {
	if !slices.ContainsFunc(s.tokens, func(t token) bool { return emphasis.IsParticle(t.form) }) {
		return nil
	}
	labels := make([]bool, len(s.tokens))
	for i, t := range s.tokens {
		if s.isParticle(i) {
			labels[i], labels[t.head] = true, true
		}
	}
	return labels
}

// negation marks the tokens after each negation that lie in its scope, in the sentences that have one.
func negation(s sentence) (labels []bool) {
	for cue, t := range s.tokens {
		if !emphasis.IsNegation(t.form) {
			continue
		}
		if labels == nil {
			labels = make([]bool, len(s.tokens))
		}
		if t.class == "INTJ" { // the answer "No, ..."
			continue
		}
		negated := s.negatedBy(cue)
		for i := cue + 1; i < len(labels); i++ {
			labels[i] = labels[i] || s.inScope(i, negated, cue)
		}
	}
	return labels
}

// negatedBy returns the head of what a negation negates. That is the whole clause for a subject as in "no dogs bark".
func (s sentence) negatedBy(cue int) int {
	negated := cue
	if t := s.tokens[cue]; t.head >= 0 && t.class != "PRON" {
		negated = t.head
	}
	if t := s.tokens[negated]; t.head >= 0 && strings.HasPrefix(t.relation, "nsubj") {
		return t.head
	}
	return negated
}

// inScope reports whether token i hangs from the negated one by arcs that a negation passes along.
func (s sentence) inScope(i, negated, cue int) bool {
	for ; i != negated; i = s.tokens[i].head {
		if s.tokens[i].head < 0 || i > cue && s.tokens[i].head == negated && s.standsAlone(i) {
			return false
		}
	}
	return true
}

// standsAlone reports whether a token heads a clause or a phrase that is asserted, whatever negates its governor.
func (s sentence) standsAlone(i int) bool {
	switch s.tokens[i].relation {
	case "advcl", "advcl:relcl", "parataxis", "discourse", "vocative", "list", "appos":
		return true
	case "conj":
		return !s.isAlternative(i)
	}
	return false
}

// isAlternative reports whether a conjunct is one of a list that ends in "or", and has no subject of its own.
func (s sentence) isAlternative(conjunct int) bool {
	hasOr := false
	for i, t := range s.tokens {
		if t.head == conjunct && strings.HasPrefix(t.relation, "nsubj") {
			return false
		}
		if t.relation == "cc" && t.head >= conjunct && i < t.head && s.tokens[t.head].head == s.tokens[conjunct].head {
			hasOr = hasOr || strings.EqualFold(t.form, "or") || strings.EqualFold(t.form, "nor")
		}
	}
	return hasOr
}
