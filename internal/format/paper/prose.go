package paper

import "strings"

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
			paragraphs = append(paragraphs, strings.Join(lines, " "))
			lines = lines[:0]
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

// Line returns a field's value without its markup, on one line.
func Line(s string) string { return Squeeze(Plain(s)) }

// Prose returns the paragraphs of a field's value, without its markup.
func Prose(s string) []string { return Paragraphs(Plain(s)) }
