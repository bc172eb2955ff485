package markdown

import (
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/unspaced"
	"github.com/salient/salient/text"
)

var (
	// deckSettings matches the front matter of Marp, Slidev, reveal-md, HackMD and Quarto.
	deckSettings = format.LazyRegexp(`(?m)^(?:marp:\s*true|type:\s*slide|` +
		`(?:headingDivider|revealOptions|slideOptions|transition|highlighter|drawings):|` +
		`(?:format:|output:)?\s*(?:revealjs|beamer|pptx|\w+_presentation)\b)`)
	setting = format.LazyRegexp(`^[a-z_][\w-]*:(?:\s|$)`)
	// notesLabel matches what starts the speaker's notes in reveal.js, remark and Pandoc. The group is text after it.
	notesLabel = format.LazyRegexp(`^\s*(?:(?i:notes?):\s*(.*)|\?\?\?\s*|:::+\s*\{?\.?notes\}?\s*)$`)
)

// slideWords is the most words that the parts between rules have on average, if they are slides and not chapters.
const slideWords = 70

// deck is how a file divides into slides.
type deck struct {
	isDeck     bool
	separators []int // where each slide but the first starts in the source
}

// findDeck finds the slides, hides their settings and locks the speaker's notes. Front matter is given.
func (d *dialects) findDeck(settings string) deck {
	source := string(d.masked)
	var lines []text.Span
	for line := range splice.Lines(source) {
		lines = append(lines, line)
	}
	var found deck
	hasSettings := false
	for i := 0; i < len(lines); i++ {
		if !isSeparator(source, lines, i) {
			continue
		}
		found.separators = append(found.separators, lines[i].Start)
		if n := settingLines(source, lines[i+1:]); n > 0 {
			d.apply(text.Span{Start: lines[i+1].Start, End: lines[i+n].End}, dropped)
			hasSettings = true
			i += n
		}
	}
	hasNotes := d.findNotes(source, lines, len(found.separators) > 0)

	isBrief := func() bool { return unspaced.CountWords(source) <= slideWords*(len(found.separators)+1) }
	isThemed := strings.Contains(settings, "\ntheme:") && len(found.separators) > 0
	hasDirectives := strings.Contains(source, "<!-- .slide:") || strings.Contains(source, "<!-- _class:")
	found.isDeck = deckSettings().MatchString(settings) || hasSettings || isThemed || hasDirectives ||
		(hasNotes || len(found.separators) > 1) && isBrief()
	return found
}

// isSeparator tells the rule between slides from one that underlines a heading.
func isSeparator(source string, lines []text.Span, i int) bool {
	if !isRule(lines[i].In(source)) {
		return false
	}
	if i == 0 || settingLines(source, lines[i+1:]) > 0 {
		return true
	}
	before := strings.TrimSpace(lines[i-1].In(source))
	return before == "" || strings.Contains("#-*+<!`", before[:1])
}

func isRule(line string) bool {
	line = strings.TrimRight(line, " \t")
	return line == "--" || line == "---" || line == "----"
}

// settingLines counts the lines of settings that follow a separator. Slidev's are YAML that a second rule ends, and
// remark's end with the last line that has a key.
func settingLines(source string, lines []text.Span) int {
	keys := 0
	for keys < len(lines) && setting().MatchString(lines[keys].In(source)) {
		keys++
	}
	if keys == 0 {
		return 0
	}
	afterBlank := false
	for i, line := range lines {
		content := line.In(source)
		switch {
		case isRule(content):
			return i + 1
		case strings.TrimSpace(content) == "":
			afterBlank = true
		case setting().MatchString(content), content[0] == ' ', content[0] == mask:
		case afterBlank || content[0] != '#' && content[0] != '-':
			return keys
		}
	}
	return keys
}

// findNotes locks the speaker's notes, and reports whether there are any. They run to the end of their slide. Where no
// rule parts slides, a heading ends them, and "Note: text" is an article's remark, of which only the label is locked.
func (d *dialects) findNotes(source string, lines []text.Span, hasSlides bool) (found bool) {
	inNotes := false
	for i, line := range lines {
		content := line.In(source)
		match := notesLabel().FindStringSubmatch(content)
		switch {
		case match != nil && match[1] != "" && !hasSlides:
			d.apply(text.Span{Start: line.Start, End: line.End - len(match[1])}, locked)
		case match != nil:
			inNotes, found = true, true
		case !inNotes:
		case strings.HasPrefix(content, ":::"), isRule(content) && hasSlides, isSeparator(source, lines, i):
			inNotes = false
		case strings.HasPrefix(content, "#") && !hasSlides:
			inNotes = false
		}
		if inNotes {
			d.apply(line, locked)
		}
	}
	return found
}
