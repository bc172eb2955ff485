package cli

import (
	"fmt"

	"github.com/salient/salient/internal/study"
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

// warnOfCaveat passes on what a metric has to say about these labels.
func (a *app) warnOfCaveat(metric study.Metric, gold []text.Document) {
	if metric.Caveat != nil {
		if message := metric.Caveat(gold); message != "" {
			a.warn(message)
		}
	}
}
