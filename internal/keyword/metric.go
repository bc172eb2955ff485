package keyword

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/porter"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/ml/bootstrap"
	"github.com/salient/salient/text"
)

// Evaluation says, for each document, how its predicted keywords agree with the gold ones.
type Evaluation []Agreement

// Agreement is one document's part of an Evaluation.
type Agreement struct {
	right []bool // for each distinct prediction, best first
	gold  int    // distinct keywords, those that are absent from the text too
}

// Evaluate compares each prediction with the gold document at the same index. Keywords match if their [Stem]s do.
func Evaluate(gold, predicted []text.Document) (Evaluation, error) {
	if len(gold) != len(predicted) {
		return nil, fmt.Errorf("there are %d gold documents but %d predictions", len(gold), len(predicted))
	}
	e := make(Evaluation, len(gold))
	for i := range gold {
		wanted := stems(gold[i].Keywords)
		e[i].gold = len(wanted)
		for _, stem := range stems(predicted[i].Keywords) {
			e[i].right = append(e[i].right, slices.Contains(wanted, stem))
		}
	}
	return e, nil
}

// At counts the first k predictions of every document. Their F1 is the micro F1@k.
func (e Evaluation) At(k int) (counts keyphrase.Counts) {
	for _, a := range e {
		counts.Gold += a.gold
		for _, right := range a.right[:min(k, len(a.right))] {
			counts.Predicted++
			if right {
				counts.Correct++
			}
		}
	}
	return counts
}

// Interval returns the 95% bootstrap interval of F1@k, over documents.
func (e Evaluation) Interval(k int, seed uint64) [2]float64 {
	return bootstrap.Interval(e, seed, func(sample Evaluation) float64 { return sample.At(k).F1() })
}

// stems returns the keywords' stems in order, without repeats.
func stems(keywords []text.Keyword) (all []string) {
	for _, k := range keywords {
		if stem := Stem(k.Text); stem != "" && !slices.Contains(all, stem) {
			all = append(all, stem)
		}
	}
	return all
}

// Stem returns a phrase's runs of letters and digits, in lower case and as Porter (1980) stems them.
func Stem(phrase string) string { return stemWith(porter.Stem, phrase) }

// stemWith keeps marks with their letters, since they are the vowels of Thai and of India's scripts.
func stemWith(stemmer func(*snowballstem.Env) bool, phrase string) string {
	isBetweenWords := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	words := strings.FieldsFunc(strings.ToLower(phrase), isBetweenWords)
	env := snowballstem.NewEnv("")
	for i, word := range words {
		if len(word) > 2 && stemmer != nil { // as in Porter's own program
			env.SetCurrent(word)
			stemmer(env)
			words[i] = env.Current()
		}
	}
	return strings.Join(words, " ")
}
