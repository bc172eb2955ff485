// Package pipeline is the trip that every record makes, whichever door it came in by: from a reader, in batches
// through a model, to a writer. A bad record keeps its place and stops nothing.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// ErrLanguage is the Err of a record whose language the model does not know.
var ErrLanguage = &format.CodedError{
	Code:    "unsupported_language",
	Message: "the text is not in English, and the model knows only English; use --model multilingual",
}

// Task is a job, the model that does it, and the job's options.
type Task struct {
	Model jobs.Model
	Job   text.Job
	jobs.Options
}

// WritesTo lets the output's format, which may be nil, choose the style where the user has not.
func (t *Task) WritesTo(to *format.Format) {
	if to != nil {
		t.Emphasis.Style = cmp.Or(t.Emphasis.Style, to.Style)
	}
}

// recordOptions is what a record adds to the task's options.
type recordOptions struct {
	running bool
	style   text.Style
}

// Mark puts its result in each record of a batch, or else sets the record's Err. It returns only what no record
// is to blame for: a bad option, or the end of the context.
func (t Task) Mark(ctx context.Context, batch []format.Record) error {
	var order []recordOptions
	groups := map[recordOptions][]*format.Record{}
	for i := range batch {
		rec := &batch[i]
		if rec.Err == nil {
			fail(rec, format.CheckText(rec.Text))
		}
		// A reader may leave no word open to stress, as on a slide that has only a title.
		nothingToStress := t.Job == text.Emphasis && rec.Words != nil && len(rec.Words) == 0
		if rec.Err != nil || nothingToStress {
			continue
		}
		key := recordOptions{
			running: t.Emphasis.Running || rec.Running,
			style:   cmp.Or(t.Emphasis.Style, rec.EmphasisStyle()),
		}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], rec)
	}
	for _, key := range order {
		t.Emphasis.Running, t.Emphasis.Style = key.running, key.style
		if err := t.markGroup(ctx, groups[key]); err != nil {
			return err
		}
	}
	return nil
}

// markGroup halves a group that the model refuses, until the record at fault stands alone.
func (t Task) markGroup(ctx context.Context, group []*format.Record) error {
	docs := make([]text.Document, len(group))
	for i, rec := range group {
		docs[i] = rec.Document
	}
	docs, err := jobs.Of(t.Job).Run(ctx, t.Model, docs, t.Options)
	if refusal, ok := errors.AsType[*salient.LanguageError](err); ok { // the others are done
		for _, i := range refusal.Documents {
			fail(group[i], ErrLanguage)
		}
		err = nil
	}
	switch {
	case err == nil:
		for i, rec := range group {
			rec.Document = docs[i]
		}
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, salient.ErrOption), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case len(group) == 1:
		fail(group[0], err)
		return nil
	}
	if err := t.markGroup(ctx, group[:len(group)/2]); err != nil {
		return err
	}
	return t.markGroup(ctx, group[len(group)/2:])
}

func fail(rec *format.Record, err error) { rec.Err = format.At(rec.File, rec.Line, err) }

// NoSpansGiven is the warning for a run that was to keep its input's spans, and met none.
const NoSpansGiven = `--given found no spans; it takes them from brat's .ann files, ` +
	`or from "phrases", "entities" or "label" in JSON`

// HasPhrases reports whether any of the records has a phrase.
func HasPhrases(records []format.Record) bool {
	return slices.ContainsFunc(records, func(rec format.Record) bool { return len(rec.Phrases) > 0 })
}
