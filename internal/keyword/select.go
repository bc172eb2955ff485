package keyword

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// DefaultTop is the length of a list of keywords, unless the caller asks for another.
const DefaultTop = 10

// Selection says which keywords a document gets.
type Selection struct {
	Top   int // zero for DefaultTop
	Never keyphrase.Exclusions
}

// unscored is the logit of a mention that cannot make a keyword.
var unscored = float32(math.Inf(-1))

// keywords returns the best terms, given a logit for each.
func (s Selection) keywords(x *index, logits []float32) []text.Keyword {
	ranked := make([]int, 0, len(x.terms))
	for term, logit := range logits {
		if logit != unscored {
			ranked = append(ranked, term)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(logits[b], logits[a]) })

	mentions := x.mentionsByTerm()
	taken := make([]bool, len(x.Tokens)) // by a better keyword
	shown := map[string]bool{}
	keywords := []text.Keyword{}
	for _, term := range ranked {
		if len(keywords) == cmp.Or(s.Top, DefaultTop) {
			break
		}
		if !standsAlone(mentions[term], taken) {
			continue
		}
		spelling := x.commonestSpelling(mentions[term])
		stem := x.language.stem(spelling)
		if shown[stem] {
			continue
		}
		shown[stem] = true
		for _, m := range mentions[term] {
			for token := m.tokens.Lo; token < m.tokens.Hi; token++ {
				taken[token] = true
			}
		}
		if !slices.ContainsFunc(mentions[term], func(m mention) bool { return s.Never.Has(x.Form(m.tokens)) }) {
			keyword := text.Keyword{Text: spelling, Score: nn.Sigmoid(logits[term]), Spans: x.spansOf(mentions[term])}
			keywords = append(keywords, keyword)
		}
	}
	return keywords
}

// standsAlone reports whether the term is mentioned anywhere but within better keywords.
func standsAlone(mentions []mention, taken []bool) bool {
	hasFreeToken := func(m mention) bool { return slices.Contains(taken[m.tokens.Lo:m.tokens.Hi], false) }
	return slices.ContainsFunc(mentions, hasFreeToken)
}

func (x *index) mentionsByTerm() [][]mention {
	all, byTerm := make([]mention, len(x.mentions)), make([][]mention, len(x.terms))
	for i, t := range x.terms {
		byTerm[i], all = all[:0:t.count], all[t.count:]
	}
	for _, m := range x.mentions {
		byTerm[m.term] = append(byTerm[m.term], m)
	}
	return byTerm
}

// commonestSpelling prefers the long form to an abbreviation. Capitals that may only be those of a title, or of the
// start of a sentence, count for less.
func (x *index) commonestSpelling(mentions []mention) (best string) {
	votes := map[string]float64{}
	for _, m := range mentions {
		form, weight := strings.Join(strings.Fields(x.Form(m.tokens)), " "), 1.0
		first := m.tokens.Lo
		switch {
		case m.abbreviated:
			weight = 1e-9
		case first == 0 || first < x.TitleTokens || x.Tokens[first-1].Sentence != x.Tokens[first].Sentence:
			weight = 0.4
		}
		votes[form] += weight
		if votes[form] > votes[best] {
			best = form
		}
	}
	return best
}

// spansOf returns the places of the mentions that are in the text, and not in the title.
func (x *index) spansOf(mentions []mention) []text.Span {
	spans := []text.Span{}
	for _, m := range mentions {
		span := x.SpanOf(m.tokens)
		if m.tokens.Lo >= x.TitleTokens && (len(spans) == 0 || !spans[len(spans)-1].Overlaps(span)) {
			spans = append(spans, span)
		}
	}
	return spans
}
