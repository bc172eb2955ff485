package study

// Evaluation is one system's results on some texts, for any job.
type Evaluation interface {
	// Measures names the job's measures. The last sums up the others.
	Measures() []string
	// Scores returns one for each measure.
	Scores() []float64
	// Compare tests one measure against another system's results on the same texts, with n permutations.
	Compare(other Evaluation, measure, n int, seed uint64) Comparison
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
