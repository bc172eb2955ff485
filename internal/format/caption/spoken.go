package caption

import (
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/unspaced"
	"github.com/salient/salient/text"
)

// word is a stretch of a cue's speech without white space, or one word of a script that has none.
type word struct {
	text.Span  // in the cue's text
	text       string
	locked     bool
	joined     bool // to the word before, with no space
	isOwnWord  bool // though it is joined, as in Chinese
	startsLine bool
	newTurn    bool   // a dash or ">>" stands before it
	label      string // the name that stands before it
	proseStart int
}

// class is what a byte of a cue's text belongs to.
type class uint8

const (
	speech    class = iota
	uncertain       // speech or not: it is read, and never marked
	nonSpeech       // a sound cue, a speaker's name or white space
)

var (
	soundCue = format.LazyRegexp(`\[[^\[\]]*\]:?|\B\([^()]*\)|\B\*[^*]+\*\B|[♩♪♫♬🎵🎶]+`)
	// turn matches the start of any line. Its groups are the dash or ">>", and the speaker's name.
	turn = format.LazyRegexp(`^\s*(?:(>>+|[-–—]+\s|[-–—]+\b)\s*)?(?:(` + speakerName + `)\s*:(?:\s|$))?`)
)

const speakerName = `\p{Lu}[\pL\pN.'’_-]*(?: {1,2}[\p{Lu}\pN#][\pL\pN.'’_-]*){0,2}`

// spoken returns the words of a cue's text that somebody says. The text starts with the label, unless that is empty.
func spoken(shown, label string) []word {
	classes, plain := classify(shown)
	var words []word
	next := word{label: label} // gathers what stands before the next word
	labelEnd := 0
	if label != "" {
		labelEnd = strings.Index(shown, label) + len(label+":")
		raise(classes, text.Span{End: labelEnd}, nonSpeech)
	}
	for line := range splice.Lines(shown) {
		next.startsLine = true
		if line.Start >= labelEnd {
			next.readTurn(shown, plain, line, classes)
		}
		i := line.Start
		for i < line.End {
			if classes[i] == nonSpeech {
				i++
				continue
			}
			next.Start, next.locked = i, classes[i] == uncertain
			next.joined = i > line.Start && classes[i-1] != nonSpeech
			for i < line.End && classes[i] == classes[next.Start] {
				i++
			}
			for _, at := range unspaced.Spans(shown, text.Span{Start: next.Start, End: i}) {
				next.Span = at
				next.text = at.In(shown)
				words = append(words, next)
				next = word{locked: next.locked, joined: true, isOwnWord: true}
			}
			next = word{}
		}
	}
	return words
}

// classify finds the sound cues. It also returns the text with spaces in their place.
func classify(shown string) (classes []class, plain string) {
	classes = make([]class, len(shown))
	plain = strings.ReplaceAll(shown, "\u00a0", "  ") // two bytes for two
	blanked := []byte(plain)
	for i, c := range blanked {
		if c <= ' ' {
			classes[i] = nonSpeech
		}
	}
	if !strings.ContainsAny(shown, "[(*♩♪♫♬🎵🎶") {
		return classes, plain
	}
	done, midLine := 0, false
	for _, match := range soundCue().FindAllStringIndex(plain, -1) {
		at := text.Span{Start: match[0], End: match[1]}
		before := plain[done:at.Start]
		lineStart := strings.LastIndexByte(before, '\n') + 1
		midLine = midLine && lineStart == 0 || strings.Trim(before[lineStart:], " \t-–—>") != ""
		// "(laughs)" at the start of a line is a sound cue; "deposition (ALD)" may be speech.
		if opener := shown[at.Start]; midLine && (opener == '(' || opener == '*') {
			raise(classes, at, uncertain)
		} else {
			raise(classes, at, nonSpeech)
		}
		for i := at.Start; i < at.End; i++ {
			blanked[i] = ' '
		}
		done = at.End
	}
	return classes, string(blanked)
}

// readTurn notes the dash or name with which a line gives the word to another speaker.
func (w *word) readTurn(shown, plain string, line text.Span, classes []class) {
	if rest := strings.TrimLeft(line.In(shown), " -"); strings.HasPrefix(rest, "[") {
		if name, after, _ := strings.Cut(rest[1:], "]"); strings.HasPrefix(after, ":") {
			w.label = name // as in "[SPEAKER_00]: "
		}
	}
	match := turn().FindStringSubmatchIndex(line.In(plain))
	group := func(i int) text.Span {
		return text.Span{Start: line.Start + match[2*i], End: line.Start + match[2*i+1]}
	}
	if match[2] >= 0 && !startsNegativeNumber(shown[group(1).Start:]) {
		w.newTurn = true
		raise(classes, group(1), nonSpeech)
	}
	if match[4] < 0 {
		return
	}
	w.label = group(2).In(shown)
	// "MIA: Run" is a name by convention. "Mia: Run" looks like "Remember: run", and capitals tell nothing
	// where the whole line has them.
	label, rest := text.Span{Start: group(2).Start, End: group(0).End}, shown[group(0).End:line.End]
	if isUpper(w.label) && (rest == "" || !isUpper(rest)) {
		raise(classes, label, nonSpeech)
	} else {
		raise(classes, label, uncertain)
	}
}

func raise(classes []class, at text.Span, to class) {
	for i := at.Start; i < at.End; i++ {
		classes[i] = max(classes[i], to)
	}
}

func isUpper(s string) bool { return s == strings.ToUpper(s) }

func startsNegativeNumber(s string) bool {
	return len(s) > 1 && s[0] == '-' && '0' <= s[1] && s[1] <= '9'
}
