// Package splice lets a format mark up a file without rewriting it.
//
// A reader hands a Builder the pieces of the original that are prose. The Builder joins them into the text of a
// record, and keeps a Map from that text back to the original. A writer asks the Map where the marked words lie,
// and inserts its tags there. Every other byte, and the encoding, stays as it was.
package splice

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Style is what the original's own markup says about a piece.
type Style struct {
	// Locked prose, such as a link's text, is read for its meaning and never marked.
	Locked bool
	// Stressed prose is bold already. It can be picked like any other, so that a second run makes the same choice
	// as the first, and finds nothing left to do.
	Stressed bool
	// Color is the colour in force, in the format's own notation.
	Color string
}

// gap is white space between pieces. Where several meet, the widest stays.
type gap int

const (
	noGap gap = iota
	wordGap
	lineGap
	blockGap
)

func (g gap) String() string { return [...]string{"", " ", "\n", "\n\n"}[g] }

// Builder collects the prose of an original.
type Builder struct {
	original string
	prose    strings.Builder
	pieces   []piece
	locked   []text.Span
	stressed []text.Span
	pending  gap

	covers  []cover // for each byte of the original; nil if all are uncovered
	omitted omission

	pages      []int
	newPages   int // that start with the next piece
	directions []Direction
	placed     int // how many of those have their offsets
}

// NewBuilder returns a Builder for an original in UTF-8.
func NewBuilder(original string) *Builder { return &Builder{original: original} }

// Original returns what the Builder was made for.
func (b *Builder) Original() string { return b.original }

// Len returns the number of bytes of prose so far.
func (b *Builder) Len() int { return b.prose.Len() }

// IsFull reports whether the prose is past a limit, so that Record will refuse it and a reader may stop.
func (b *Builder) IsFull() bool {
	return b.Len() > int(format.MaxText) || len(b.pieces) > format.MaxNodes
}

// Last returns the prose that the next piece would touch, which is none after white space.
func (b *Builder) Last() string {
	if b.pending != noGap {
		return ""
	}
	return b.prose.String()
}

// Page starts a page or a slide with the next piece.
func (b *Builder) Page() {
	b.Break()
	b.newPages++
}

// Space parts the last piece from the next by a space.
func (b *Builder) Space() { b.pending = max(b.pending, wordGap) }

// Newline parts the last piece from the next by a line break, which does not end a sentence.
func (b *Builder) Newline() { b.pending = max(b.pending, lineGap) }

// Break parts the last piece from the next by a blank line, which ends a sentence.
func (b *Builder) Break() { b.pending = blockGap }

// Copy adds a part of the original that is prose as it stands. Each run of white space becomes one space.
func (b *Builder) Copy(at text.Span, style Style) {
	for at.Start < at.End {
		end := at.Start + 1
		switch {
		case b.IsHidden(at.Start):
			b.omitted = betweenWords
		case isSpace(b.original[at.Start]):
			b.Space()
		default:
			for end < at.End && !isSpace(b.original[end]) && b.coverAt(end) == b.coverAt(at.Start) {
				end++
			}
			b.Add(text.Span{Start: at.Start, End: end}, b.original[at.Start:end], style)
		}
		at.Start = end
	}
}

// Decode is Copy for a part that may hold escapes. The function decodes the one that its argument starts with,
// and returns its size, or 0 if there is none.
func (b *Builder) Decode(at text.Span, style Style, unescape func(string) (decoded string, size int)) {
	done := at.Start
	for i := at.Start; i < at.End; i++ {
		if decoded, size := unescape(b.original[i:at.End]); size > 0 {
			b.Copy(text.Span{Start: done, End: i}, style)
			done = i + size
			b.Add(text.Span{Start: i, End: done}, decoded, style)
			i = done - 1
		}
	}
	b.Copy(text.Span{Start: done, End: at.End}, style)
}

// Add adds the prose that a part of the original stands for. If the two differ, as "&amp;" and "&" do, no tag
// will fall inside that part.
func (b *Builder) Add(at text.Span, s string, style Style) {
	if at.Start < at.End && b.IsHidden(at.Start) {
		b.omitted = betweenWords
		return
	}
	if len(s) == 1 && isSpace(s[0]) {
		b.Space()
		return
	}
	if b.Len() > 0 {
		b.prose.WriteString(b.gapBefore(s).String())
	}
	b.pending, b.omitted = noGap, nothing
	b.placeDirections()
	for range b.newPages {
		b.pages = append(b.pages, b.Len())
	}
	b.newPages = 0
	style.Locked = style.Locked || b.coverAt(at.Start) == locked
	b.prose.WriteString(s)
	prose := text.Span{Start: b.Len() - len(s), End: b.Len()}
	if b.IsFull() {
		return
	}
	if style.Locked {
		b.locked = append(b.locked, prose)
	} else if style.Stressed {
		b.stressed = append(b.stressed, prose)
	}
	b.Echo(at, prose, style)
}

// Echo notes that a part of the original shows prose that was added before, as a rolling caption's first line
// does. Both places get the same marks.
func (b *Builder) Echo(at, prose text.Span, style Style) {
	if style.Locked || b.IsFull() {
		return
	}
	next := piece{at: at, prose: prose, style: style, verbatim: at.In(b.original) == prose.In(b.prose.String())}
	// One piece for a whole line of words, not one for each, keeps the Map small.
	if last := len(b.pieces) - 1; last >= 0 && b.canMerge(b.pieces[last], next) {
		b.pieces[last].at.End = at.End
		b.pieces[last].prose.End = prose.End
		return
	}
	b.pieces = append(b.pieces, next)
}

// canMerge reports whether two pieces, with what stands between them, would be one verbatim piece.
func (b *Builder) canMerge(last, next piece) bool {
	between := next.at.Start - last.at.End
	if !last.verbatim || !next.verbatim || last.style != next.style || between != next.prose.Start-last.prose.End {
		return false
	}
	return between == 0 || between == 1 && b.original[last.at.End] == ' ' && b.prose.String()[last.prose.End] == ' '
}

// Record ends the building. It returns the input's record, which lacks only its Source, and the Map for that.
func (b *Builder) Record(in format.Input, marks format.Marks) (format.Record, *Map) {
	rec := format.Record{File: in.Name, Running: true, Pages: b.pages}
	rec.ID = in.Stem()
	tooMany := format.CheckCount("the text", len(b.pieces), format.MaxNodes, "pieces between markup")
	rec.Err = cmp.Or(tooMany, format.CheckText(b.prose.String()))
	if rec.Err == nil {
		rec.Text = b.prose.String()
	}
	m := &Map{Original: b.original, encoding: in.Encoding, pieces: b.pieces, locked: b.locked, stressed: b.stressed}
	m.directions = b.directions[:b.placed]
	if marks == format.Words && len(m.locked) > 0 {
		// Naming the words that are open to stress keeps the choice from being spent on the others.
		rec.Words = []text.Word{} // which may be none
		for _, word := range text.Words(rec.Text) {
			if !m.isLocked(word) {
				rec.Words = append(rec.Words, text.Word{Span: word, Text: word.In(rec.Text)})
			}
		}
	}
	return rec, m
}

func isSpace(c byte) bool { return c < utf8.RuneSelf && (c == ' ' || '\t' <= c && c <= '\r') }
