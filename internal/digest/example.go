package digest

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

const (
	maxExamples = 5   // of a term, each from another paper
	maxContext  = 160 // bytes of a sentence that an example shows on each side of the term
)

// Example is a sentence that mentions a term: Before + Text + After, tidied for display.
type Example struct {
	Citation
	Before string  `json:"before"`
	Text   string  `json:"text"`
	After  string  `json:"after"`
	Score  float64 `json:"score"` // 0 if the model did not mark it here
}

// addExample offers the mention that the model is surest of, or else the first in the text, or else one in the title.
func (t *TermCounts) addExample(doc *Paper, u *use) {
	best := u.mentions[0]
	for _, m := range u.mentions {
		if m.score > best.score || best.inTitle && !m.inTitle {
			best = m
		}
	}
	// Finding the sentence is the costly part.
	bare := Example{Citation: doc.Citation, Score: best.score}
	if len(t.Examples) < maxExamples || rankExamples(bare, t.Examples[maxExamples-1]) <= 0 {
		t.offer(doc.example(best))
	}
}

func (t *TermCounts) offer(e Example) {
	if at, known := slices.BinarySearchFunc(t.Examples, e, compareExamples); !known && at < maxExamples {
		t.Examples = slices.Insert(t.Examples[:min(len(t.Examples), maxExamples-1)], at, e)
	}
}

func rankExamples(a, b Example) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID))
}

// compareExamples breaks every tie, so that which examples are kept never depends on which came first.
func compareExamples(a, b Example) int {
	if order := rankExamples(a, b); order != 0 {
		return order
	}
	return bytes.Compare(format.Marshal(a), format.Marshal(b))
}

func (p *Paper) example(m mention) Example {
	s, around := p.Title, text.Span{End: len(p.Title)}
	if !m.inTitle {
		s, around = p.Text, p.sentenceAround(m.Span)
	}
	return Example{
		Citation: p.Citation, Score: m.score, Text: tidy(m.In(s)),
		Before: contextBefore(s[around.Start:m.Start]), After: contextAfter(s[m.End:around.End]),
	}
}

func (p *Paper) sentenceAround(at text.Span) text.Span {
	if p.sentences == nil {
		p.sentences = text.Sentences(p.Text)
	}
	around := at
	first := sort.Search(len(p.sentences), func(i int) bool { return p.sentences[i].End > at.Start })
	for _, s := range p.sentences[first:] {
		if s.Start >= at.End {
			break
		}
		around = text.Span{Start: min(around.Start, s.Start), End: max(around.End, s.End)}
	}
	return around
}

// contextBefore returns the last words of s, and the space after them if there is one.
func contextBefore(s string) string {
	cut := ""
	if len(s) > maxContext {
		cut, s = "… ", strings.TrimLeftFunc(s[len(s)-maxContext:], notSpace)
	}
	if last, _ := utf8.DecodeLastRuneInString(s); unicode.IsSpace(last) {
		return cut + tidy(s) + " "
	}
	return cut + tidy(s)
}

// contextAfter returns the first words of s, and the space before them if there is one.
func contextAfter(s string) string {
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
