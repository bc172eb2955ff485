package office

import (
	"regexp"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// gap is what parts a fragment from the one before it.
type gap int

const (
	noGap gap = iota
	wordGap
	lineGap
	paragraphGap
)

// formatting is what the formatting of a run, and its place, say about it.
type formatting struct {
	locked    bool // it is read as context, and never marked
	bold      bool // by its own properties
	boldStyle bool // by a style or a layout, which its own properties leave in force
	raised    bool
}

// fragment is one element of text in a run.
type fragment struct {
	place
	formatting
	text string
	gap  gap
	twin place     // where the same text stands again for older programs, if it does
	at   text.Span // in the text of all fragments, which is the original of the passage's splice.Map
}

// place is an element of text and the run that holds it.
type place struct{ run, element *node }

// passage is the text of a slide or a document.
type passage struct {
	fragments []fragment
	pending   gap
}

func (p *passage) separate(g gap) { p.pending = max(p.pending, g) }

func (p *passage) add(at place, s string, l formatting) {
	if s == "" {
		return
	}
	p.fragments = append(p.fragments, fragment{place: at, formatting: l, text: s, gap: p.pending})
	p.pending = noGap
}

// join appends another passage as paragraphs of their own.
func (p *passage) join(other passage) {
	if len(other.fragments) > 0 {
		other.fragments[0].gap = paragraphGap
		p.fragments = append(p.fragments, other.fragments...)
		p.separate(paragraphGap)
	}
}

// pair gives the fragments their twins in a copy of the passage, so that both get the same marks.
func (p *passage) pair(fallback passage) {
	sameText := func(a, b fragment) bool { return a.text == b.text }
	if slices.EqualFunc(p.fragments, fallback.fragments, sameText) {
		for i := range p.fragments {
			p.fragments[i].twin = fallback.fragments[i].place
		}
	}
}

// line returns the passage's text on one line.
func (p *passage) line() string {
	var s strings.Builder
	for _, f := range p.fragments {
		if f.gap != noGap {
			s.WriteByte(' ')
		}
		s.WriteString(f.text)
	}
	return strings.Join(strings.Fields(s.String()), " ")
}

// source is the Record.Source of a slide or a document.
type source struct {
	*splice.Map
	archive   *archive
	part      *part
	fragments []fragment
	// allBold says that a style or a layout has left no word on which bold would show.
	allBold bool
}

// record returns the passage, which lies in a part of the archive, as a record.
func (p *passage) record(a *archive, in *part, opts format.ReadOptions) format.Record {
	var all strings.Builder
	for i := range p.fragments {
		f := &p.fragments[i]
		f.at = text.Span{Start: all.Len(), End: all.Len() + len(f.text)}
		all.WriteString(f.text)
		all.WriteByte(0) // keeps each range of the map inside one fragment
	}
	prose := splice.NewBuilder(all.String())
	var anyBold, anyOpen bool
	before := ""
	for _, f := range p.fragments {
		switch f.gap {
		case wordGap:
			prose.Space()
		case lineGap:
			prose.Newline()
		case paragraphGap:
			prose.Break()
		}
		// A pick is wasted on a word that is bold by its style, unless the mark is a colour.
		unseen := f.boldStyle && !opts.InColor && !opts.Labels
		style := splice.Style{Locked: f.locked || unseen, Stressed: f.bold}
		anyBold = anyBold || unseen && !f.locked
		anyOpen = anyOpen || !style.Locked
		if f.raised && f.gap == noGap && format.Superscript(before, f.text) != f.text {
			style.Locked = true
			prose.Add(f.at, format.Superscript(before, f.text), style)
		} else {
			prose.Copy(f.at, style)
		}
		before = f.text
	}
	rec, m := prose.Record(a.in, opts.Marks)
	rec.Source = source{Map: m, archive: a, part: in, fragments: p.fragments, allBold: anyBold && !anyOpen}
	return rec
}

// codeFont matches the fonts of one width in which people set code.
var codeFont = regexp.MustCompile(`(?i)courier|consolas|menlo|monaco|console|inconsolata|cascadia|\b(mono|code)\b`)
