package whisper

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/unspaced"
	"github.com/salient/salient/text"
)

// A cue that is easy to read has at most two lines of 42 characters.
const (
	lineLength = 42
	cueLength  = 2*lineLength - 4 // room for the lines to differ
	// shortestSentence is the length from which a sentence can have a cue of its own without flashing by.
	shortestSentence = lineLength / 2
)

// field is a word of a segment, with its punctuation.
type field struct {
	text.Span
	column     int           // the width of the segment up to its end
	start, end time.Duration // of the words in it, or else estimated
	stamp      caption.Timed // what the file itself says of those
	speaker    string
}

// cues cuts a segment, which may last half a minute, at pauses, where the speaker changes, and wherever it is too long.
func cues(transcript string, segment item) []caption.Cue {
	fields := fieldsOf(transcript, segment)
	sentenceEnds := map[int]bool{}
	if segment.isRunOn {
		for _, sentence := range text.Sentences(segment.at.In(transcript)) {
			sentenceEnds[segment.at.Start+sentence.End] = true
		}
	}
	var all []caption.Cue
	from := 0
	for i, f := range fields {
		if i+1 < len(fields) {
			next := fields[i+1]
			pauses := isTimed(f, next) && next.start-f.end >= caption.LongPause
			endsSentence := sentenceEnds[f.End] && length(transcript, fields[from:i+1]) >= shortestSentence
			if !pauses && next.speaker == f.speaker && (!endsSentence || !isTimed(f, next)) {
				continue
			}
		}
		all = append(all, fit(transcript, fields[from:i+1], cueLength)...)
		from = i + 1
	}
	return all
}

func isTimed(a, b field) bool { return a.end != caption.Unknown && b.start != caption.Unknown }

func fieldsOf(transcript string, segment item) []field {
	var parts, stamps []caption.Timed
	offset := segment.at.Start
	for part := range strings.SplitSeq(segment.at.In(transcript), " ") {
		if strings.TrimSpace(part) != "" {
			for _, at := range unspaced.Spans(transcript, text.Span{Start: offset, End: offset + len(part)}) {
				parts = append(parts, caption.Timed{At: at})
			}
		}
		offset += len(part) + 1
	}
	if len(parts) == 0 {
		return nil
	}
	words := slices.DeleteFunc(slices.Clone(segment.words), func(w item) bool { return w.at.Start == w.at.End })
	for _, w := range words {
		stamps = append(stamps, caption.Timed{At: w.at, Start: w.start, End: w.end})
	}
	caption.Stamp(parts, stamps)

	fields := make([]field, len(parts))
	column, speaker := 0, segment.speaker
	for i, part := range caption.Spread(parts, segment.start, segment.end) {
		for len(words) > 1 && words[0].at.End <= part.At.Start {
			words = words[1:]
		}
		if len(words) > 0 && segment.speaker == "" {
			speaker = cmp.Or(words[0].speaker, speaker)
		}
		column += width(part.At.In(transcript))
		if i > 0 && parts[i-1].At.End < part.At.Start {
			column++ // the space
		}
		fields[i] = field{
			Span: part.At, column: column, start: part.Start, end: part.End, stamp: parts[i], speaker: speaker,
		}
	}
	if segment.start != caption.Unknown {
		fields[0].start = segment.start
	}
	if segment.end != caption.Unknown {
		fields[len(fields)-1].end = segment.end
	}
	return fields
}

// width counts characters, but a Chinese or Japanese one as two, and Thai's marks above and below a letter as none.
func width(s string) int {
	if unspaced.In(s) {
		return uniseg.StringWidth(s)
	}
	return utf8.RuneCountInString(s)
}

// length returns the width that some fields take on one line.
func length(transcript string, fields []field) int {
	return fields[len(fields)-1].column - fields[0].column + width(fields[0].In(transcript))
}

// fit cuts fields into cues within a limit, and into shorter ones where long words would take a third line.
func fit(transcript string, fields []field, limit int) []caption.Cue {
	var all []caption.Cue
	parts := divide(transcript, fields, limit, isTimed)
	for _, part := range parts {
		lines := divide(transcript, part, lineLength, func(field, field) bool { return true })
		total := length(transcript, part)
		if isStuck := len(parts) == 1 && total > limit; len(lines) > 2 && !isStuck {
			all = append(all, fit(transcript, part, total-1)...)
		} else {
			all = append(all, cueOf(transcript, lines))
		}
	}
	return all
}

func cueOf(transcript string, lines [][]field) caption.Cue {
	cue := caption.Cue{Start: caption.Unknown, End: caption.Unknown}
	look := caption.Look{Speaker: lines[0][0].speaker}
	for i, line := range lines {
		for _, f := range line {
			if cue.Start == caption.Unknown {
				cue.Start = f.start
			}
			cue.End = max(cue.End, f.end)
			cue.Stamps = append(cue.Stamps, f.stamp)
		}
		if i > 0 {
			cue.Runs = append(cue.Runs, caption.Run{Text: "\n", Look: look})
		}
		at := text.Span{Start: line[0].Start, End: line[len(line)-1].End}
		cue.Runs = append(cue.Runs, caption.Run{At: at, Text: at.In(transcript), Look: look})
	}
	return cue
}

// divide cuts fields into parts of about equal length within a limit, after punctuation if it can, and only
// between fields that canCut accepts.
func divide(transcript string, fields []field, limit int, canCut func(a, b field) bool) [][]field {
	var parts [][]field
	for {
		total := length(transcript, fields)
		if total <= limit {
			return append(parts, fields)
		}
		target := total / ((total + limit - 1) / limit)
		best, least := 0, math.MaxInt
		for i := 1; i < len(fields); i++ {
			before := total - (fields[len(fields)-1].column - fields[i-1].column)
			if before > limit && best > 0 {
				break
			}
			cost := max(before-target, target-before)
			switch last, _ := utf8.DecodeLastRuneInString(fields[i-1].In(transcript)); {
			case strings.ContainsRune(".?!。？！", last):
				cost -= limit / 3
			case strings.ContainsRune(",;:，、；：", last):
				cost -= limit / 6
			case unspaced.IsParticle(fields[i].In(transcript)):
				cost += limit / 6
			}
			if total <= 2*limit && total-before-1 > limit {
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
