package splice

import (
	"cmp"
	"iter"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Marks returns the spans of a document that a writer should mark, in order and apart: its stressed words, with
// neighbours joined, or else its phrases. Of phrases that overlap, the first and longest stays.
func Marks(doc text.Document) []text.Span {
	var marks []text.Span
	for _, w := range doc.Words {
		if !w.Emphasized || w.Start == w.End {
			continue
		}
		if n := len(marks); n > 0 && (marks[n-1].End >= w.Start || doc.Text[marks[n-1].End:w.Start] == " ") {
			marks[n-1].End = max(marks[n-1].End, w.End)
		} else {
			marks = append(marks, w.Span)
		}
	}
	if len(marks) > 0 {
		return marks
	}
	phrases := slices.SortedFunc(slices.Values(doc.Phrases), func(a, b text.Phrase) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
	for _, p := range phrases {
		if n := len(marks); p.Start < p.End && (n == 0 || marks[n-1].End <= p.Start) {
			marks = append(marks, p.Span)
		}
	}
	return marks
}

// StressedIn returns the spans of a record's text that its author stressed, in order.
func StressedIn(rec format.Record) []text.Span {
	if source, ok := rec.Source.(interface{ Stressed() []text.Span }); ok {
		return source.Stressed()
	}
	return nil
}

// MarksOf is Marks for a writer that spells the text anew, so the words that the author stressed are among them.
func MarksOf(rec format.Record) []text.Span {
	if own := StressedIn(rec); len(own) > 0 {
		rec.Words = slices.Clone(rec.Words)
		for i, w := range rec.Words {
			if Reaching(own, w.Start).Overlaps(w.Span) {
				rec.Words[i].Emphasized = true
			}
		}
	}
	return Marks(rec.Document)
}

// Runs cuts a span at the edges of the marks, which are in order and apart. It yields each part that is not empty,
// and whether it is marked.
func Runs(whole text.Span, marks []text.Span) iter.Seq2[text.Span, bool] {
	return func(yield func(text.Span, bool) bool) {
		done := whole.Start
		upTo := func(end int, marked bool) bool {
			run := text.Span{Start: done, End: min(end, whole.End)}
			done = max(done, run.End)
			return run.Start >= run.End || yield(run, marked)
		}
		for _, mark := range marks[firstEndingAfter(marks, whole.Start):] {
			if mark.Start >= whole.End {
				break
			}
			if !upTo(mark.Start, false) || !upTo(mark.End, true) {
				return
			}
		}
		upTo(whole.End, false)
	}
}

// Lines yields each line of s without its end, which is LF, CRLF or CR.
func Lines(s string) iter.Seq[text.Span] {
	return func(yield func(text.Span) bool) {
		for i := 0; i < len(s); i++ {
			start := i
			for i < len(s) && s[i] != '\n' && s[i] != '\r' {
				i++
			}
			if !yield(text.Span{Start: start, End: i}) {
				return
			}
			if i+1 < len(s) && s[i:i+2] == "\r\n" {
				i++
			}
		}
	}
}

// Trim returns the span without the white space at its ends.
func Trim(s string, at text.Span) text.Span {
	for at.Start < at.End && isSpace(s[at.Start]) {
		at.Start++
	}
	for at.Start < at.End && isSpace(s[at.End-1]) {
		at.End--
	}
	return at
}

// Paragraphs yields the lines of each part of s that blank lines set off. The slice is reused.
func Paragraphs(s string) iter.Seq[[]text.Span] {
	return func(yield func([]text.Span) bool) {
		var lines []text.Span
		for line := range Lines(s) {
			if trimmed := Trim(s, line); trimmed.Start < trimmed.End {
				lines = append(lines, line)
				continue
			}
			if len(lines) > 0 && !yield(lines) {
				return
			}
			lines = lines[:0]
		}
		if len(lines) > 0 {
			yield(lines)
		}
	}
}
