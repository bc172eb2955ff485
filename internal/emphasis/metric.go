package emphasis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salient/salient/internal/ml/bootstrap"
	"github.com/salient/salient/text"
)

// The greatest m of Match_m: for posters, and for slides.
const (
	MaxM      = 4
	maxSlideM = 10
)

// Prominent is the least score of a word that a voice stresses at all.
const Prominent = 0.5

// Evaluation holds a result for each text, so any selection of its elements is an Evaluation too.
type Evaluation []Overlap

// Overlap says how one text was predicted.
type Overlap struct {
	Tokens int
	// Hits has at m-1 how many of the m best predictions are among the m best gold tokens and their ties.
	Hits [maxSlideM]int
	// Marked says that some gold token has a score, and TopMarked that the best prediction is such a token.
	Marked, TopMarked bool
	// Agreed counts the tokens whose two scores lie on the same side of Prominent.
	Agreed int
}

// Evaluate compares each prediction with the gold document at the same index. A prediction may cut the text into
// words in its own way; see [Align].
func Evaluate(gold, predicted []text.Document) (Evaluation, error) {
	if len(gold) != len(predicted) {
		return nil, fmt.Errorf("there are %d gold texts but %d predictions", len(gold), len(predicted))
	}
	e := make(Evaluation, len(gold))
	for i, g := range gold {
		scores, err := Align(g, predicted[i])
		if err != nil {
			return nil, fmt.Errorf("text %s: %w", g.ID, err)
		}
		e[i] = overlap(scoresOf(g.Words), scores)
	}
	return e, nil
}

func overlap(gold, predicted []float64) Overlap {
	o := Overlap{Tokens: len(gold)}
	best := make([]int, len(predicted))
	for i := range best {
		best[i] = i
	}
	// Among equal predictions the task's scorer takes the later token.
	slices.SortFunc(best, func(i, j int) int { return cmp.Or(cmp.Compare(predicted[j], predicted[i]), j-i) })
	ascending := slices.Sorted(slices.Values(gold))
	for m := 1; m <= maxSlideM && m < len(gold); m++ {
		for _, i := range best[:m] {
			if gold[i] >= ascending[len(gold)-m] {
				o.Hits[m-1]++
			}
		}
	}
	o.Marked = len(gold) > 0 && ascending[len(gold)-1] > 0
	o.TopMarked = o.Marked && gold[best[0]] > 0
	for i := range gold {
		if gold[i] >= Prominent == (predicted[i] >= Prominent) {
			o.Agreed++
		}
	}
	return o
}

// Match returns Match_m over the texts of more than m tokens, and how many those are. With none it is 0.
func (e Evaluation) Match(m int) (score float64, texts int) {
	hits := 0
	for _, o := range e {
		if o.Tokens > m {
			hits += o.Hits[m-1]
			texts++
		}
	}
	return float64(hits) / float64(max(1, m*texts)), texts
}

// Mean returns the mean of Match_1 to Match_4, leaving out an m for which every text is too short.
func (e Evaluation) Mean() float64 { return e.MeanAt(1, 2, 3, MaxM) }

// MeanAt is Mean for other values of m, up to 10.
func (e Evaluation) MeanAt(ms ...int) float64 {
	sum, n := 0.0, 0
	for _, m := range ms {
		if score, texts := e.Match(m); texts > 0 {
			sum += score
			n++
		}
	}
	return sum / float64(max(1, n))
}

// TopWord returns the share of the texts with a mark in which the best-scored word is marked, and how many those are.
func (e Evaluation) TopWord() (score float64, texts int) {
	hits := 0
	for _, o := range e {
		if o.Marked {
			texts++
		}
		if o.TopMarked {
			hits++
		}
	}
	return float64(hits) / float64(max(1, texts)), texts
}

// Accuracy returns the share of all tokens that are rightly called prominent or not.
func (e Evaluation) Accuracy() float64 {
	agreed, tokens := 0, 0
	for _, o := range e {
		agreed += o.Agreed
		tokens += o.Tokens
	}
	return float64(agreed) / float64(max(1, tokens))
}

// Interval returns the 95% bootstrap interval of the mean, over texts.
func (e Evaluation) Interval(seed uint64) [2]float64 {
	return bootstrap.Interval(e, seed, Evaluation.Mean)
}

func scoresOf(words []text.Word) []float64 {
	scores := make([]float64, len(words))
	for i, w := range words {
		scores[i] = w.Score
	}
	return scores
}
