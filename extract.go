package salient

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/sys/parallel"
	"github.com/salient/salient/text"
)

// Extract finds, types and links the keyphrases of s.
func (m *Model) Extract(ctx context.Context, s string, opts KeyphraseOptions) (text.Document, error) {
	return only(m.ExtractAll(ctx, []text.Document{{Text: s}}, opts))
}

// ExtractAll is Extract for many documents, on all cores. It returns marked copies, in order.
// The Phrases that a document has are used as opts.Given says; its Relations and Summary are replaced. A model that
// gives keywords also sets Keywords, in the same pass of its encoder where it can. A copy shares its Words with the
// original. Text that the model cannot read gives a [LanguageError].
func (m *Model) ExtractAll(ctx context.Context, docs []text.Document, opts KeyphraseOptions) ([]text.Document, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	part, err := m.partForPhrases(opts)
	if err != nil {
		return nil, err
	}
	return markReadable(part.Part, docs, func(docs []text.Document) error { return m.extract(ctx, part, docs, opts) })
}

func (m *Model) extract(ctx context.Context, part *loadedPart, docs []text.Document, opts KeyphraseOptions) error {
	var err error
	for i := range docs {
		if docs[i].Phrases, err = givenPhrases(docs[i], opts.Given); err != nil {
			return err
		}
		docs[i].Keywords = nil
	}
	filter := keyphrase.Filter{Types: opts.Types, Never: keyphrase.Exclude(opts.Never), Flat: opts.Flat}
	request := keyphrase.Request{
		SpansGiven: opts.Given != GivenNothing,
		TypesGiven: opts.Given == GivenPhrases,
		Threshold:  opts.Threshold,
		Labels:     opts.Labels,
	}
	if request.Members, err = m.extractorsBesides(part); err != nil {
		return err
	}
	if err := m.extractWithKeywords(ctx, part, docs, request, keyword.Selection{Never: filter.Never}); err != nil {
		return err
	}
	return parallel.Each(ctx, len(docs), func(i int) {
		doc := &docs[i]
		if opts.Given == GivenNothing {
			keyphrase.Mend(doc)
		}
		filter.Apply(doc)
		doc.Summary = keyphrase.Summarize(*doc)
		if opts.Top > 0 {
			doc.Summary = doc.Summary[:min(opts.Top, len(doc.Summary))]
		}
	})
}

// extractWithKeywords takes the keywords from the part that finds the phrases, or else from another, if the model has
// one.
func (m *Model) extractWithKeywords(
	ctx context.Context, part *loadedPart, docs []text.Document, request keyphrase.Request, selection keyword.Selection,
) error {
	if part.keywords != nil {
		request.Along = append(request.Along, part.keywords.Prediction(docs, selection))
		return part.extractor.Extract(ctx, docs, request)
	}
	if err := part.extractor.Extract(ctx, docs, request); err != nil {
		return err
	}
	other, ok := m.find(func(p model.Part) bool { return p.Serves(text.Keywords) })
	if !ok {
		return nil
	}
	loaded, err := other.load()
	if err != nil {
		return err
	}
	return loaded.keywords.Extract(ctx, docs, selection)
}

// extractorsBesides returns those of the model's other parts for phrases, with which that part makes an ensemble.
func (m *Model) extractorsBesides(first *loadedPart) (others []keyphrase.Extractor, err error) {
	for _, part := range m.parts {
		if !part.Serves(text.Keyphrases) {
			continue
		}
		loaded, err := part.load()
		if err != nil {
			return nil, err
		}
		if loaded != first {
			others = append(others, loaded.extractor)
		}
	}
	return others, nil
}

// partForPhrases returns the part that can give the types which the options name.
func (m *Model) partForPhrases(opts KeyphraseOptions) (*loadedPart, error) {
	part, err := m.partFor(text.Keyphrases)
	if err != nil {
		return nil, err
	}
	types := defaultTypes(part.Part).Labels
	if len(opts.Labels) > 0 {
		types = opts.Labels
		named, ok := m.find(func(p model.Part) bool {
			_, ok := p.Head(keyphrase.NamesKind.Name)
			return ok
		})
		if !ok {
			return nil, optionError("the model %s takes no labels, and knows only its own types; "+
				"use %q, or a model that was trained from it",
				m.name, Small)
		}
		if part, err = named.load(); err != nil {
			return nil, err
		}
	}
	for _, name := range opts.Types {
		known := slices.ContainsFunc(types, func(t string) bool { return strings.EqualFold(t, name) })
		if !known && opts.Given != GivenPhrases {
			return nil, optionError("the model has no type %q; its types are %s", name, strings.Join(types, ", "))
		}
	}
	return part, nil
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
