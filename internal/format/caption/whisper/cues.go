package whisper

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// A cue that is easy to read has at most two lines of 42 characters.
const (
	lineLength = 42
	cueLength  = 2*lineLength - 4 // room for the lines to differ
)

// field is a stretch of a segment between spaces.
type field struct {
	text.Span
	column     int           // characters of the segment up to its end
	start, end time.Duration // of the words in it
}

// cues cuts a segment, which may last half a minute, where the times of its words allow.
func cues(transcript string, segment item) []caption.Cue {
	fields := fieldsOf(transcript, segment)
	if len(fields) == 0 {
		return nil
	}
	if segment.start != caption.Unknown {
		fields[0].start = segment.start
	}
	if segment.end != caption.Unknown {
		fields[len(fields)-1].end = segment.end
	}
	isTimed := func(a, b field) bool { return a.end != caption.Unknown && b.start != caption.Unknown }
	var all []caption.Cue
	from := 0
	for i := range fields {
		if i+1 < len(fields) && (!isTimed(fields[i], fields[i+1]) || fields[i+1].start-fields[i].end < caption.LongPause) {
			continue
		}
		for _, part := range divide(transcript, fields[from:i+1], cueLength, isTimed) {
			all = append(all, cueOf(transcript, part, segment.speaker))
		}
		from = i + 1
	}
	return all
}

func fieldsOf(transcript string, segment item) []field {
	var fields []field
	words, offset, column := segment.words, segment.at.Start, 0
	for part := range strings.SplitSeq(segment.at.In(transcript), " ") {
		f := field{Span: text.Span{Start: offset, End: offset + len(part)}, start: caption.Unknown, end: caption.Unknown}
		if offset = f.End + 1; part == "" {
			continue
		}
		for ; len(words) > 0 && words[0].at.Start < f.End; words = words[1:] {
			if f.start == caption.Unknown {
				f.start = words[0].start
			}
			f.end = max(f.end, words[0].end)
		}
		column += utf8.RuneCountInString(part) + 1
		f.column = column
		fields = append(fields, f)
	}
	return fields
}

func cueOf(transcript string, fields []field, speaker string) caption.Cue {
	cue := caption.Cue{Start: caption.Unknown, End: caption.Unknown}
	for _, f := range fields {
		if cue.Start == caption.Unknown {
			cue.Start = f.start
		}
		cue.End = max(cue.End, f.end)
	}
	look := caption.Look{Speaker: speaker}
	for i, line := range divide(transcript, fields, lineLength, func(field, field) bool { return true }) {
		if i > 0 {
			cue.Runs = append(cue.Runs, caption.Run{Text: "\n", Look: look})
		}
		at := splice.Trim(transcript, text.Span{Start: line[0].Start, End: line[len(line)-1].End})
		cue.Runs = append(cue.Runs, caption.Run{At: at, Text: at.In(transcript), Look: look})
	}
	return cue
}

// divide cuts fields into parts of about equal length within a limit, after punctuation if it can, and only
// between fields that canCut accepts.
func divide(transcript string, fields []field, limit int, canCut func(a, b field) bool) [][]field {
	var parts [][]field
	for {
		origin := fields[0].column - utf8.RuneCountInString(fields[0].In(transcript))
		total := fields[len(fields)-1].column - origin
		target := total / ((total + limit - 1) / limit)
		best, least := 0, math.MaxInt
		for i := 1; total > limit && i < len(fields); i++ {
			length := fields[i-1].column - origin
			if length > limit && best > 0 {
				break
			}
			cost := max(length-target, target-length)
			switch transcript[fields[i-1].End-1] {
			case '.', '?', '!':
				cost -= limit / 3
			case ',', ';', ':':
				cost -= limit / 6
			}
			if total <= 2*limit && total-length > limit {
				cost += limit // it would take a third part
			}
			if cost < least && canCut(fields[i-1], fields[i]) {
				best, least = i, cost
			}
		}
		if best == 0 {
			return append(parts, fields)
		}
		parts, fields = append(parts, fields[:best]), fields[best:]
	}
}
