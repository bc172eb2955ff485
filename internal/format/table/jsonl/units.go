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
		for _, offsets := range []*text.Offsets{codePoints, text.NewOffsets(s, text.Bytes), text.NewOffsets(s, text.UTF16)} {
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
	for _, l := range labels {
		if l.place(s, offsets) != nil {
			continue
		}
		if _, ok := slices.BinarySearchFunc(tokens, l.span.Start, func(t text.Span, at int) int { return t.Start - at }); ok {
			count++
		}
		if _, ok := slices.BinarySearchFunc(tokens, l.span.End, func(t text.Span, at int) int { return t.End - at }); ok {
			count++
		}
	}
	return count
}
