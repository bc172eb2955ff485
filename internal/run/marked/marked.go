// Package marked stands in for the model where the user has the last word: it makes results of the marks that the
// input holds, or that a text beside it gives.
package marked

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// CheckOptions refuses the options that choose marks.
func CheckOptions(o jobs.Options) error {
	if !reflect.DeepEqual(o, jobs.Options{}) {
		return errors.New("--marked takes the marks as they come, so it goes with no option that chooses them, " +
			"such as top or threshold")
	}
	return nil
}

// Marker is a pipeline.Marker for records that were read with their labels.
type Marker struct {
	Marks format.Marks
	// Lines, if there are any, give the stressed words in place of the records' own.
	Lines *Lines
}

// Mark makes results of a batch. The batches must come in order, and be followed by End.
func (m Marker) Mark(ctx context.Context, batch []format.Record) error {
	for i := range batch {
		rec := &batch[i]
		switch {
		case rec.Err != nil:
			continue
		case m.Lines != nil:
			marks, err := m.Lines.take(rec.Text)
			if err != nil {
				return err
			}
			rec.Words = format.Stress(rec.Text, marks)
		case m.Marks == format.Words:
			stressAsWritten(rec)
		}
		rec.Err = format.At(rec.File, rec.Line, check(rec.Document))
		if rec.Err == nil && len(rec.Summary) == 0 && len(rec.Phrases) > 0 {
			rec.Summary = keyphrase.Summarize(rec.Document)
		}
	}
	return ctx.Err()
}

// End reports whether the records have used up the Lines.
func (m Marker) End() error {
	if m.Lines == nil {
		return nil
	}
	return m.Lines.end()
}

// stressAsWritten adds the words that a file's own markup stresses. Labels and **marks** have been read already.
func stressAsWritten(rec *format.Record) {
	marks := splice.StressedIn(*rec)
	if captions, ok := rec.Source.(interface{ Marked(string) []text.Span }); ok {
		marks = captions.Marked(rec.Text)
	}
	if len(marks) > 0 || rec.Words == nil {
		rec.Words = format.Stress(rec.Text, marks)
	}
}

// check refuses marks that no model would make, and that the writers therefore do not expect.
func check(doc text.Document) error {
	inRange := func(score float64) bool { return score >= 0 && score <= 1 }
	for i, w := range doc.Words {
		if i > 0 && w.Overlaps(doc.Words[i-1].Span) {
			return fmt.Errorf("the words %.40q and %.40q overlap", doc.Words[i-1].Text, w.Text)
		}
	}
	if slices.ContainsFunc(doc.Words, func(w text.Word) bool { return !inRange(w.Score) }) ||
		slices.ContainsFunc(doc.Phrases, func(p text.Phrase) bool { return !inRange(p.Score) }) ||
		slices.ContainsFunc(doc.Keywords, func(k text.Keyword) bool { return !inRange(k.Score) }) {
		return errors.New("a score is not between 0 and 1")
	}
	return nil
}

// HasMarks reports whether anything is marked in a record.
func HasMarks(rec format.Record) bool {
	isStressed := func(w text.Word) bool { return w.Emphasized }
	return len(rec.Phrases) > 0 || len(rec.Keywords) > 0 || slices.ContainsFunc(rec.Words, isStressed)
}
