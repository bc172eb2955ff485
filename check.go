package salient

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// These check the marks that a caller's documents come with.

func checkWords(doc text.Document) error {
	for i, w := range doc.Words {
		if err := checkMark(doc, w.Span, w.Score); err != nil {
			return err
		}
		if i > 0 && w.Start < doc.Words[i-1].Start {
			return documentError(doc, "the word at byte %d follows the one at %d; give words in order",
				w.Start, doc.Words[i-1].Start)
		}
	}
	return nil
}

func checkLayout(doc text.Document) error {
	for _, span := range doc.Marked {
		if err := checkMark(doc, span, 0); err != nil {
			return err
		}
	}
	outside := func(at int) bool { return at < 0 || at > len(doc.Text) || isInCharacter(doc.Text, at) }
	if !slices.IsSorted(doc.Slides) || slices.ContainsFunc(doc.Slides, outside) {
		return documentError(doc, "its slides must start at offsets of its text, in order")
	}
	if !slices.IsSortedFunc(doc.Marked, func(a, b text.Span) int { return a.Start - b.Start }) {
		return documentError(doc, "give the marked spans in order")
	}
	return nil
}

func checkPhrases(doc text.Document, typed bool) error {
	for _, p := range doc.Phrases {
		if err := checkMark(doc, p.Span, p.Score); err != nil {
			return err
		}
		if typed && p.Type == "" {
			return documentError(doc, "the phrase %q needs a type", p.In(doc.Text))
		}
	}
	return nil
}

func checkRelations(doc text.Document) error {
	for _, r := range doc.Relations {
		if min(r.From, r.To) < 0 || max(r.From, r.To) >= len(doc.Phrases) || r.Type == "" {
			return documentError(doc, "the relation %q from %d to %d needs a type, and ends that index its %d phrases",
				r.Type, r.From, r.To, len(doc.Phrases))
		}
	}
	return nil
}

func checkMark(doc text.Document, span text.Span, score float64) error {
	if span.Start < 0 || span.Start >= span.End || span.End > len(doc.Text) {
		return documentError(doc, "the span %d-%d is empty or outside its %d bytes",
			span.Start, span.End, len(doc.Text))
	}
	if isInCharacter(doc.Text, span.Start) || isInCharacter(doc.Text, span.End) {
		return documentError(doc, "the span %d-%d cuts a character; "+
			"offsets count bytes, and text.NewOffsets converts others", span.Start, span.End)
	}
	if !(score >= 0 && score <= 1) {
		return documentError(doc, "%q has the score %v; give a number between 0 and 1", span.In(doc.Text), score)
	}
	return nil
}

// isInCharacter reports whether an offset falls between the bytes of one character of valid UTF-8.
func isInCharacter(s string, at int) bool {
	for start := at - 1; start >= max(0, at-utf8.UTFMax+1); start-- {
		if _, size := utf8.DecodeRuneInString(s[start:]); start+size > at {
			return true
		}
	}
	return false
}

// documentError says which document a fault is in, by its id or else by the start of its text.
func documentError(doc text.Document, format string, args ...any) error {
	return fmt.Errorf("document %.40q: %s", cmp.Or(doc.ID, doc.Text), fmt.Sprintf(format, args...))
}
