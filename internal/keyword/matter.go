package keyword

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

var (
	backHeading = regexp.MustCompile(`(?i)^[#*\s]*(?:(?:\d+|[ivx]+)\.?\s*)?` +
		`(?:references?(?: +and +notes| +cited)?|bibliography|` +
		`(?:literature|works) +cited|acknowledge?ments?|` + foreignBackHeadings + `)[:.*\s]*$`)
	runInHeading    = regexp.MustCompile(`(?i)^[#*\s]*(?:acknowledge?ments?|funding)\s*[.:—]`)
	appendixHeading = regexp.MustCompile(`(?i)^[#*\s]*(?:appendix|annex|chapter)\b`)
)

const foreignBackHeadings = `r[eé]f[eéê]r[eêé]nc(?:e|ia)s(?: +bibliogr[aá]\pL+)?|bibliogra(?:phie|fie|f[ií]a)|` +
	`remerciements|agradecim(?:ie|e)ntos|ringraziamenti|literaturverzeichnis|danksagung|список +литературы|` +
	`参考文献|致谢|謝辞|참고 *문헌|المراجع`

const (
	longestHeading = 120 // bytes
	// A line is a running header if it has a few words and stands on several pages.
	headerWords   = 3
	headerRepeats = 3
	shortestPage  = 1000 // bytes
)

// sideMatter returns the lines of a whole paper that say nothing of its subject, in order: the acknowledgements, the
// references, and the headers that run over its pages.
func sideMatter(s string) (spans []text.Span) {
	s = keyphrase.WithPlainSpaces(s)
	headers := runningHeaders(s)
	start, inBackMatter := 0, false
	for line := range strings.Lines(s) {
		span := text.Span{Start: start, End: start + len(line)}
		start = span.End
		isShort := len(line) <= longestHeading
		switch {
		case !isShort:
		case span.Start > len(s)/5 && backHeading.MatchString(line): // an earlier one is in a table of contents
			inBackMatter = true
		case inBackMatter && appendixHeading.MatchString(line):
			inBackMatter = false
		}
		mayBeTitle := span.Start < shortestPage/4
		isHeader := isShort && !mayBeTitle && len(headers) > 0 && headers[withoutNumbers(line)]
		if inBackMatter || isHeader || runInHeading.MatchString(line) {
			spans = append(spans, span)
		}
	}
	return spans
}

// runningHeaders returns the short lines that come back page after page, without their page numbers.
func runningHeaders(s string) map[string]bool {
	if len(s) < (headerRepeats-1)*shortestPage {
		return nil
	}
	type sighting struct{ pages, last int }
	seen, headers := map[string]sighting{}, map[string]bool{}
	start := 0
	for line := range strings.Lines(s) {
		start += len(line)
		if len(line) > longestHeading {
			continue
		}
		key := withoutNumbers(line)
		before := seen[key]
		if strings.Count(key, " ")+1 < headerWords || before.pages > 0 && start-before.last < shortestPage {
			continue
		}
		seen[key] = sighting{before.pages + 1, start}
		if before.pages+1 >= headerRepeats {
			headers[key] = true
		}
	}
	return headers
}

func withoutNumbers(line string) string {
	return strings.Join(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}
