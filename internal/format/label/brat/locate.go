package brat

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/salient/salient/text"
)

// counting is a way to count offsets. It converts one to bytes, and reports whether it lies in the text.
type counting func(offset int) (int, bool)

// locate sets the span of each entity. Offsets should count code points, but files that have been through other tools
// count in other ways, so a way is taken if every line then agrees with the text that it quotes.
func (a *annotations) locate(s string) error {
	codePoints := text.NewOffsets(s, text.CodePoints).ToBytes
	count := codePoints
	if !a.agreeWith(s, count) && !slices.ContainsFunc(a.entities, func(e entity) bool { return e.quoted == "" }) {
		withBOM := func(offset int) (int, bool) { return codePoints(offset - 1) }
		others := []counting{withBOM, withoutCR(s), text.NewOffsets(s, text.UTF16).ToBytes}
		if i := slices.IndexFunc(others, func(other counting) bool { return a.agreeWith(s, other) }); i >= 0 {
			count = others[i]
		}
	}
	located := a.entities[:0]
	for _, e := range a.entities {
		if err := e.locate(s, count); err == nil {
			located = append(located, e)
		} else if err := a.refuse(e.line, err); err != nil {
			return err
		}
	}
	a.entities = located
	return nil
}

func (a *annotations) agreeWith(s string, count counting) bool {
	return !slices.ContainsFunc(a.entities, func(e entity) bool { return e.locate(s, count) != nil })
}

// withoutCR counts CRLF as one, for a text whose line ends were changed after it was labelled.
func withoutCR(s string) counting {
	codePoints := text.NewOffsets(s, text.CodePoints)
	var breaks []int // the offset of each CRLF in this way of counting
	for i := range len(s) {
		if strings.HasPrefix(s[i:], "\r\n") {
			breaks = append(breaks, codePoints.FromBytes(i)-len(breaks))
		}
	}
	return func(offset int) (int, bool) { return codePoints.ToBytes(offset + sort.SearchInts(breaks, offset)) }
}

func (e *entity) locate(s string, count counting) error {
	e.span = text.Span{Start: len(s)}
	var found []string
	for _, f := range e.fragments {
		start, startOK := count(f.Start)
		end, endOK := count(f.End)
		if !startOK || !endOK {
			return fmt.Errorf("%s ends at %d, past the end of the text; check that the two files belong together",
				e.id, f.End)
		}
		e.span = text.Span{Start: min(e.span.Start, start), End: max(e.span.End, end)}
		if e.quoted != "" {
			found = append(found, strings.Fields(s[start:end])...)
		}
		if len(found) > len(e.quoted) {
			break // it cannot agree, and many long fragments must not cost much
		}
	}
	if text.Tidy(strings.Join(found, " ")) != text.Tidy(e.quoted) {
		return fmt.Errorf("%s quotes %.80q, but the text at its offsets is %.80q; "+
			"offsets count code points from 0, and the end is exclusive",
			e.id, e.quoted, strings.Join(found, " "))
	}
	return nil
}
