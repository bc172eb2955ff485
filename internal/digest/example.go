package digest

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// maxContext is how many bytes of a sentence an example shows on each side of the term.
const maxContext = 160

// Example is a sentence that mentions a term: Before + Text + After, tidied for display.
type Example struct {
	Source
	Before string  `json:"before"`
	Text   string  `json:"text"`
	After  string  `json:"after"`
	Score  float64 `json:"score"`
}

func (p *paper) example(phrase text.Phrase) Example {
	if p.sentences == nil {
		p.sentences = text.Sentences(p.Text)
	}
	around := phrase.Span
	first := sort.Search(len(p.sentences), func(i int) bool { return p.sentences[i].End > phrase.Start })
	for _, s := range p.sentences[first:] {
		if s.Start >= phrase.End {
			break
		}
		around = text.Span{Start: min(around.Start, s.Start), End: max(around.End, s.End)}
	}
	return Example{
		Source: p.source, Score: phrase.Score, Text: tidy(phrase.In(p.Text)),
		Before: leadIn(p.Text[around.Start:phrase.Start]), After: leadOut(p.Text[phrase.End:around.End]),
	}
}

// leadIn returns the last words of s, and the space after them if there is one.
func leadIn(s string) string {
	cut := ""
	if len(s) > maxContext {
		cut, s = "… ", strings.TrimLeftFunc(s[len(s)-maxContext:], notSpace)
	}
	if last, _ := utf8.DecodeLastRuneInString(s); unicode.IsSpace(last) {
		return cut + tidy(s) + " "
	}
	return cut + tidy(s)
}

// leadOut returns the first words of s, and the space before them if there is one.
func leadOut(s string) string {
	cut := ""
	if len(s) > maxContext {
		cut, s = " …", strings.TrimRightFunc(s[:maxContext], notSpace)
	}
	if first, _ := utf8.DecodeRuneInString(s); unicode.IsSpace(first) {
		return " " + tidy(s) + cut
	}
	return tidy(s) + cut
}

func notSpace(r rune) bool { return !unicode.IsSpace(r) }
