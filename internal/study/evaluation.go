package study

import (
	"fmt"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

// Evaluation is one system's results on some texts, for either job.
type Evaluation interface {
	// Measures names the job's measures. The last sums up the others.
	Measures() []string
	// Scores returns one for each measure.
	Scores() []float64
	// Compare tests one measure against another system's results on the same texts, with n permutations.
	Compare(other Evaluation, measure, n int, seed uint64) Comparison
}

// Evaluate compares each prediction with the gold document at the same index.
func Evaluate(job text.Job, gold, predicted []text.Document) (Evaluation, error) {
	if job == text.Emphasis {
		return evaluateEmphasis(gold, predicted)
	}
	return evaluateKeyphrases(gold, predicted)
}

func evaluateEmphasis(gold, predicted []text.Document) (Evaluation, error) {
	results, err := emphasis.Evaluate(gold, predicted)
	e := &evaluation[emphasis.Evaluation, emphasis.Overlap]{results: results}
	for m := 1; m <= emphasis.MaxM; m++ {
		e.add(fmt.Sprint("Match_", m), func(results emphasis.Evaluation) float64 {
			score, _ := results.Match(m)
			return score
		})
	}
	e.add("mean", emphasis.Evaluation.Mean)
	return e, err
}

func evaluateKeyphrases(gold, predicted []text.Document) (Evaluation, error) {
	results, err := keyphrase.Evaluate(gold, predicted)
	e := &evaluation[keyphrase.Evaluation, keyphrase.Agreement]{results: results}
	e.add("identify", func(results keyphrase.Evaluation) float64 { return results.Identify().F1() })
	e.add("classify", func(results keyphrase.Evaluation) float64 { return results.Classify().F1() })
	e.add("relations", func(results keyphrase.Evaluation) float64 { return results.Relations().F1() })
	e.add("overall", func(results keyphrase.Evaluation) float64 { return results.Overall().F1() })
	return e, err
}

type evaluation[S ~[]E, E any] struct {
	results  S
	names    []string
	measures []func(S) float64
}

func (e *evaluation[S, E]) add(name string, measure func(S) float64) {
	e.names, e.measures = append(e.names, name), append(e.measures, measure)
}

func (e *evaluation[S, E]) Measures() []string { return e.names }

func (e *evaluation[S, E]) Scores() (scores []float64) {
	for _, measure := range e.measures {
		scores = append(scores, measure(e.results))
	}
	return scores
}

func (e *evaluation[S, E]) Compare(other Evaluation, measure, n int, seed uint64) Comparison {
	return Compare(e.results, other.(*evaluation[S, E]).results, e.measures[measure], n, seed)
}
