package jsonl

import (
	"slices"
	"strings"

	"github.com/salient/salient/text"
)

// likeliestOffsets returns the unit in which the labels' offsets fit the text: code points, unless another fits better.
func likeliestOffsets(s string, labels []label) *text.Offsets {
	codePoints := text.NewOffsets(s, text.CodePoints)
	if slices.ContainsFunc(labels, func(l label) bool { return l.Text != nil }) {
		for _, unit := range []text.Unit{text.CodePoints, text.Bytes, text.UTF16} {
			offsets := text.NewOffsets(s, unit)
			if !slices.ContainsFunc(labels, func(l label) bool { return l.place(s, offsets) != nil }) {
				return offsets
			}
		}
		return codePoints
	}
	// doccano's editor counts as JavaScript does, and its spans carry no text. So only the edges of words can tell.
	if strings.ContainsFunc(s, func(r rune) bool { return r > 0xffff }) {
		tokens, utf16 := text.Tokens(s), text.NewOffsets(s, text.UTF16)
		if edgesMet(s, tokens, labels, utf16) > edgesMet(s, tokens, labels, codePoints) {
			return utf16
		}
	}
	return codePoints
}

// edgesMet counts the labels that start where a token does, and those that end where one does.
func edgesMet(s string, tokens []text.Span, labels []label, offsets *text.Offsets) (count int) {
	byStart := func(token text.Span, offset int) int { return token.Start - offset }
	byEnd := func(token text.Span, offset int) int { return token.End - offset }
	for _, l := range labels {
		if l.place(s, offsets) != nil {
			continue
		}
		if _, ok := slices.BinarySearchFunc(tokens, l.span.Start, byStart); ok {
			count++
		}
		if _, ok := slices.BinarySearchFunc(tokens, l.span.End, byEnd); ok {
			count++
		}
	}
	return count
}
