package salient

import (
	"fmt"

	"github.com/salient/salient/text"
)

// These check the marks that a caller's documents come with.

func checkWords(doc text.Document) error {
	for i, w := range doc.Words {
		if err := checkMark(doc, w.Span, w.Score); err != nil {
			return err
		}
		if i > 0 && w.Start < doc.Words[i-1].Start {
			return fmt.Errorf("document %q: the word at byte %d follows the one at %d; give words in order", doc.ID, w.Start, doc.Words[i-1].Start)
		}
	}
	return nil
}

func checkPhrases(doc text.Document, typed bool) error {
	for _, p := range doc.Phrases {
		if err := checkMark(doc, p.Span, p.Score); err != nil {
			return err
		}
		if typed && p.Type == "" {
			return fmt.Errorf("document %q: the phrase %q needs a type", doc.ID, p.In(doc.Text))
		}
	}
	return nil
}

func checkRelations(doc text.Document) error {
	for _, r := range doc.Relations {
		if min(r.From, r.To) < 0 || max(r.From, r.To) >= len(doc.Phrases) || r.Type == "" {
			return fmt.Errorf("document %q: the relation %q from %d to %d needs a type, and ends that index its %d phrases",
				doc.ID, r.Type, r.From, r.To, len(doc.Phrases))
		}
	}
	return nil
}

func checkMark(doc text.Document, span text.Span, score float64) error {
	if span.Start < 0 || span.Start >= span.End || span.End > len(doc.Text) {
		return fmt.Errorf("document %q: the span %d-%d is empty or outside its %d bytes", doc.ID, span.Start, span.End, len(doc.Text))
	}
	if !(score >= 0 && score <= 1) {
		return fmt.Errorf("document %q: %q has the score %v; give a number between 0 and 1", doc.ID, span.In(doc.Text), score)
	}
	return nil
}
