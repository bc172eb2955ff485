package salient

import (
	"context"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/text"
)

// Keywords says what s is about, in a short ranked list. [Model.Extract], by contrast, marks every term where it
// stands.
func (m *Model) Keywords(ctx context.Context, s string, opts KeywordOptions) (text.Document, error) {
	return only(m.KeywordsAll(ctx, []text.Document{{Text: s}}, opts))
}

// KeywordsAll is Keywords for many documents, on all cores. A document's Title counts too. It returns marked copies,
// in order, which share their other lists with the originals.
// Text that the model cannot read gives a [LanguageError].
func (m *Model) KeywordsAll(ctx context.Context, docs []text.Document, opts KeywordOptions) ([]text.Document, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	part, err := m.partFor(text.Keywords)
	if err != nil {
		return nil, err
	}
	selection := keyword.Selection{Top: opts.Top, Never: keyphrase.Exclude(opts.Never)}
	return markReadable(part.Part, docs, func(docs []text.Document) error {
		return part.keywords.Extract(ctx, docs, selection)
	})
}
