package shortform

import (
	"cmp"
	"slices"
	"time"

	"github.com/salient/salient/internal/format/caption"
)

const (
	// shortestCue is the least time for which a cue shows.
	shortestCue = 500 * time.Millisecond
	// shortestWord is the least time for which a word is lit, unless its cue ends first.
	shortestWord = 70 * time.Millisecond
	// A cue lingers after its last word, and stays on where the screen would else be blank for no more than a blink.
	linger, blink = 200 * time.Millisecond, 300 * time.Millisecond
	// tick is the finest time in ASS.
	tick = 10 * time.Millisecond
)

// inOrder returns the words with times that never run backwards or overlap.
func inOrder(spoken []caption.Word) []caption.Word {
	var cues [][]caption.Word
	for i, w := range spoken {
		if i == 0 || w.Cue != spoken[i-1].Cue {
			cues = append(cues, nil)
		}
		cues[len(cues)-1] = append(cues[len(cues)-1], w)
	}
	for i := 1; i < len(cues); i++ {
		// A small step back is an error of the times, and only a large one is an error of the order.
		if before, first := cues[i-1][0].Start, &cues[i][0]; before-first.Start < longPause {
			first.Start = max(first.Start, before)
		}
	}
	slices.SortStableFunc(cues, func(a, b []caption.Word) int { return cmp.Compare(a[0].Start, b[0].Start) })
	for i := 1; i < len(cues); i++ {
		squeeze(cues[i-1], cues[i][0].Start)
	}
	words := slices.Concat(cues...)
	for i := range words {
		w := &words[i]
		if i > 0 {
			w.Start = max(w.Start, words[i-1].Start)
			words[i-1].End = min(words[i-1].End, w.Start)
		}
		w.End = max(w.End, w.Start)
	}
	return words
}

// squeeze shares out anew the time of a cue that is still showing when the next one starts, as automatic captions do.
func squeeze(cue []caption.Word, next time.Duration) {
	start, last := cue[0].Start, cue[len(cue)-1]
	if last.Exact || last.End <= next || next <= start {
		return
	}
	share := float64(next-start) / float64(last.End-start)
	for i, w := range cue {
		cue[i].Start = start + time.Duration(share*float64(w.Start-start))
		cue[i].End = start + time.Duration(share*float64(w.End-start))
	}
}

// closeGapsAfterArticles moves a "the" on which the speaker hesitates up to its noun, so that the pause is before it.
func closeGapsAfterArticles(words []Word) {
	for i := len(words) - 2; i >= 0; i-- {
		w := &words[i]
		if gap := words[i+1].Start - w.End; gap > longPause/2 && w.class() == article {
			w.Start += gap
			w.End += gap
		}
	}
}

// schedule gives the cues their times, and to each word the part of its cue's time for which it is lit.
func schedule(cues []Cue) {
	for i := 1; i < len(cues); i++ {
		cues[i].Start = max(cues[i].Start, cues[i-1].Start+shortestCue)
	}
	for i := range cues {
		cue := &cues[i]
		cue.End = max(cue.End+linger, cue.Start+shortestCue)
		if i+1 < len(cues) && cue.End+blink > cues[i+1].Start {
			cue.End = cues[i+1].Start
		}
		cue.Start, cue.End = cue.Start.Round(tick), cue.End.Round(tick)
		cue.timeHighlights()
	}
}

func (c *Cue) timeHighlights() {
	var before *Word
	for _, line := range c.Lines {
		for i := range line {
			w := &line[i]
			if before == nil {
				w.Start = c.Start
			} else {
				w.Start = min(max(w.Start, before.Start+shortestWord), c.End)
				before.End = w.Start
			}
			w.End = c.End
			before = w
		}
	}
}
