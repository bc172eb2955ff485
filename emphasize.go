package salient

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/text"
)

// EmphasisOptions choose which words are stressed. Only Style changes a score. The zero value picks a number
// of words that suits the text's length: one to three on a poster, about one in eight in a long text.
// At most one of Top, Threshold and Rate may be set.
type EmphasisOptions struct {
	// Top stresses this many of the best words.
	Top int
	// Threshold stresses every word that scores at least this.
	Threshold float64
	// Rate stresses this share of the words, spread evenly over the text.
	Rate float64
	// Running says that the text runs on, as captions and articles do: Top then counts within each sentence,
	// and the default is a Rate of one word in eight.
	Running bool
	// Always and Never are words and phrases to stress or to leave alone, whatever they score. They match whole
	// words in any case, and Never wins.
	Always, Never []string
	// Style is the kind of work that the words are stressed for. It defaults to text.Prose for Running text, and to
	// text.Poster for any other. A model that has learnt no styles gives the same scores in all of them.
	Style text.Style
}

// Validate reports the first option that is out of range.
func (o EmphasisOptions) Validate() error {
	set := 0
	for _, isSet := range []bool{o.Top != 0, o.Threshold != 0, o.Rate != 0} {
		if isSet {
			set++
		}
	}
	if set > 1 {
		return fmt.Errorf("%w: top, threshold and rate each decide how many words are stressed; give only one", ErrOption)
	}
	return errors.Join(
		checkTop(o.Top), checkShare("threshold", o.Threshold), checkShare("rate", o.Rate), checkStyle(o.Style),
	)
}

func checkStyle(style text.Style) error {
	if style != "" && !slices.Contains(emphasis.Styles, style) {
		return fmt.Errorf("%w: style is %q; use poster, slide, prose or speech", ErrOption, style)
	}
	return nil
}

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
	part, err := m.partFor(text.Emphasis)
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
			spans := text.Words(doc.Text)
			doc.Words = slices.Grow(doc.Words, len(spans))
			for _, span := range spans {
				doc.Words = append(doc.Words, text.Word{Span: span})
			}
		}
		for j, word := range doc.Words {
			doc.Words[j].Text = word.In(doc.Text)
		}
	}
	if err := part.scorer.Score(ctx, docs); err != nil {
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
