package keyphrase

import (
	"context"
	"slices"

	"github.com/salient/salient/text"
)

// Typer is a model that does no more than type phrases. It is safe for concurrent use.
type Typer interface {
	// Type sets the Type of each of the documents' Phrases, and its Score to the probability of that type.
	Type(ctx context.Context, docs []text.Document) error
}

// Retyping makes an Extractor of a Typer, with another model to find the spans. It gives no relations.
type Retyping struct {
	Typer
	Finder func() (Extractor, error) // called only when spans are needed
}

// Extract keeps the finder's scores, which are what the threshold applied to.
func (r Retyping) Extract(ctx context.Context, docs []text.Document, request Request) error {
	if !request.SpansGiven {
		finder, err := r.Finder()
		if err != nil {
			return err
		}
		if err := finder.Extract(ctx, docs, request); err != nil {
			return err
		}
	}
	found := make([][]text.Phrase, len(docs))
	for i := range docs {
		docs[i].Relations, found[i] = nil, slices.Clone(docs[i].Phrases)
	}
	if request.TypesGiven {
		return nil
	}
	if err := r.Type(ctx, docs); err != nil || request.SpansGiven {
		return err
	}
	for i, phrases := range found {
		for j, p := range phrases {
			docs[i].Phrases[j].Score = p.Score
		}
	}
	return nil
}
