package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

// loadLabelled reads the documents of a file or folder with their labels, in any format. Unless the flags are
// strict, it drops a label that does not fit its text, with a warning. It reports every bad record, and then fails.
func (a *app) loadLabelled(ctx context.Context, path string, job text.Job, flags *inputFlags) ([]text.Document, error) {
	return documents(a.loadLabelledRecords(ctx, path, job, flags))
}

func (a *app) loadLabelledRecords(
	ctx context.Context, path string, job text.Job, flags *inputFlags,
) ([]format.Record, error) {
	from, opts, err := a.readOptions(ctx, job, flags)
	if err != nil {
		return nil, err
	}
	opts.Labels = true
	opts.Lenient, opts.Scored = !flags.strict, flags.strict
	records, err := a.loadAll(ctx, path, from, opts)
	for _, warning := range flags.types.Unify(records) {
		a.warn(path + ": " + warning)
	}
	if opts.Marks == format.Words { // a blank line of plain text is a record only so that an output lines up
		records = slices.DeleteFunc(records, isBlank)
	}
	return records, err
}

// loadTexts is loadLabelled for texts that need have no labels.
func (a *app) loadTexts(ctx context.Context, path string, job text.Job) ([]text.Document, error) {
	from, opts, err := a.readOptions(ctx, job, &inputFlags{})
	if err != nil {
		return nil, err
	}
	return documents(a.loadAll(ctx, path, from, opts))
}

func isBlank(rec format.Record) bool { return strings.TrimSpace(rec.Text) == "" }

func documents(records []format.Record, err error) ([]text.Document, error) {
	var docs []text.Document
	for _, rec := range records {
		docs = append(docs, rec.Document)
	}
	return docs, err
}

func (a *app) loadAll(
	ctx context.Context, path string, from *format.Format, opts format.ReadOptions,
) ([]format.Record, error) {
	sources, err := a.listSources([]string{path}, from, opts)
	if err != nil {
		return nil, err
	}
	var records []format.Record
	bad, unlabelled := 0, 0
	for rec, err := range registry.Records(sources, from, opts) {
		if err != nil {
			return nil, err
		}
		if errors.Is(rec.Err, format.ErrUnlabelled) {
			unlabelled++
			continue
		}
		if rec.Err != nil {
			bad++
			a.reportBad(rec.Err)
		}
		rec.Source = nil // nothing is written back
		records = append(records, rec)
	}
	if unlabelled > 0 {
		a.warn(fmt.Sprintf("%s: tasks that nobody has annotated are left out: %s", path, format.Commas(unlabelled)))
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bad > 0:
		return nil, fmt.Errorf("%s: %w; mend or remove them", path, badRecordsError(bad, len(records)))
	case !slices.ContainsFunc(records, func(rec format.Record) bool { return !isBlank(rec) }):
		return nil, errors.New(path + ": there is no text in it")
	}
	return records, nil
}

// warnOfIgnoredPicks catches results that were corrected by their emphasized fields, since only scores are labels.
func (a *app) warnOfIgnoredPicks(path string, docs []text.Document) {
	n := 0
	for _, doc := range docs {
		bestPicked, bestOther := -1.0, 0.0
		for _, w := range doc.Words {
			if w.Emphasized {
				bestPicked = max(bestPicked, w.Score)
			} else {
				bestOther = max(bestOther, w.Score)
			}
		}
		if 0 <= bestPicked && bestPicked < bestOther {
			n++
		}
	}
	if n > 0 {
		a.warn(fmt.Sprintf(`%s: texts whose best-scored word is not "emphasized": %d; `+
			`the label is "score", so correct a word by setting that to 1 or 0`, path, n))
	}
}

// warnOfCaveat passes on what a metric has to say about these labels.
func (a *app) warnOfCaveat(metric study.Metric, gold []text.Document) {
	if metric.Caveat != nil {
		if message := metric.Caveat(gold); message != "" {
			a.warn(message)
		}
	}
}
