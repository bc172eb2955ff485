package markdown

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

const hardBreak = "  \n"

// wrapper is what an inline element puts around its content.
type wrapper struct {
	open, close string
	delimiter   string // Markdown's own sign for the two tags, where it has one
}

func tagged(name, delimiter string) wrapper {
	return wrapper{open: "<" + name + ">", close: "</" + name + ">", delimiter: delimiter}
}

// inline collects a paragraph. White space and start tags wait for content, so that tags hug it and none is empty.
type inline struct {
	wrappers []wrapper // that are in force, outermost first

	out     []byte
	pending string // white space
	pairs   []pair
	open    []int // for each wrapper whose start tag is written, its index in pairs
}

// pair is a wrapper with the span from the start of its start tag to the end of its end tag.
type pair struct {
	wrapper
	text.Span
}

func (l *inline) push(w wrapper) { l.wrappers = append(l.wrappers, w) }

func (l *inline) pop() {
	l.wrappers = l.wrappers[:len(l.wrappers)-1]
	l.closeTo(len(l.wrappers))
}

func (l *inline) closeTo(depth int) {
	for len(l.open) > depth {
		p := &l.pairs[l.open[len(l.open)-1]]
		l.out = append(l.out, p.close...)
		p.End = len(l.out)
		l.open = l.open[:len(l.open)-1]
	}
}

func (l *inline) lineBreak() { l.pending = hardBreak }

// text adds text, in which each run of white space is one space.
func (l *inline) text(s string) {
	for i, word := range strings.Split(strings.Map(toSpace, escapeInline(s)), " ") {
		if i > 0 && l.pending == "" {
			l.pending = " "
		}
		if word == "" {
			continue
		}
		if startsLine := len(l.out) == 0 || l.pending == hardBreak; startsLine {
			if opener := blockOpener(word); opener >= 0 {
				word = word[:opener] + `\` + word[opener:]
			}
		}
		l.markup(word)
	}
}

func toSpace(r rune) rune {
	if r == '\t' || r == '\n' || r == '\r' {
		return ' '
	}
	return r
}

func (l *inline) code(s string) {
	s = strings.Map(toSpace, s)
	if strings.TrimSpace(s) == "" {
		l.text(s)
		return
	}
	// A pipe would end a table's cell, and backticks that touch would be one run.
	if strings.Contains(s, "|") || l.pending == "" && bytes.HasSuffix(l.out, []byte("`")) {
		l.markup("<code>" + escapeInline(s) + "</code>")
		return
	}
	ticks := strings.Repeat("`", longestBackticks(s)+1)
	if len(ticks) > 1 || s[0] == ' ' && s[len(s)-1] == ' ' {
		s = " " + s + " "
	}
	l.markup(ticks + s + ticks)
}

func longestBackticks(s string) int {
	longest, run := 0, 0
	for _, c := range []byte(s) {
		run++
		if c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// markup adds content that is Markdown already.
func (l *inline) markup(s string) {
	if len(l.out) > 0 {
		l.out = append(l.out, l.pending...)
	}
	l.pending = ""
	for _, w := range l.wrappers[len(l.open):] {
		if last := len(l.out) - 1; w.open == "[" && last >= 0 && l.out[last] == '!' {
			l.out = append(l.out[:last], `\!`...) // or the link would be an image
		}
		l.open = append(l.open, len(l.pairs))
		l.pairs = append(l.pairs, pair{w, text.Span{Start: len(l.out)}})
		l.out = append(l.out, w.open...)
	}
	l.out = append(l.out, s...)
}

// take returns the paragraph so far and starts another, in which the same wrappers hold. Tags become Markdown's
// delimiters where those can only be read as meant.
func (l *inline) take() string {
	l.closeTo(0)
	paragraph := string(l.out)
	var edits []splice.Edit
	delimited := map[int]bool{} // the offsets that a delimiter touches
	for _, p := range l.pairs {
		inner := text.Span{Start: p.Start + len(p.open), End: p.End - len(p.close)}
		touches := delimited[p.Start] || delimited[inner.Start] || delimited[inner.End] || delimited[p.End]
		if p.delimiter == "" || touches || !canDelimit(paragraph, p.Span, inner) {
			continue
		}
		for _, tag := range []text.Span{{Start: p.Start, End: inner.Start}, {Start: inner.End, End: p.End}} {
			edits = append(edits, splice.Edit{Span: tag, With: p.delimiter})
			delimited[tag.Start] = true
			delimited[tag.End] = true
		}
	}
	*l = inline{wrappers: l.wrappers}
	return string(splice.Apply(paragraph, edits))
}

// canDelimit reports whether a delimiter at each end of inner could only open, and only close.
func canDelimit(s string, outer, inner text.Span) bool {
	prev, _, _, next := edges(s, outer)
	_, first, last, _ := edges(s, inner)
	opens := !isBlank(first) && (isBlank(prev) || isPunct(prev) && isWordy(first))
	closes := !isBlank(last) && (isBlank(next) || isPunct(next))
	return opens && closes && !strings.ContainsAny(string([]rune{prev, first, last, next}), "*~")
}

// escapeInline escapes text for any place in a line but its start. It leaves white space as it is.
func escapeInline(s string) string {
	var out strings.Builder
	dollars := strings.Count(s, "$") > 1 // a pair could be maths
	for i, r := range s {
		switch {
		case r == '\n' || r == '\r' || r == '_' && isInsideWord(s, i):
			out.WriteRune(r)
		default:
			writeEscaped(&out, r, r == '$' && dollars || r == '&' && mayStartEntity(s[i:]))
		}
	}
	return out.String()
}

// mayStartEntity allows for an entity that the next piece of text completes.
func mayStartEntity(s string) bool {
	return startsEntity(s) || !strings.ContainsAny(s[:min(len(s), 34)], " \n;")
}

func isInsideWord(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i+1:])
	return isWordy(before) && isWordy(after)
}

// escapeSome puts a backslash before the given characters and before entities, and leaves out control characters.
func escapeSome(s, special string) string {
	var out strings.Builder
	for i, r := range s {
		if strings.ContainsRune(special, r) || r == '&' && startsEntity(s[i:]) {
			out.WriteByte('\\')
		}
		if r >= ' ' {
			out.WriteRune(r)
		}
	}
	return out.String()
}
