package keyphrase

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/salient/salient/text"
)

// noticePattern matches the start of a notice, with any white space between its words.
var noticePattern = sync.OnceValue(func() *regexp.Regexp {
	starts := strings.Join([]string{
		`(?:Crown )?(?:Copyright:? ?)?(?:©|\([Cc]\) ?(?:19|20)\d\d\b|\([Cc]\) The Author)`,
		`(?:Crown )?Copyright:? ?(?:\([Cc]\)|(?:19|20)\d\d\b|of [^\n]{1,160} is the property of|applies to all)`,
		`(?i:Psyc\w+ Database Record|abstract from (?:author|publisher)|all rights reserved)`,
		`Published (?:by|on behalf of|under licen[cs]e) `,
		`This (?:article|abstract|work) (?:is protected by copyright|may be abridged|is an? open\W+access)`,
		`This is an open\W+access (?:article|paper)`,
		`This record (?:is sourced from|was migrated from) `,
		`(?i:abstract truncated|abstract shortened by|Source: (?:journal abstract|publisher))`,
		`(?:Adapted from the source document|Reprinted (?:by|with) (?:the )?permission)`,
		`(?:19|20)\d\d,? (?:by )?(?:Wiley|Elsevier|Springer|The Authors?)\b`, // a © that an export has lost
		`Contains \d+ (?:table|figure|footnote|note|reference)s?\b`,
	}, "|")
	anySpace := strings.NewReplacer(" ?", `\s*`, " ", `\s+`)
	return regexp.MustCompile(`^[(\[]?(?:` + anySpace.Replace(starts) + `)`)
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
