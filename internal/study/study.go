// Package study holds the tools for judging any model of any job: significance tests, cross-validation and the
// analysis of errors. The two papers' experiments are in the packages beneath it.
package study

import (
	"context"
	"fmt"
	"time"

	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

// Significance is the level at which a difference counts, which is the LAST paper's.
const Significance = 0.01

// System is a finished model that a report shows beside the ones that it trained.
type System struct {
	Name string
	// Predict marks the gold documents' texts, without seeing their answers.
	Predict func(ctx context.Context, gold []text.Document) ([]text.Document, error)
}

// Plan adds a step that marks some documents.
func (s System) Plan(plan *steps.Plan, cost time.Duration, gold []text.Document) *[]text.Document {
	return steps.Add(plan, s.Name, cost, func(ctx context.Context, _ steps.Step) ([]text.Document, error) {
		return s.Predict(ctx, gold)
	})
}

// Sign is "<", "=" or ">", as A is significantly worse than B, not different, or better.
func (c Comparison) Sign() string {
	switch {
	case c.PValue > Significance:
		return "="
	case c.Difference < 0:
		return "<"
	}
	return ">"
}

func (c Comparison) String() string {
	return fmt.Sprintf("%.3f against %.3f (p = %.3f)", c.A, c.B, c.PValue)
}
