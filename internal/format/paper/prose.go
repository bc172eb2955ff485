package paper

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// Squeeze trims s and turns each run of spaces, tabs and line ends into one space. No-break spaces stay.
func Squeeze(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r <= ' ' }), " ")
}

// Paragraphs splits s at its blank lines and unwraps each part.
func Paragraphs(s string) []string {
	var paragraphs, lines []string
	for line := range strings.Lines(s + "\n\n") {
		if line = Squeeze(line); line != "" {
			lines = append(lines, line)
		} else if len(lines) > 0 {
			paragraphs, lines = append(paragraphs, strings.Join(lines, " ")), lines[:0]
		}
	}
	return paragraphs
}

// Name joins the parts of a person's name as "Family, Given".
func Name(family, given string) string {
	if family == "" || given == "" {
		return family + given
	}
	return family + ", " + given
}

var publisherMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)</?(?:jats:)?(?:(p|sec|title|h[1-6]|br ?/?)|i|b|em|strong|italic|bold|sub|sup|inf|scp?)>|&#?\w{2,10};`)
})

// Plain removes the tags and entities that publishers leave in the titles and abstracts of formats that have no
// markup, such as CO<sub>2</sub>. Only well-known tags count, so "p<0.05" and "<111>" stay.
func Plain(s string) string {
	if !strings.ContainsAny(s, "<&") {
		return s
	}
	return publisherMarkup().ReplaceAllStringFunc(s, func(markup string) string {
		switch {
		case markup[0] == '&':
			char, _ := Entity(markup)
			return char
		case publisherMarkup().FindStringSubmatch(markup)[1] != "":
			return "\n\n"
		}
		return ""
	})
}

// Entity resolves one of the character references of HTML and MathML, such as "&alpha;". It returns any other
// as it is.
func Entity(reference string) (char string, known bool) {
	char = html.UnescapeString(reference)
	if char != ";" && strings.HasSuffix(char, ";") { // unknown, or only a prefix is known, as in "&notation;"
		return reference, false
	}
	return char, true
}
