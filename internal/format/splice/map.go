package splice

import (
	"cmp"
	"io"
	"slices"
	"sort"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// piece ties a span of the prose to the span of the original that shows it. It holds no markup and no line break.
type piece struct {
	at, prose text.Span
	style     Style
	verbatim  bool // the two spans hold the same bytes, so a tag may fall inside
}

// Map leads from a record's text back to the original.
type Map struct {
	Original string // in UTF-8

	encoding format.Encoding
	pieces   []piece
	locked   []text.Span // of the prose, in order
	stressed []text.Span // likewise

	directions []Direction
}

// Stressed returns the spans of the prose that the original stresses already, in order.
func (m *Map) Stressed() []text.Span { return m.stressed }

// Range is a part of the original that one pair of tags can enclose without upsetting the markup around it.
type Range struct {
	text.Span
	Style Style
	Mark  int // which mark it belongs to
}

// Ranges returns where the marks lie in the original, in the original's order. The marks are spans of the prose,
// in order and apart. One that crosses markup or a line break has several ranges.
func (m *Map) Ranges(marks []text.Span) []Range {
	var ranges []Range
	for _, p := range m.pieces {
		first := firstEndingAfter(marks, p.prose.Start)
		for i := first; i < len(marks); i++ {
			if marks[i].Start >= p.prose.End {
				break
			}
			r := Range{Span: p.at, Style: p.style, Mark: i}
			if p.verbatim {
				r.Start += max(0, marks[i].Start-p.prose.Start)
				r.End -= max(0, p.prose.End-marks[i].End)
			}
			if n := len(ranges); n > 0 && m.continues(ranges[n-1], r) {
				ranges[n-1].End = r.End
			} else {
				ranges = append(ranges, r)
			}
		}
	}
	slices.SortStableFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	return ranges
}

func (m *Map) continues(last, next Range) bool {
	if last.Overlaps(next.Span) {
		return true // two marks share one entity
	}
	return last.Mark == next.Mark && last.Style == next.Style &&
		(last.End == next.Start || last.End+1 == next.Start && m.Original[last.End] == ' ')
}

// Marks is the package's Marks, less the words that are locked in whole or in part.
func (m *Map) Marks(doc text.Document) []text.Span {
	doc.Words = slices.DeleteFunc(slices.Clone(doc.Words), func(w text.Word) bool { return m.isLocked(w.Span) })
	return Marks(doc)
}

func (m *Map) isLocked(prose text.Span) bool { return Reaching(m.locked, prose.Start).Overlaps(prose) }

// Reaching returns the first of some ordered spans that ends after an offset, or else an empty one.
func Reaching(spans []text.Span, offset int) text.Span {
	if i := firstEndingAfter(spans, offset); i < len(spans) {
		return spans[i]
	}
	return text.Span{}
}

func firstEndingAfter(spans []text.Span, offset int) int {
	return sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
}

// Edit replaces a span of an original, which is most often empty.
type Edit struct {
	text.Span
	With string
}

// Insert returns the edit that puts s at an offset.
func Insert(offset int, s string) Edit { return Edit{text.Span{Start: offset, End: offset}, s} }

// Wrap returns the edits that put the tags for each range around it. Empty tags leave a range alone.
func Wrap(ranges []Range, tags func(Range) (before, after string)) []Edit {
	edits := make([]Edit, 0, 2*len(ranges))
	for _, r := range ranges {
		before, after := tags(r)
		edits = append(edits, Insert(r.Start, before), Insert(r.End, after))
	}
	return edits
}

// Apply returns the original with the edits, which must not overlap. Those at one offset keep their order.
func Apply(original string, edits []Edit) []byte {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	out := make([]byte, 0, len(original)+8*len(edits))
	done := 0
	for _, e := range edits {
		out = append(append(out, original[done:e.Start]...), e.With...)
		done = e.End
	}
	return append(out, original[done:]...)
}

// Save writes the original with the edits, in the encoding that it came in.
func (m *Map) Save(w io.Writer, edits []Edit) error {
	_, err := w.Write(m.encoding.Encode(Apply(m.Original, edits)))
	return err
}
