package caption

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Tags is a pair of tags.
type Tags struct{ Open, Close string }

// Marker is how a format marks stressed words.
type Marker struct {
	Tags
	// Color is the splice.Style.Color that the format's reader finds inside the tags. It is empty for bold.
	Color string
}

// Wrap returns the tags for a range of the original, or none if it has them already.
func (m Marker) Wrap(r splice.Range) (before, after string) {
	if m.Color == "" && r.Style.Stressed || m.Color != "" && r.Style.Color == m.Color {
		return "", ""
	}
	return m.Open, m.Close
}

// Syntax is how a format spells the text of a cue.
type Syntax struct {
	Bold, Italic, Underline Tags
	Newline                 string
	Escape                  func(string) string
}

// Tagged returns the Syntax of SRT and WebVTT.
func Tagged(escape func(string) string) Syntax {
	return Syntax{Tags{"<b>", "</b>"}, Tags{"<i>", "</i>"}, Tags{"<u>", "</u>"}, "\n", escape}
}

// Converted is a cue for another format than its own.
type Converted struct {
	Cue
	Markup string // its text in that format
}

// usualLength is how long a cue shows if no other tells.
const usualLength = 2 * time.Second

// Convert spells the cues that show anything in another syntax, with the document's marks. Bold, italics and
// underlining carry over. Rolling captions give each line once.
func (t *Track) Convert(doc text.Document, syntax Syntax, marker Marker) ([]Converted, error) {
	var marks []text.Span
	for _, r := range t.Ranges(t.Marks(doc)) {
		marks = append(marks, r.Span)
	}
	cues := slices.DeleteFunc(slices.Clone(t.Cues), Cue.isBlank)
	if t.repetition == rolls {
		cues = t.WithoutRepeats()
	}
	if !fillTimes(cues) {
		return nil, ErrNoTimes
	}
	out := make([]Converted, len(cues))
	for i, cue := range cues {
		out[i] = Converted{cue, t.render(cue, marks, syntax, marker)}
	}
	return out, nil
}

// fillTimes takes each missing time from the cue before or after. It reports false if no cue has any.
func fillTimes(cues []Cue) bool {
	if len(cues) > 0 && cues[0].Start == Unknown {
		timed := slices.IndexFunc(cues, func(c Cue) bool { return c.Start != Unknown || c.End != Unknown })
		if timed < 0 {
			return false
		}
		known, before := cues[timed].Start, timed
		if known == Unknown {
			known, before = cues[timed].End, timed+1
		}
		cues[0].Start = max(0, known-time.Duration(before)*usualLength)
	}
	for i := range cues {
		cue := &cues[i]
		if cue.Start == Unknown {
			cue.Start = cues[i-1].End
		}
		if cue.End == Unknown {
			cue.End = cue.Start + usualLength
			if i+1 < len(cues) && cues[i+1].Start > cue.Start {
				cue.End = cues[i+1].Start
			}
		}
	}
	return true
}

// stretch is text of one line that takes one set of tags.
type stretch struct {
	parts                           []string
	bold, italic, underline, marked bool
}

func (s stretch) sameTags(t stretch) bool {
	return s.bold == t.bold && s.italic == t.italic && s.underline == t.underline && s.marked == t.marked
}

func (t *Track) render(cue Cue, marks []text.Span, syntax Syntax, marker Marker) string {
	var lines []string
	var line []stretch
	endLine := func() {
		// A blank line would end the cue.
		hasText := func(s stretch) bool { return strings.TrimSpace(strings.Join(s.parts, "")) != "" }
		if slices.ContainsFunc(line, hasText) {
			lines = append(lines, renderLine(line, syntax, marker))
		}
		line = line[:0]
	}
	for _, run := range cue.Runs {
		if run.Text == "\n" {
			endLine()
			continue
		}
		verbatim := run.isVerbatim(t.Original)
		for at, marked := range splice.Runs(run.At, marks) {
			s := stretch{bold: run.Stressed, italic: run.Italic, underline: run.Underline, marked: marked}
			if marker.Color == "" {
				s.bold, s.marked = s.bold || marked, false
			}
			if len(line) == 0 || !line[len(line)-1].sameTags(s) {
				line = append(line, s)
			}
			part := run.Text // marks take an escape whole or not at all
			if verbatim {
				part = at.In(t.Original)
			}
			line[len(line)-1].parts = append(line[len(line)-1].parts, part)
		}
	}
	endLine()
	return strings.Join(lines, syntax.Newline)
}

func renderLine(line []stretch, syntax Syntax, marker Marker) string {
	var out strings.Builder
	var open []Tags
	for _, s := range append(line, stretch{}) { // the last closes all
		var want []Tags
		for i, on := range [...]bool{s.italic, s.underline, s.bold, s.marked} {
			if on {
				want = append(want, [...]Tags{syntax.Italic, syntax.Underline, syntax.Bold, marker.Tags}[i])
			}
		}
		kept := 0
		for kept < min(len(open), len(want)) && open[kept] == want[kept] {
			kept++
		}
		for _, tags := range slices.Backward(open[kept:]) {
			out.WriteString(tags.Close)
		}
		for _, tags := range want[kept:] {
			out.WriteString(tags.Open)
		}
		out.WriteString(syntax.Escape(Printable(strings.Join(s.parts, ""))))
		open = want
	}
	return strings.TrimSpace(out.String())
}

// Printable puts spaces in the place of control characters, which no caption format can escape.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}
