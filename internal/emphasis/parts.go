package emphasis

import (
	"regexp"
	"slices"
	"sort"

	"github.com/salient/salient/text"
)

var blankLine = regexp.MustCompile(`\n[ \t\r]*\n`)

// partsOf cuts a document into those that are read apart: the slides of a deck, or the paragraphs of prose. They hold
// all its words, in order.
func partsOf(doc text.Document, style text.Style) (parts []text.Document) {
	var cuts []int
	switch style {
	case text.Slide:
		cuts = doc.Slides
	case text.Prose:
		for _, gap := range blankLine.FindAllStringIndex(doc.Text, -1) {
			cuts = append(cuts, gap[1])
		}
	}
	if len(cuts) == 0 {
		return []text.Document{doc}
	}
	start, words := 0, doc.Words
	for _, end := range slices.Concat(cuts, []int{len(doc.Text)}) {
		n := sort.Search(len(words), func(j int) bool { return words[j].Start >= end })
		if n > 0 {
			parts = append(parts, cutOut(doc.Text, text.Span{Start: start, End: end}, words[:n]))
		}
		start, words = end, words[n:]
	}
	return parts
}

// cutOut returns a span of s as a document. A word that runs past the end of the span is cut there.
func cutOut(s string, span text.Span, words []text.Word) text.Document {
	part := text.Document{Text: span.In(s), Words: make([]text.Word, len(words))}
	for i, w := range words {
		w.Span = text.Span{Start: w.Start - span.Start, End: min(w.End, span.End) - span.Start}
		part.Words[i] = w
	}
	return part
}
