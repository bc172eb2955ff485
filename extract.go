package salient

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/sys/parallel"
	"github.com/salient/salient/text"
)

// Extract finds, types and links the keyphrases of s.
func (m *Model) Extract(ctx context.Context, s string, opts KeyphraseOptions) (text.Document, error) {
	return only(m.ExtractAll(ctx, []text.Document{{Text: s}}, opts))
}

// ExtractAll is Extract for many documents, on all cores. It returns marked copies, in order.
// The Phrases that a document has are used as opts.Given says; its Relations and Summary are replaced. A copy
// shares its Words with the original.
func (m *Model) ExtractAll(ctx context.Context, docs []text.Document, opts KeyphraseOptions) ([]text.Document, error) {
	extractor, err := m.extractor()
	if err = cmp.Or(opts.Validate(), err); err != nil {
		return nil, err
	}
	labels := m.file.Parts[text.Keyphrases].Labels
	for _, name := range opts.Types {
		if opts.Given != GivenPhrases && !slices.ContainsFunc(labels.Phrases, func(t string) bool { return strings.EqualFold(t, name) }) {
			return nil, fmt.Errorf("%w: the model has no type %q; its types are %s", ErrOption, name, strings.Join(labels.Phrases, ", "))
		}
	}
	docs = slices.Clone(docs)
	for i := range docs {
		if docs[i].Phrases, err = givenPhrases(docs[i], opts.Given); err != nil {
			return nil, err
		}
	}
	err = extractor.Extract(ctx, docs, keyphrase.Request{
		SpansGiven: opts.Given != GivenNothing,
		TypesGiven: opts.Given == GivenPhrases,
		Threshold:  cmp.Or(opts.Threshold, labels.Threshold),
	})
	if err == nil {
		err = parallel.Each(ctx, len(docs), func(i int) {
			doc := &docs[i]
			if opts.Given == GivenNothing {
				keyphrase.Mend(doc)
			}
			keyphrase.Filter{Types: opts.Types, Never: opts.Never, Flat: opts.Flat}.Apply(doc)
			if doc.Summary = keyphrase.Summarize(*doc); opts.Top > 0 {
				doc.Summary = doc.Summary[:min(opts.Top, len(doc.Summary))]
			}
		})
	}
	if err != nil {
		return nil, err
	}
	return docs, nil
}

// givenPhrases returns a copy of what is to be kept of the document's phrases, in order.
func givenPhrases(doc text.Document, given Given) ([]text.Phrase, error) {
	if given == GivenNothing {
		return nil, nil
	}
	if err := checkPhrases(doc, given == GivenPhrases); err != nil {
		return nil, err
	}
	phrases := slices.Clone(doc.Phrases)
	for i, p := range phrases {
		phrases[i].Text, phrases[i].Score = p.In(doc.Text), cmp.Or(p.Score, 1)
	}
	slices.SortStableFunc(phrases, func(a, b text.Phrase) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	return phrases, nil
}
