package eelectionstudy

import (
	"slices"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

// vote returns the test documents with the types that some members agree on.
func (s *Study) vote(voters ...voter) []text.Document {
	docs := withoutRelations(s.Test)
	var v eelection.Vote
	for _, voter := range voters {
		v.Add(*voter.opinion)
	}
	v.Apply(docs, s.types)
	return docs
}

// withoutRelations returns copies. The paper predicted no relations, but its scale counts the gold ones as missed.
func withoutRelations(docs []text.Document) []text.Document {
	docs = slices.Clone(docs)
	for i := range docs {
		docs[i].Phrases = slices.Clone(docs[i].Phrases)
		docs[i].Relations = nil
	}
	return docs
}

func (s *Study) evaluate(predicted []text.Document) keyphrase.Evaluation {
	e, _ := keyphrase.Evaluate(s.Test, predicted) // it fails only for other texts than the gold ones
	return e
}

func overall(e keyphrase.Evaluation) float64 { return 100 * e.Overall().F1() }

func (s *Study) compare(a, b []text.Document) study.Comparison {
	f1 := func(e keyphrase.Evaluation) float64 { return e.Overall().F1() }
	return study.Compare(s.evaluate(a), s.evaluate(b), f1, study.Permutations, s.Seed)
}

// scores returns the score of each member that is chosen.
func (s *Study) scores(voters []voter, chosen func(voter) bool) (scores []float64) {
	for _, v := range voters {
		if chosen(v) {
			scores = append(scores, overall(s.evaluate(s.vote(v))))
		}
	}
	return scores
}

func inFamily(family eelection.Family) func(voter) bool {
	return func(v voter) bool { return v.Family == family }
}

// ensembles returns the votes of the stackers, of those and the CNNs, and of all.
func (s *Study) ensembles(voters []voter) (votes [][]text.Document) {
	var chosen []voter
	for _, f := range families {
		for _, v := range voters {
			if v.Family == f.Family {
				chosen = append(chosen, v)
			}
		}
		votes = append(votes, s.vote(chosen...))
	}
	return votes
}

// mean is NaN for no values.
func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// meanMaxMin is the three columns of Table 2.
func meanMaxMin(values []float64) []float64 {
	return []float64{mean(values), slices.Max(values), slices.Min(values)}
}
