package caption

import (
	"time"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// LongPause is the silence that ends a sentence.
const LongPause = 2 * time.Second

// transcriber joins the speech of cues into prose.
type transcriber struct {
	prose *splice.Builder
	rolls bool

	last       []word        // of the last cue that had any
	end        time.Duration // of that cue
	speaker    string
	lastOffset int // where the last word ends in the original
}

// addCue adds the speech of a cue, whose text may start with a speaker's label, and returns its words.
func (l *transcriber) addCue(cue Cue, label string) []wordPlace {
	words := spoken(cue.Text(), label)
	if len(words) == 0 {
		return nil
	}
	repeated := 0
	if cue.Start != Unknown && l.end != Unknown {
		switch silence := cue.Start - l.end; {
		case silence >= LongPause:
			l.prose.Break()
		case l.rolls && silence <= maxRollingGap:
			repeated = overlap(l.last, words)
		}
	}
	runs := cursor{original: l.prose.Original(), runs: cue.Runs}
	all := make([]wordPlace, 0, len(words))
	for i := range words {
		w := &words[i]
		parts := runs.cut(w.Span)
		if i < repeated {
			w.proseStart = l.last[len(l.last)-repeated+i].proseStart
			l.echo(*w, parts)
		} else {
			l.add(w, parts)
		}
		if !w.joined || w.isOwnWord || len(all) == 0 {
			all = append(all, wordPlace{text.Span{Start: w.proseStart}, parts[0].At, l.speaker})
		}
		last := &all[len(all)-1]
		last.prose.End = w.proseStart + len(w.text)
		last.at.End = parts[len(parts)-1].At.End
	}
	l.last, l.end = words, cue.End
	return all
}

func (l *transcriber) add(w *word, parts []Run) {
	// A transcript's clause that has no spaces is cut into lines and cues, and must not gain any.
	if !w.joined && parts[0].At.Start != l.lastOffset {
		l.prose.Space()
	}
	l.lastOffset = parts[len(parts)-1].At.End
	speaker := w.label
	if speaker == "" {
		speaker = parts[0].Speaker
	}
	if w.newTurn || speaker != "" && speaker != l.speaker {
		l.prose.Break()
	}
	if speaker != "" {
		l.speaker = speaker
	}
	for _, part := range parts {
		part.Locked = part.Locked || w.locked
		l.prose.Add(part.At, part.Text, part.Style)
	}
	w.proseStart = l.prose.Len() - len(w.text)
}

func (l *transcriber) echo(w word, parts []Run) {
	start := w.proseStart
	for _, part := range parts {
		part.Locked = part.Locked || w.locked
		l.prose.Echo(part.At, text.Span{Start: start, End: start + len(part.Text)}, part.Style)
		start += len(part.Text)
	}
}

// cursor walks forward through the runs of a cue.
type cursor struct {
	original string
	runs     []Run
	offset   int // of runs[0] in the cue's text
	parts    []Run
}

// cut returns the parts of the runs that show a span of the cue's text. They are valid until the next call.
func (c *cursor) cut(at text.Span) []Run {
	for c.offset+len(c.runs[0].Text) <= at.Start {
		c.offset += len(c.runs[0].Text)
		c.runs = c.runs[1:]
	}
	c.parts = c.parts[:0]
	offset := c.offset
	for _, run := range c.runs {
		if offset >= at.End {
			break
		}
		from, to := max(at.Start-offset, 0), min(at.End-offset, len(run.Text))
		offset += len(run.Text)
		if run.isVerbatim(c.original) {
			run.At = text.Span{Start: run.At.Start + from, End: run.At.Start + to}
		}
		run.Text = run.Text[from:to]
		c.parts = append(c.parts, run)
	}
	return c.parts
}

func (r Run) isVerbatim(original string) bool { return r.At.In(original) == r.Text }
