// Package pipeline is the trip that every record makes, whichever door it came in by: from a reader, in batches
// through a model, to a writer. A bad record keeps its place and stops nothing.
package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Model is the part of a *salient.Model that the trip needs.
type Model interface {
	EmphasizeAll(ctx context.Context, docs []text.Document, opts salient.EmphasisOptions) ([]text.Document, error)
	ExtractAll(ctx context.Context, docs []text.Document, opts salient.KeyphraseOptions) ([]text.Document, error)
}

// ErrUnavailable may be wrapped by a Model's error to say that no document is to blame, and so end the work.
var ErrUnavailable = errors.New("the model is unavailable")

// Task is a job, the model that does it, and the job's options.
type Task struct {
	Model      Model
	Job        text.Job
	Emphasis   salient.EmphasisOptions // Running also holds for each record that says so
	Keyphrases salient.KeyphraseOptions
}

// Mark puts its result in each record of a batch, or else sets the record's Err. It returns only what no record
// is to blame for: a bad option, an unavailable model or the end of the context.
func (t Task) Mark(ctx context.Context, batch []format.Record) error {
	var short, running []*format.Record
	for i := range batch {
		switch rec := &batch[i]; {
		case rec.Err != nil:
		case len(rec.Text) > int(format.MaxText):
			fail(rec, format.MaxText.Check("the text", len(rec.Text)))
		case rec.Running && t.Job == text.Emphasis:
			running = append(running, rec)
		default:
			short = append(short, rec)
		}
	}
	if err := t.mark(ctx, short); err != nil {
		return err
	}
	t.Emphasis.Running = true
	return t.mark(ctx, running)
}

// mark halves a group that the model refuses, until the record at fault stands alone.
func (t Task) mark(ctx context.Context, group []*format.Record) error {
	if len(group) == 0 {
		return nil
	}
	docs := make([]text.Document, len(group))
	for i, rec := range group {
		docs[i] = rec.Document
	}
	var err error
	if t.Job == text.Emphasis {
		docs, err = t.Model.EmphasizeAll(ctx, docs, t.Emphasis)
	} else {
		docs, err = t.Model.ExtractAll(ctx, docs, t.Keyphrases)
	}
	switch {
	case err == nil:
		for i, rec := range group {
			rec.Document = docs[i]
		}
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, salient.ErrOption), errors.Is(err, ErrUnavailable), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case len(group) == 1:
		fail(group[0], err)
		return nil
	}
	if err := t.mark(ctx, group[:len(group)/2]); err != nil {
		return err
	}
	return t.mark(ctx, group[len(group)/2:])
}

func fail(rec *format.Record, err error) { rec.Err = format.At(rec.File, rec.Line, err) }

// NoSpansGiven is the warning for a run that was to keep its input's spans, and met none.
const NoSpansGiven = `--given found no spans; it takes them from brat's .ann files, or from "phrases", "entities" or "label" in JSON`

// HasPhrases reports whether any of the records has a phrase.
func HasPhrases(records []format.Record) bool {
	return slices.ContainsFunc(records, func(rec format.Record) bool { return len(rec.Phrases) > 0 })
}
