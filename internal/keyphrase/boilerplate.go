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
		return regexp.MustCompile(`^([A-Z][A-Za-z'()-]{0,19}(?:[\s,&/]{1,8}` + word + `){0,6}?) ?(:|[–—-]\s|—|\.(?:\s|$)|\r?\n|$)`)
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

// noticePattern matches the start of a notice.
var noticePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[(\[]?(?:` + strings.Join([]string{
		`(?:Crown )?(?:Copyright:? ?)?(?:©|\([Cc]\) ?(?:19|20)\d\d\b|\([Cc]\) The Author)`,
		`(?:Crown )?Copyright:? ?(?:\([Cc]\)|(?:19|20)\d\d\b|of [^\n]{1,160} is the property of|applies to all)`,
		`(?i:Psyc\w+ Database Record|abstract from (?:author|publisher)|all rights reserved)`,
		`Published (?:by|on behalf of|under licen[cs]e) `,
		`This (?:article|abstract|work) (?:is protected by copyright|may be abridged|is an? open.access)`,
		`This is an open.access (?:article|paper)`,
		`This record (?:is sourced from|was migrated from) `,
		`(?i:abstract truncated|abstract shortened by|Source: (?:journal abstract|publisher))`,
		`(?:Adapted from the source document|Reprinted (?:by|with) (?:the )?permission)`,
		`(?:19|20)\d\d,? (?:by )?(?:Wiley|Elsevier|Springer|The Authors?)\b`, // a © that an export has lost
		`Contains \d+ (?:table|figure|footnote|note|reference)s?\b`,
	}, "|") + `)`)
})

// notices finds each notice that starts a sentence or a bracket. One that closes its paragraph runs to the end of it.
// Some databases put theirs first, so one that opens the text is taken to be a single sentence.
func notices(s string) []text.Span {
	const longestNotice = 700
	var found []text.Span
	mayStart, first := true, len(s)-len(strings.TrimLeftFunc(s, unicode.IsSpace))
	for i, r := range s {
		known := len(found) > 0 && i < found[len(found)-1].End
		rest := s[i:min(len(s), i+longestNotice)]
		if !known && (mayStart || r == '(' || r == '[') && !unicode.IsSpace(r) && noticePattern().MatchString(rest) {
			end := paragraphEnd(rest)
			if i <= first || end == longestNotice {
				end = sentenceEnd(rest[:end])
			}
			found = append(found, text.Span{Start: i, End: i + end})
		}
		mayStart = strings.ContainsRune(".!?)]\n", r) || mayStart && unicode.IsSpace(r)
	}
	return found
}

func paragraphEnd(s string) int {
	end := 0
	for line := range strings.Lines(s) {
		if strings.TrimSpace(line) == "" {
			break
		}
		end += len(line)
	}
	return end
}

func sentenceEnd(s string) int {
	if i := strings.Index(s, ". "); i >= 0 {
		return i + 1
	}
	return len(s)
}
