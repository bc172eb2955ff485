package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// content returns the span from an offset to the end tag of an element that has just started, unless another of its
// name starts first.
func (s *Scanner) content(name string, from int) (text.Span, bool) {
	original := s.prose.Original()
	for i := from; i < len(original); i++ {
		if original[i] != '<' {
			continue
		}
		rest, isEnd := strings.CutPrefix(original[i+1:], "/")
		if strings.EqualFold(rest[:min(len(name), len(rest))], name) {
			return text.Span{Start: from, End: i}, isEnd
		}
	}
	return text.Span{}, false
}

// superscript adds what is raised from an offset on, if it would be misread as part of the word before it: a
// citation, or the exponent of a number. It reports whether the element's content is dealt with.
func (s *Scanner) superscript(from int) bool {
	const longest = 400
	at, found := s.content("sup", from)
	source := at.In(s.prose.Original())
	if !found || len(source) > longest || strings.Contains(source, "\n\n") {
		return false
	}
	if strings.Contains(source, "href") || strings.Contains(source, "](") { // a footnote's mark
		return true
	}
	raised := strings.TrimSpace(strings.ReplaceAll(paper.Plain(source), "*", ""))
	spelled := format.Superscript(s.prose.Last(), raised)
	if spelled == raised {
		return false
	}
	s.prose.Add(at, spelled, splice.Style{Locked: true})
	return true
}

// formula adds the MathML that starts at an offset, on one line.
func (s *Scanner) formula(from int) {
	at, found := s.content("math", from)
	if line := formulaText(at.In(s.prose.Original())); found && line != "" {
		s.prose.Add(at, line, splice.Style{Locked: true})
	}
}

func formulaText(mathML string) string { return paper.Squeeze(paper.Plain("<math>" + mathML)) }

// speechElements holds the elements of SSML that authors put in their scripts, with the attributes of each.
var speechElements = map[string][]string{
	"break":   {"time", "strength"},
	"say-as":  {"interpret-as", "format", "detail"},
	"phoneme": {"alphabet", "ph"},
	"sub":     {"alias"},
	"prosody": {"rate", "pitch", "volume", "range", "contour", "duration"},
	"lang":    {"xml:lang"},
}

// direction returns the tags for a start tag that belongs to SSML.
func direction(name string, attributes []html.Attribute) (splice.Direction, bool) {
	known := speechElements[name]
	if known == nil {
		return splice.Direction{}, false
	}
	tag := "<" + name
	for _, key := range known {
		if i := slices.IndexFunc(attributes, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
			value := strings.Join(strings.FieldsFunc(attributes[i].Val, func(r rune) bool { return r <= ' ' }), " ")
			tag += " " + key + `="` + html.EscapeString(strings.ToValidUTF8(value, "")) + `"`
		}
	}
	if name == "break" {
		return splice.Direction{Open: tag + "/>"}, true
	}
	return splice.Direction{Open: tag + ">", Close: "</" + name + ">"}, tag != "<"+name
}
