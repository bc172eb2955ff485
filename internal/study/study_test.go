package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v / float64(len(values))
	}
	return sum
}

func TestThePermutationTest(t *testing.T) {
	ones, zeros := slices.Repeat([]float64{1}, 40), make([]float64, 40)
	// Of the 16 ways to swap four texts, two leave a difference as large.
	if c := Compare(ones[:4], zeros[:4], mean, 20_000, 1); math.Abs(c.PValue-2.0/16) > 0.01 || c.Sign() != "=" {
		t.Errorf("four texts give %+v", c)
	}
	if c := Compare(
		zeros,
		ones,
		mean,
		999,
		1,
	); c.PValue != 0.001 || c.Sign() != "<" ||
		math.Abs(c.Interval[1]+1) > 1e-9 {
		t.Errorf("forty texts give %+v", c)
	}
	if c := Compare(ones, ones, mean, 999, 1); c.PValue != 1 {
		t.Errorf("a system against itself gives %+v", c)
	}
}

func scored(id, s string, scores ...float64) text.Document {
	doc := text.Document{ID: id, Text: s}
	for i, span := range text.Words(s) {
		doc.Words = append(doc.Words, text.Word{Span: span, Text: span.In(s), Score: scores[i]})
	}
	return doc
}

func TestCrossValidationKeepsTwinsApartFromWhatIsLearntAndResumes(t *testing.T) {
	var gold []text.Document
	for i := range 12 {
		gold = append(gold, scored(fmt.Sprint(i), fmt.Sprint("sale ", i%6, strings.Repeat("!", i/6)), 1, 0))
	}
	dir, calls, killed := t.TempDir(), 0, errors.New("killed")
	run := func(seed uint64) (*CrossValidation, error) {
		plan, err := steps.Open(dir, steps.Settings{"--seed": seed})
		if err != nil {
			return nil, err
		}
		defer plan.Close()
		c := must(
			CrossValidate(
				plan,
				Emphasis,
				gold,
				3,
				seed,
				func(_ context.Context, _ steps.Step, learnt, asked []text.Document) ([]text.Document, error) {
					if calls++; calls == 2 {
						return nil, killed
					}
					for _, doc := range asked {
						if slices.ContainsFunc(
							learnt,
							func(d text.Document) bool { return d.Text[:6] == doc.Text[:6] },
						) ||
							len(learnt) != 8 {
							t.Errorf("%q has a twin among the %d learnt texts", doc.Text, len(learnt))
						}
					}
					return asked, nil
				},
			),
		)
		return c, plan.Run(t.Context(), func(steps.Progress) {})
	}
	if _, err := run(1); !errors.Is(err, killed) {
		t.Fatal(err)
	}
	if _, err := run(2); err == nil || !strings.Contains(err.Error(), "--seed: 1 there, 2 here") {
		t.Errorf("with another seed: %v", err)
	}
	if diff := cmp.Diff(gold, must(run(1)).Predictions()); diff != "" || calls != 4 {
		t.Errorf("after %d calls: %s", calls, diff)
	}
}

func TestEmphasisErrorsAndTwinsAreFound(t *testing.T) {
	gold := []text.Document{scored("a", "go now", 1, 0), scored("b", "eat well", 1, 0), scored("c", "Go now", 0, 1)}
	sections := Emphasis.Analyse(gold, []text.Document{gold[0], scored("b", "eat well", 0.1, 0), gold[2]})
	if diff := cmp.Diff(
		[]report.Bubble{{Count: 3}, {X: 1, Y: 1.0 / 9, Count: 1}, {X: 1, Y: 1, Count: 2}},
		sections[0].Bubbles.Bubbles,
	); diff != "" {
		t.Error(diff)
	}
	if worst, twins := sections[1].Passages[0], sections[2]; worst.Words[0] != "eat" || len(twins.Passages) != 1 ||
		!strings.Contains(twins.Text[0], "Match_m 0.000") {
		t.Errorf("the worst is %v, and the twins are %v", worst, twins)
	}
}

func TestConfusionCountsSharedSpans(t *testing.T) {
	typed := func(types ...string) (docs [1]text.Document) {
		for i, class := range types {
			docs[0].Phrases = append(docs[0].Phrases, text.Phrase{Span: text.Span{Start: i, End: i + 1}, Type: class})
		}
		return docs
	}
	gold, predicted := typed("A", "A", "B", "C"), typed("A", "B", "B")
	if diff := cmp.Diff(
		report.Matrix{Labels: []string{"A", "B"}, Counts: [][]int{{1, 1}, {0, 1}}},
		Confusion(gold[:], predicted[:]),
	); diff != "" {
		t.Error(diff)
	}
}
