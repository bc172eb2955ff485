package cli

import (
	"fmt"
	"slices"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/text"
)

// warnOfIgnoredPicks catches results that were corrected by their emphasized fields, since only scores are labels.
func (a *app) warnOfIgnoredPicks(path string, docs []text.Document) {
	n := 0
	for _, doc := range docs {
		bestPicked, bestOther := -1.0, 0.0
		for _, w := range doc.Words {
			if w.Emphasized {
				bestPicked = max(bestPicked, w.Score)
			} else {
				bestOther = max(bestOther, w.Score)
			}
		}
		if 0 <= bestPicked && bestPicked < bestOther {
			n++
		}
	}
	if n > 0 {
		a.warn(fmt.Sprintf(`%s: texts whose best-scored word is not "emphasized": %d; the label is "score", so correct a word by setting that to 1 or 0`, path, n))
	}
}

// warnOfFewMarks says when Match_m flatters: past the number of marked words, every word ties for a place.
func (a *app) warnOfFewMarks(job text.Job, gold []text.Document) {
	if job != text.Emphasis {
		return
	}
	marks := make([]int, len(gold))
	for i, doc := range gold {
		for _, w := range doc.Words {
			if w.Score > 0 {
				marks[i]++
			}
		}
	}
	slices.Sort(marks)
	if median := marks[len(marks)/2]; median < emphasis.MaxM {
		a.warn(fmt.Sprintf("most texts mark no more than %d of their words, so above Match_%[1]d any word counts as right, and the mean is too high", max(1, median)))
	}
}
