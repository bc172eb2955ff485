package caption

import (
	"sort"
	"time"

	"github.com/salient/salient/text"
)

// Timed is a span of some text with the time in which it is said. Either time may be Unknown.
type Timed struct {
	At         text.Span
	Start, End time.Duration
}

// Word is a word of speech, with its punctuation. Its span is in the record's text.
type Word struct {
	Timed
	Cue     int // its index in Track.Cues
	Speaker string
	Exact   bool // the file gives its start
}

// wordPlace ties a Word to its place in the original.
type wordPlace struct {
	prose, at text.Span
	speaker   string
}

// Words returns what is said, each word once. Words without times of their own share those of their cue by length.
func (t *Track) Words() []Word {
	cues := t.WithoutRepeats()
	fillTimes(cues) // without any times, the words have none
	var words []Word
	for _, cue := range cues {
		stamped := make([]Timed, len(cue.places))
		for i, h := range cue.places {
			stamped[i].At = h.at
		}
		Stamp(stamped, cue.Stamps)
		for i, h := range cue.places {
			stamped[i].At = h.prose // whose length has no tags in it
		}
		for i, times := range Spread(stamped, cue.Start, cue.End) {
			words = append(words, Word{times, cue.index, cue.places[i].speaker, stamped[i].Start != Unknown})
		}
	}
	return words
}

// Stamp sets the times of the parts from the stamps that start and end in them. Both are spans of one text, in order.
func Stamp(parts, stamps []Timed) {
	for i := range parts {
		part := &parts[i]
		part.Start, part.End = Unknown, Unknown
		first := sort.Search(len(stamps), func(j int) bool { return stamps[j].At.End > part.At.Start })
		for _, stamp := range stamps[first:] {
			if stamp.At.Start >= part.At.End {
				break
			}
			startsHere := i == 0 || parts[i-1].At.End <= stamp.At.Start
			endsHere := i+1 == len(parts) || stamp.At.End <= parts[i+1].At.Start
			if startsHere && part.Start == Unknown {
				part.Start = stamp.Start
			}
			if endsHere {
				part.End = max(part.End, stamp.End)
			}
		}
	}
}

// Spread returns the parts of a speech that runs from start to end, with each missing time estimated from the
// parts' lengths. One with no known time on either side stays Unknown.
func Spread(parts []Timed, start, end time.Duration) []Timed {
	type point struct {
		time   time.Duration
		length int // of all that is said before it
	}
	points := []point{{start, 0}}
	length := 0
	for _, part := range parts {
		points = append(points, point{part.Start, length})
		length += part.At.End - part.At.Start
		points = append(points, point{part.End, length})
	}
	points = append(points, point{end, length})

	known := 0
	for i, to := range points {
		if to.time == Unknown {
			continue
		}
		from := points[known]
		if from.time != Unknown {
			for j := known + 1; j < i; j++ {
				share := float64(points[j].length-from.length) / float64(max(1, to.length-from.length))
				points[j].time = from.time + time.Duration(share*float64(max(0, to.time-from.time)))
			}
		}
		known = i
	}
	spread := make([]Timed, len(parts))
	for i, part := range parts {
		spread[i] = Timed{At: part.At, Start: points[2*i+1].time, End: points[2*i+2].time}
	}
	return spread
}
