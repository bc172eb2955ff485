package keyphrase

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// Boilerplate is the parts of a text that say nothing about its subject, in order: the labels of a structured
// abstract, and the notices of publishers and databases.
type Boilerplate []text.Span

// FindBoilerplate returns that of s.
func FindBoilerplate(s string) Boilerplate {
	s = WithPlainSpaces(s)
	spans := append(sectionLabels(s), notices(s)...)
	slices.SortFunc(spans, func(a, b text.Span) int { return a.Start - b.Start })
	var merged Boilerplate
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// WithPlainSpaces turns each no-break, thin or other Unicode space into as many plain spaces as it has bytes. Patterns
// then match it, and every offset stays as it was.
func WithPlainSpaces(s string) string {
	isOtherSpace := func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsSpace(r) }
	if !strings.ContainsFunc(s, isOtherSpace) {
		return s
	}
	plain := []byte(s)
	for i, r := range s {
		if isOtherSpace(r) {
			copy(plain[i:], strings.Repeat(" ", utf8.RuneLen(r)))
		}
	}
	return string(plain)
}

// Overlaps reports whether any of a span is boilerplate.
func (b Boilerplate) Overlaps(span text.Span) bool {
	i := firstEndingAfter(b, span.Start)
	return i < len(b) && b[i].Overlaps(span)
}

var (
	// headingPattern matches a few words at the start of a sentence, before a colon, a dash, a full stop or the
	// line's end.
	headingPattern = sync.OnceValue(func() *regexp.Regexp {
		const word = `[A-Za-z][A-Za-z'()-]{0,19}`
		const label = `[A-Z][A-Za-z'()-]{0,19}(?:[\s,&/]{1,8}` + word + `){0,6}?`
		const ending = `:|[–—-]\s|—|\.(?:\s|$)|\r?\n|$`
		return regexp.MustCompile(`^(` + label + `) *(` + ending + `)`)
	})
	// sectionWords can be a label alone. The qualifiers stand beside them.
	sectionWords = wordSet(`abstract summary background context introduction importance rationale objective aim purpose
		goal question hypothesis method methodology approach design setting participant patient subject intervention
		exposure outcome measure measurement result finding discussion conclusion interpretation significance relevance
		implication limitation originality registration funding keyword evidence criteria source synthesis extraction`)
	sectionQualifiers = wordSet(`and of the for main primary secondary key major principal study trial clinical
		systematic review research material data selection eligibility search collection analysis level author
		practical social value statement translational plain language graphical prospero number`)
)

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

// sectionLabels finds the usual labels by their words. Where a text has two of those, journals' own labels count too,
// which are known by their colon: those in capitals, and in a text of an abstract's length any before a capital.
func sectionLabels(s string) []text.Span {
	const longestAcronym, longestAbstract = 5, 6000
	var usual, others []text.Span
	for _, start := range sentenceStarts(s) {
		const longestLabel = 100
		match := headingPattern().FindStringSubmatch(s[start:min(len(s), start+longestLabel)])
		if match == nil {
			continue
		}
		label, span := match[1], text.Span{Start: start, End: start + len(match[1])}
		switch {
		case isUsualLabel(label) && (!strings.HasSuffix(match[2], "\n") || standsAlone(s, span)):
			usual = append(usual, span)
		case match[2] != ":" || len(label) <= longestAcronym:
		case !strings.ContainsFunc(label, unicode.IsLower),
			len(s) <= longestAbstract && startsSentence(s[start+len(match[0]):]):
			others = append(others, span)
		}
	}
	if len(usual) < 2 {
		return usual
	}
	return append(usual, others...)
}

func startsSentence(s string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(s))
	return unicode.IsUpper(first)
}

// sentenceStarts returns the offset of each capital that starts the text or a line, or follows a sentence's last mark.
func sentenceStarts(s string) []int {
	var starts []int
	atStart := true
	for i, r := range s {
		if atStart && 'A' <= r && r <= 'Z' {
			starts = append(starts, i)
		}
		atStart = strings.ContainsRune(".!?\n", r) || atStart && (unicode.IsSpace(r) || r == ')' || r == ']')
	}
	return starts
}

// standsAlone tells a heading from the first words of a sentence that is wrapped after them.
func standsAlone(s string, heading text.Span) bool {
	next := strings.TrimLeft(s[heading.End:], " \r\n")
	return next == "" || !unicode.IsLower(rune(next[0]))
}

func isUsualLabel(label string) bool {
	names := false
	for _, word := range alphanumericRuns(strings.ToLower(label)) {
		switch {
		case sectionWords()[word] || sectionWords()[singular(word)]:
			names = true
		case word != "s" && !sectionQualifiers()[word] && !sectionQualifiers()[singular(word)]:
			return false
		}
	}
	return names
}
