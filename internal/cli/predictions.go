package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/label/brat"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// predict runs the model on the gold texts. One in a language that it does not know gets no marks, as in real use.
func (a *app) predict(
	ctx context.Context, task pipeline.Task, gold []text.Document,
) (predicted []text.Document, err error) {
	questions := func(yield func(format.Record, error) bool) {
		for _, doc := range gold {
			if !yield(format.Record{Document: withoutAnswers(doc, task.Keyphrases.Given)}, nil) {
				return
			}
		}
	}
	bar := a.progress("predicting", "texts")
	defer bar.Done()
	var refused []string
	err = pipeline.Run(ctx, task, questions, func(batch []format.Record) error {
		for _, rec := range batch {
			if errors.Is(rec.Err, pipeline.ErrLanguage) && len(refused)+1 < len(gold) {
				refused = append(refused, rec.ID)
			} else if rec.Err != nil {
				return fmt.Errorf("text %s: %w", rec.ID, rec.Err)
			}
			predicted = append(predicted, rec.Document)
		}
		bar.Set(int64(len(predicted)), int64(len(gold)))
		return nil
	})
	if err == nil && len(refused) > 0 {
		a.warn(fmt.Sprintf("texts that are not in English count as unanswered: %d of %d, such as %q; "+
			"--model multilingual reads them", len(refused), len(gold), refused[0]))
	}
	return predicted, err
}

// withoutAnswers returns what a model may see of a gold document: the text, its tokens, and what is given.
func withoutAnswers(gold text.Document, given salient.Given) text.Document {
	doc := text.Document{ID: gold.ID, Title: gold.Title, Text: gold.Text}
	for _, w := range gold.Words {
		doc.Words = append(doc.Words, text.Word{Span: w.Span, Text: w.Text})
	}
	if given == salient.GivenNothing {
		return doc
	}
	for _, p := range gold.Phrases {
		if given == salient.GivenSpans {
			p.Type = ""
		}
		doc.Phrases = append(doc.Phrases, p)
	}
	return doc
}

// loadPredictions reads predictions, and returns one for each gold document, in the same order.
func (a *app) loadPredictions(
	ctx context.Context, path string, job text.Job, gold []text.Document,
) ([]text.Document, error) {
	goldIndex, err := indexByID(gold)
	if err != nil {
		return nil, err
	}
	docs, err := a.readPredictions(ctx, path, job, gold)
	if err != nil {
		return nil, err
	}

	predicted := make([]text.Document, len(gold))
	found := make([]bool, len(gold))
	var unknown []string
	for _, doc := range docs {
		i, known := goldIndex[doc.ID]
		switch {
		case !known:
			unknown = append(unknown, doc.ID)
		case found[i]:
			return nil, fmt.Errorf("%s: the id %q stands twice; keep one prediction for each text", path, doc.ID)
		default:
			predicted[i], found[i] = doc, true
		}
	}
	matched := len(docs) - len(unknown)
	if len(unknown) > 0 {
		if matched == 0 {
			return nil, fmt.Errorf("%s: no id matches: the predictions have ids such as %q, "+
				"and the gold texts such as %q", path, unknown[0], gold[0].ID)
		}
		a.warn(fmt.Sprintf("%s: predictions without a gold text are left out: %d, such as %q",
			path, len(unknown), unknown[0]))
	}
	if first := slices.Index(found, false); first >= 0 {
		missing := fmt.Sprintf("%s: texts without a prediction: %d of %d, such as %q",
			path, len(gold)-matched, len(gold), gold[first].ID)
		if jobs.Of(job).Metric.NeedsEveryText {
			return nil, fmt.Errorf("%s; Match_m needs scores for every text", missing)
		}
		a.warn(missing + "; they count as empty")
	}
	return predicted, nil
}

func indexByID(gold []text.Document) (map[string]int, error) {
	index := make(map[string]int, len(gold))
	for i, doc := range gold {
		if _, taken := index[doc.ID]; taken {
			return nil, fmt.Errorf("the id %q stands twice in the gold labels; "+
				"predictions are matched by id, so give each text its own", doc.ID)
		}
		index[doc.ID] = i
	}
	return index, nil
}

// readPredictions also takes a ScienceIE submission, whose .ann files have no texts beside them.
func (a *app) readPredictions(
	ctx context.Context, path string, job text.Job, gold []text.Document,
) ([]text.Document, error) {
	if brat.Format.Writes.Has(jobs.Of(job).Marks) && brat.IsSubmission(path) {
		return brat.LoadLabels(path, gold, format.ReadOptions{Warn: a.warn})
	}
	return a.loadLabelled(ctx, path, job, &inputFlags{strict: true})
}
