package caption

import (
	"slices"
	"strings"
	"time"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

const (
	// maxRollingGap is the longest gap over which a line seems to stay on the screen.
	maxRollingGap = 50 * time.Millisecond
	// rollingLines is how many of a cue's last lines the next cue may repeat.
	rollingLines = 8
)

// repetition is how a whole file repeats itself. One cue that starts as the last one ended does not tell, since
// people do say "No" twice.
type repetition int

const (
	noRepeats repetition = iota
	redraws              // most cues show the last again, with a word added or highlighted
	rolls                // each line moves up to make room for the next, as in YouTube's automatic captions
)

// findRepeats notes in each cue how much of it the cue before showed too.
func findRepeats(cues []Cue) repetition {
	var last []word
	var lastCue *Cue
	var showing, repeating, rolling int
	hasFlash := false
	for i := range cues {
		cue := &cues[i]
		next := fields(cue.Text())
		if len(next) == 0 {
			continue
		}
		showing++
		if lastCue != nil && cue.Start-lastCue.End <= maxRollingGap {
			if n := overlap(last, next); n > 0 {
				repeating++
				cue.repeated = next[n-1].End
				cue.isLayer = cue.Start == lastCue.Start
				hasFlash = hasFlash || n == len(next) && cue.End-cue.Start <= maxRollingGap
				if n < len(next) && next[n].startsLine {
					rolling++
				}
			}
		}
		last, lastCue = next, cue
	}
	switch {
	case hasFlash || 2*rolling > showing:
		return rolls
	case 2*repeating > showing:
		return redraws
	}
	return noRepeats
}

// fields returns all that stands between the spaces of a cue's text, whether anybody says it or not.
func fields(shown string) []word {
	var words []word
	for line := range splice.Lines(shown) {
		done := line.Start
		for field := range strings.FieldsSeq(line.In(shown)) {
			start := done + strings.Index(shown[done:], field)
			at := text.Span{Start: start, End: start + len(field)}
			words = append(words, word{Span: at, text: field, startsLine: done == line.Start})
			done = at.End
		}
	}
	return words
}

// overlap returns how many words at the start of next repeat the last lines of last.
func overlap(last, next []word) (words int) {
	lines := 0
	for i, w := range slices.Backward(last) {
		if len(last)-i > len(next) || lines == rollingLines {
			break
		}
		if !w.startsLine {
			continue
		}
		lines++
		if slices.EqualFunc(last[i:], next[:len(last)-i], func(a, b word) bool { return a.text == b.text }) {
			words = len(last) - i
		}
	}
	return words
}

// WithoutRepeats returns the cues less what they only show again. One with nothing new gives its time to the one
// before.
func (t *Track) WithoutRepeats() []Cue {
	var said []Cue
	for _, cue := range t.Cues {
		if cue.repeated > 0 && (t.repetition != noRepeats || cue.isLayer) {
			cue = cue.after(cue.repeated, t.Original)
			if cue.isBlank() && len(said) > 0 {
				last := &said[len(said)-1]
				last.End = max(last.End, cue.End)
			}
		}
		if !cue.isBlank() {
			said = append(said, cue)
		}
	}
	return said
}

// after returns what is left of a cue from an offset of its text on.
func (c Cue) after(offset int, original string) Cue {
	runs := cursor{original: original, runs: c.Runs}
	lastRun := runs.cut(text.Span{Start: offset - 1, End: offset})[0]
	for len(c.places) > 0 && c.places[0].at.Start < lastRun.At.End {
		c.places = c.places[1:]
	}
	if length := len(c.Text()); offset < length {
		c.Runs = runs.cut(text.Span{Start: offset, End: length})
	} else {
		c.Runs = nil
	}
	return c
}
