package emphasis

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/salient/salient/text"
)

// Selection says which words to stress. Its fields are those of salient.EmphasisOptions, which explains them.
type Selection struct {
	Top           int
	Threshold     float64
	Rate          float64
	Running       bool
	Always, Never []string
	Style         text.Style
}

// isDefault reports whether the selection leaves the number of words to the default picks.
func (s Selection) isDefault() bool { return s.Top == 0 && s.Threshold == 0 && s.Rate == 0 }

const (
	// A rate is met stretch by stretch. With one pick in each, a weak word would often beat its strong neighbour's
	// runner-up; with many, the picks could bunch.
	picksPerStretch = 2

	// A sentence of more words than maxSentence is taken to lack its punctuation, and counts as several usual ones.
	maxSentence, usualSentence = 60, 15
)

// Select sets Emphasized on each word of doc from its score alone, by Top, Threshold or Rate. Among equal scores the
// earlier word wins. A word of Never leaves its place to the next best, and the words of Always come on top of the
// pick.
func Select(doc *text.Document, s Selection) {
	never := neverList(s.Never).find(*doc)
	words := make([]candidate, 0, len(doc.Words))
	for i := range doc.Words {
		w := &doc.Words[i]
		w.Emphasized = false
		if text.IsWord(w.Text) { // a corpus' tokens include punctuation
			words = append(words, candidate{w, !never[i]})
		}
	}
	switch {
	case s.Threshold > 0:
		for _, w := range words {
			w.Emphasized = w.allowed && w.Score >= s.Threshold
		}
	case s.Top > 0 && s.Running:
		for _, sentence := range sentencesOf(doc.Text, words) {
			stress(best(sentence, s.Top))
		}
	case s.Top > 0:
		stress(best(words, s.Top))
	case s.Rate > 0:
		spread(words, s.Rate)
	}
	stressAlways(doc, s.Always, never)
}

func stressAlways(doc *text.Document, phrases []string, never []bool) {
	for i, always := range alwaysList(phrases).find(*doc) {
		if always && !never[i] {
			doc.Words[i].Emphasized = true
		}
	}
}

type candidate struct {
	*text.Word
	allowed bool
}

func stress(words []candidate) {
	for _, w := range words {
		w.Emphasized = true
	}
}

// best returns at most n of the allowed words, best first.
func best(words []candidate, n int) []candidate {
	ranked := slices.DeleteFunc(slices.Clone(words), func(w candidate) bool { return !w.allowed })
	slices.SortFunc(ranked, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Start-b.Start) })
	return ranked[:min(n, len(ranked))]
}

func quota(words int, rate float64) int { return max(1, int(math.Round(float64(words)*rate))) }

// spread stresses a share of the words, taking the best of each stretch.
func spread(words []candidate, rate float64) {
	total := quota(len(words), rate)
	edge := func(picks int) int { return int(int64(len(words)) * int64(picks) / int64(total)) }
	for done := 0; done < total; done += picksPerStretch {
		n := min(picksPerStretch, total-done)
		stress(best(words[edge(done):edge(done+n)], n))
	}
}

// sentencesOf groups the words of s by sentence.
func sentencesOf(s string, words []candidate) (groups [][]candidate) {
	for _, sentence := range text.Sentences(s) {
		n := sort.Search(len(words), func(i int) bool { return words[i].Start >= sentence.End })
		parts := 1
		if n > maxSentence {
			parts = n / usualSentence
		}
		for left := parts; left > 0; left-- {
			size := n / left
			groups = append(groups, words[:size])
			words = words[size:]
			n -= size
		}
	}
	return groups
}
