package salient

import (
	"context"
	"slices"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/text"
)

// Emphasize scores every word of s and picks the ones to stress.
func (m *Model) Emphasize(ctx context.Context, s string, opts EmphasisOptions) (text.Document, error) {
	return only(m.EmphasizeAll(ctx, []text.Document{{Text: s}}, opts))
}

// EmphasizeAll is Emphasize for many documents, on all cores. It returns marked copies, in order.
// Of a document that already has Words, it reads the whole text and scores just those. A copy shares its
// other lists with the original.
func (m *Model) EmphasizeAll(ctx context.Context, docs []text.Document, opts EmphasisOptions) ([]text.Document, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	scorer, err := m.scorer()
	if err != nil {
		return nil, err
	}
	docs = slices.Clone(docs)
	for i := range docs {
		doc := &docs[i]
		if err := checkWords(*doc); err != nil {
			return nil, err
		}
		if doc.Words = slices.Clone(doc.Words); len(doc.Words) == 0 {
			for _, span := range text.Words(doc.Text) {
				doc.Words = append(doc.Words, text.Word{Span: span})
			}
		}
		for j, word := range doc.Words {
			doc.Words[j].Text = word.In(doc.Text)
		}
	}
	if err := scorer.Score(ctx, docs); err != nil {
		return nil, err
	}
	for i := range docs {
		emphasis.Select(&docs[i], emphasis.Selection(opts))
	}
	return docs, nil
}

func only(docs []text.Document, err error) (text.Document, error) {
	if err != nil {
		return text.Document{}, err
	}
	return docs[0], nil
}
