package study

import (
	"context"
	"fmt"
	"time"

	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

// Learner trains a model on some documents, and returns its predictions for others.
type Learner func(ctx context.Context, step steps.Step, learnt, asked []text.Document) ([]text.Document, error)

// CrossValidation predicts each text with a model that has learnt neither it nor a twin of it.
type CrossValidation struct {
	metric Metric
	gold   []text.Document
	foldOf []int
	byFold []*[]text.Document
}

// CrossValidate adds a step for each of k folds to a plan.
func CrossValidate(
	plan *steps.Plan, metric Metric, gold []text.Document, k int, seed uint64, learn Learner,
) (*CrossValidation, error) {
	foldOf, err := folds.Deal(gold, k, seed)
	if err != nil {
		return nil, err
	}
	const perByte = time.Millisecond // about what fine-tuning the small model takes
	c := &CrossValidation{metric: metric, gold: gold, foldOf: foldOf}
	for fold := range k {
		learnt, asked := folds.Split(gold, foldOf, fold)
		var cost time.Duration
		for _, doc := range learnt {
			cost += time.Duration(len(doc.Text)) * perByte
		}
		run := func(ctx context.Context, step steps.Step) ([]text.Document, error) {
			return learn(ctx, step, learnt, asked)
		}
		c.byFold = append(c.byFold, steps.Add(plan, fmt.Sprintf("fold %d", fold+1), cost, run))
	}
	return c, nil
}

// Predictions returns one for each gold document, once the plan has run.
func (c *CrossValidation) Predictions() []text.Document {
	byFold := make([][]text.Document, len(c.byFold))
	for fold, docs := range c.byFold {
		byFold[fold] = *docs
	}
	return folds.Join(byFold, c.foldOf)
}

// Report gives the scores of each fold and of all together, and analyses the errors.
func (c *CrossValidation) Report() (*report.Report, error) {
	r, err := Assess(c.metric, c.gold, c.Predictions())
	if err != nil {
		return nil, err
	}
	r.Title = fmt.Sprintf("%d-fold cross-validation", len(c.byFold))
	r.Lead = "Each text was predicted by a model that had learnt neither it nor any text that differs from it " +
		"only in case and punctuation."
	table := &r.Sections[0].Tables[0]
	for fold, predicted := range c.byFold {
		_, gold := folds.Split(c.gold, c.foldOf, fold)
		e, err := c.metric.Evaluate(gold, *predicted)
		if err != nil {
			return nil, err
		}
		table.Rows = append(table.Rows, scoresRow(fmt.Sprint("fold ", fold+1), e))
	}
	return r, nil
}

// Assess reports the scores of some predictions, and analyses their errors.
func Assess(metric Metric, gold, predicted []text.Document) (*report.Report, error) {
	e, err := metric.Evaluate(gold, predicted)
	if err != nil {
		return nil, err
	}
	table := report.Table{Columns: report.Columns("", 3, e.Measures()...)}
	table.Rows = append(table.Rows, scoresRow("all texts", e))
	scores := report.Section{ID: "scores", Title: "Scores", Tables: []report.Table{table}}
	return &report.Report{
		Title:    "Scores and errors",
		Lead:     fmt.Sprintf("Predictions of %s for %d texts, against their labels.", metric.Job, len(gold)),
		Sections: append([]report.Section{scores}, metric.Analyse(gold, predicted)...),
	}, nil
}

func scoresRow(name string, e Evaluation) report.Row {
	row := report.Row{Name: name}
	for _, score := range e.Scores() {
		row.Cells = append(row.Cells, report.Number(score))
	}
	return row
}
