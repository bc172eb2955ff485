package keyphrase

import (
	"cmp"
	"slices"

	"github.com/salient/salient/text"
)

// Mend corrects the phrases that a model found in doc, where rules know better than it can. It drops those in
// [Boilerplate], and makes a part of a chemical's or a species' name the whole name. The relations of such a part say
// nothing about the whole, so they go.
func Mend(doc *text.Document) {
	if len(doc.Phrases) == 0 {
		return
	}
	boilerplate, names := FindBoilerplate(doc.Text), wholeNames(doc.Text)
	var phrases []text.Phrase
	for _, p := range doc.Phrases {
		if !boilerplate.Overlaps(p.Span) {
			p.Span = widened(p.Span, names)
			p.Text = p.In(doc.Text)
			phrases = append(phrases, p)
		}
	}
	slices.SortStableFunc(phrases, func(a, b text.Phrase) int {
		return cmp.Or(compareSpans(a, b.Span), cmp.Compare(b.Score, a.Score))
	})
	phrases = slices.CompactFunc(phrases, func(a, b text.Phrase) bool { return a.Span == b.Span })

	var relations []text.Relation
	for _, r := range doc.Relations {
		from, hasFrom := slices.BinarySearchFunc(phrases, doc.Phrases[r.From].Span, compareSpans)
		to, hasTo := slices.BinarySearchFunc(phrases, doc.Phrases[r.To].Span, compareSpans)
		if hasFrom && hasTo {
			r.From, r.To = from, to
			relations = append(relations, r)
		}
	}
	doc.Phrases, doc.Relations = phrases, relations
}

func compareSpans(p text.Phrase, span text.Span) int {
	return cmp.Or(cmp.Compare(p.Start, span.Start), cmp.Compare(p.End, span.End))
}
