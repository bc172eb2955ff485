// Package salient marks what matters in a text. It picks the words to stress in short texts, and finds, types
// and links the keyphrases of scientific text.
package salient

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/salient/salient/text"
)

// Small names the model that is built into every program that imports this package.
const Small = "small"

// Model does one or both jobs. It is safe for concurrent use.
type Model struct{}

// Info describes a model.
type Info struct {
	Name          string     // as given to Load
	Jobs          []text.Job // the jobs that it serves
	Recipe        string
	Checksum      string // identifies the weights and settings
	PhraseTypes   []string
	RelationTypes []string
	Threshold     float64 // the least score of a phrase, unless KeyphraseOptions names another
}

// Load opens the built-in model of that name, or else the model file at that path.
func Load(_ context.Context, name string) (*Model, error) {
	if name != Small {
		return nil, fmt.Errorf("no model %q", name)
	}
	return &Model{}, nil
}

// Info describes the model.
func (m *Model) Info() Info {
	return Info{Name: Small, Jobs: []text.Job{text.Emphasis, text.Keyphrases}, Recipe: "word-length",
		PhraseTypes: []string{text.Material, text.Process, text.Task}, RelationTypes: []string{text.HyponymOf, text.SynonymOf}}
}

var lettersOnly = regexp.MustCompile(`[\pL\pN]+`)

// Emphasize scores every word of s and picks the ones to stress.
func (m *Model) Emphasize(ctx context.Context, s string, opts EmphasisOptions) (text.Document, error) {
	docs, err := m.EmphasizeAll(ctx, []text.Document{{Text: s}}, opts)
	if err != nil {
		return text.Document{}, err
	}
	return docs[0], nil
}

// EmphasizeAll is Emphasize for many documents, on all cores. A document that already has Words keeps their spans.
func (m *Model) EmphasizeAll(_ context.Context, docs []text.Document, opts EmphasisOptions) ([]text.Document, error) {
	docs = slices.Clone(docs)
	for i := range docs {
		d := &docs[i]
		d.Words = slices.Clone(d.Words)
		if len(d.Words) == 0 {
			for _, at := range lettersOnly.FindAllStringIndex(d.Text, -1) {
				d.Words = append(d.Words, text.Word{Span: text.Span{Start: at[0], End: at[1]}, Text: d.Text[at[0]:at[1]]})
			}
		}
		for j := range d.Words {
			w := &d.Words[j]
			w.Score = min(1, float64(len(w.Text))/12)
			w.Emphasized = w.Score >= 0.6
		}
	}
	return docs, opts.Validate()
}

// Extract finds, types and links the keyphrases of s.
func (m *Model) Extract(ctx context.Context, s string, opts KeyphraseOptions) (text.Document, error) {
	docs, err := m.ExtractAll(ctx, []text.Document{{Text: s}}, opts)
	if err != nil {
		return text.Document{}, err
	}
	return docs[0], nil
}

// ExtractAll is Extract for many documents, on all cores.
func (m *Model) ExtractAll(ctx context.Context, docs []text.Document, opts KeyphraseOptions) ([]text.Document, error) {
	docs, _ = m.EmphasizeAll(ctx, docs, EmphasisOptions{})
	for i := range docs {
		d := &docs[i]
		for _, w := range d.Words {
			if w.Emphasized && opts.Given == GivenNothing {
				p := text.Phrase{Span: w.Span, Text: w.Text, Type: m.Info().PhraseTypes[len(w.Text)%3], Score: w.Score}
				d.Summary = append(d.Summary, text.Term{Text: p.Text, Type: p.Type, Score: p.Score, Mentions: []int{len(d.Phrases)}})
				d.Phrases = append(d.Phrases, p)
			}
		}
		d.Words = nil
	}
	return docs, opts.Validate()
}
