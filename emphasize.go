package salient

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/text"
)

// EmphasisOptions choose which words are stressed. Only Style changes a score. The zero value picks the words that
// stand out, in whole names, terms and phrasal verbs, and with any negation that they need to keep their meaning.
// Top, Threshold and Rate go by the scores alone.
// At most one of Top, Threshold and Rate may be set.
type EmphasisOptions struct {
	// Top stresses this many of the best words.
	Top int
	// Threshold stresses every word that scores at least this.
	Threshold float64
	// Rate stresses this share of the words, spread evenly over the text.
	Rate float64
	// Running says that the text runs on, as captions and articles do: Top then counts within each sentence.
	Running bool
	// Always and Never are words and phrases to stress or to leave alone, whatever they score. They match whole
	// words in any case, and Never wins.
	Always, Never []string
	// Style is the kind of work that the words are stressed for. It defaults to text.Prose for Running text and for
	// any of more than 40 words, and else to text.Poster. For a style that it has not learnt, a model gives the scores
	// of the first that it did.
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
		return optionError("top, threshold and rate each decide how many words are stressed; give only one")
	}
	return errors.Join(
		checkTop(o.Top), checkShare("threshold", o.Threshold), checkShare("rate", o.Rate), checkStyle(o.Style),
	)
}

func checkStyle(style text.Style) error {
	if style != "" && !slices.Contains(emphasis.Styles, style) {
		return optionError("style is %q; use poster, slide, prose or speech", style)
	}
	return nil
}

// Emphasize scores every word of s and picks the ones to stress.
func (m *Model) Emphasize(ctx context.Context, s string, opts EmphasisOptions) (text.Document, error) {
	return only(m.EmphasizeAll(ctx, []text.Document{{Text: s}}, opts))
}

// EmphasizeAll is Emphasize for many documents, on all cores. It returns marked copies, in order.
// Of a document that already has Words, it reads the whole text and scores just those. A copy shares its
// other lists with the original. Text that the model cannot read gives a [LanguageError].
func (m *Model) EmphasizeAll(ctx context.Context, docs []text.Document, opts EmphasisOptions) ([]text.Document, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	part, err := m.partFor(text.Emphasis)
	if err != nil {
		return nil, err
	}
	return markReadable(part.Part, docs, func(docs []text.Document) error { return m.emphasize(ctx, docs, opts) })
}

func (m *Model) emphasize(ctx context.Context, docs []text.Document, opts EmphasisOptions) error {
	for i := range docs {
		doc := &docs[i]
		if err := cmp.Or(checkWords(*doc), checkLayout(*doc)); err != nil {
			return err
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
	marker := emphasis.Marker{Scorer: m.scorerFor, Units: smallTagger}
	return marker.Mark(ctx, docs, emphasis.Selection(opts))
}

// scorerFor returns the parts that have learnt the style, as an ensemble if there are several. If none has, it returns
// the first part for emphasis.
func (m *Model) scorerFor(style text.Style) (emphasis.Scorer, error) {
	var scorers []emphasis.Scorer
	for _, part := range m.parts {
		if !slices.Contains(emphasis.Learnt(part.Part), style) {
			continue
		}
		loaded, err := part.load()
		if err != nil {
			return nil, err
		}
		scorers = append(scorers, loaded.scorer)
	}
	if len(scorers) > 0 {
		return emphasis.Combine(scorers), nil
	}
	first, err := m.partFor(text.Emphasis)
	if err != nil {
		return nil, err
	}
	return first.scorer, nil
}

// smallTagger tells the units of a text to the models that have not learnt them.
func smallTagger() (*emphasis.Tagger, error) {
	small, err := Load(context.Background(), Small) // it is built in, so nothing waits
	if err != nil {
		return nil, err
	}
	part, err := small.partFor(text.Emphasis)
	if err != nil {
		return nil, err
	}
	return part.scorer.(*emphasis.Tagger), nil
}

func only(docs []text.Document, err error) (text.Document, error) {
	if err != nil {
		return text.Document{}, err
	}
	return docs[0], nil
}
