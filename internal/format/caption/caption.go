// Package caption holds what the timed formats share: cues, the reading of their speech as one running text, and
// the conversion of one format's cues to another's.
package caption

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Unknown stands for a time that a transcript does not give.
const Unknown time.Duration = -1

// ErrNoTimes says that a text cannot become captions.
var ErrNoTimes = errors.New("captions need times, and this text has none; " +
	"give captions or a transcript as input (--marks takes edited picks to it), or choose another format with --to")

// Cue is text that shows for a time.
type Cue struct {
	Start, End time.Duration
	Runs       []Run
	// Stamps gives parts of the original times of their own, in order.
	Stamps []Timed

	index    int // in its Track
	places   []wordPlace
	repeated int  // the length of the text that the cue before showed too
	isLayer  bool // it repeats a cue that starts with it
}

// Run is a part of a cue's text with no markup inside.
type Run struct {
	At   text.Span // in the original
	Text string    // as a viewer sees it; "\n" breaks the line
	Look
}

// Look is what the markup around a run says about it.
type Look struct {
	splice.Style
	Italic, Underline bool
	Speaker           string
	Reading           bool // it tells how to read the text before it, as ruby does
}

// Text returns the cue as a viewer sees it.
func (c Cue) Text() string {
	var s strings.Builder
	for _, run := range c.Runs {
		s.WriteString(run.Text)
	}
	return s.String()
}

func (c Cue) isBlank() bool {
	return !slices.ContainsFunc(c.Runs, func(run Run) bool { return strings.TrimSpace(Printable(run.Text)) != "" })
}

// speech returns the cue without its readings, which nobody says.
func (c Cue) speech() Cue {
	c.Runs = slices.DeleteFunc(slices.Clone(c.Runs), func(run Run) bool { return run.Reading })
	return c
}

// Speaker returns the first speaker that the cue's markup names.
func (c Cue) Speaker() string {
	for _, run := range c.Runs {
		if run.Speaker != "" {
			return run.Speaker
		}
	}
	return ""
}

// Track is the cues of one file. A format embeds it in its Record.Source, where any caption writer can find it.
type Track struct {
	*splice.Map
	Cues       []Cue
	repetition repetition
}

// Stressed returns nothing, since bold in captions is most often the style of whole cues.
func (*Track) Stressed() []text.Span { return nil }

func (t *Track) track() *Track { return t }

type timed interface{ track() *Track }

// IsTimed reports whether a record came from captions or a transcript, and so can become captions.
func IsTimed(rec format.Record) bool {
	_, ok := rec.Source.(timed)
	return ok
}

// Script is what a format's parser found.
type Script struct {
	Original string // what the runs point into
	Cues     []Cue  // in the order of speech
	// Rolls says that a cue may show again what the cue before it showed, with nothing being said twice.
	Rolls bool
}

// Record returns the speech of the cues as one record, which lacks only its Source, and the Track for that.
func (s Script) Record(in format.Input, marks format.Marks) (format.Record, *Track) {
	l := transcriber{prose: splice.NewBuilder(s.Original), rolls: s.Rolls, end: Unknown}
	for i, label := range speakerLabels(s.Cues) {
		s.Cues[i].index = i
		s.Cues[i].places = l.addCue(s.Cues[i].speech(), label)
	}
	rec, m := l.prose.Record(in, marks)
	track := &Track{Map: m, Cues: s.Cues}
	if s.Rolls {
		track.repetition = findRepeats(s.Cues)
	}
	return rec, track
}

// Writer is a format.Writer that is given each good record with its Track, from whichever format that came.
type Writer func(rec format.Record, track *Track) error

// Write refuses a record that came from no timed format.
func (write Writer) Write(rec format.Record) error {
	if rec.Err != nil {
		return nil
	}
	source, ok := rec.Source.(timed)
	if !ok {
		return format.At(rec.File, rec.Line, ErrNoTimes)
	}
	return write(rec, source.track())
}

// Close has nothing to add.
func (Writer) Close() error { return nil }
