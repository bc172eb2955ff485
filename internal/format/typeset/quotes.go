package typeset

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// elision matches what follows an apostrophe that stands for the start of a word, as in '90s and rock 'n' roll.
var elision = regexp.MustCompile(`^(?i:\d0'?s|n|em|til|tis|twas|bout)(?:$|[^\pL\pN])`)

// curlQuotes returns, by offset, the character that a typesetter would use for each straight quote.
func curlQuotes(s string) map[int]rune {
	curled := map[int]rune{}
	const none = -1
	openSingle := none // the offset of a single quote that nothing has closed yet
	openDouble := false
	before := ' '
	for i, r := range s {
		if r != '"' && r != '\'' {
			before = r
			continue
		}
		after, _ := utf8.DecodeRuneInString(s[i+1:])
		atStart := unicode.IsSpace(before) || unicode.In(before, unicode.Ps, unicode.Pi, unicode.Pd)
		afterNumber := unicode.IsNumber(before) && !unicode.IsLetter(after)
		switch {
		case r == '"' && atStart && !unicode.IsSpace(after) && i+1 < len(s):
			curled[i] = '“'
			openDouble = true
		case r == '"' && afterNumber && !openDouble && !strings.Contains(s, "“"):
			curled[i] = '″' // inches, or seconds
		case r == '"':
			curled[i] = '”'
			openDouble = false
		case atStart && !elision.MatchString(s[i+1:]):
			// It is an apostrophe, as in 'cause, until another quote closes it.
			curled[i] = '’'
			openSingle = i
		case afterNumber && (openSingle == none || unicode.IsDigit(after)):
			curled[i] = '′' // feet, or minutes
		default:
			curled[i] = '’'
			if openSingle != none && !atStart && !unicode.IsLetter(after) {
				curled[openSingle] = '‘'
				openSingle = none
			}
		}
		before = curled[i]
		if openSingle == i {
			before = '‘'
		}
	}
	return curled
}
