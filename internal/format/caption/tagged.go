package caption

import (
	"slices"
	"strings"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Lexer cuts the text of a cue into runs.
type Lexer struct {
	Original string
	Look     Look // in force at this point
	Runs     []Run
}

// Lex adds the runs of a span. The function is asked at each byte whether markup starts there. It answers with
// the markup's size, or 0, and what a viewer sees of it, and it may change the Look.
func (l *Lexer) Lex(at text.Span, markup func(rest string) (shown string, size int)) {
	done := at.Start
	for i := at.Start; i < at.End; i++ {
		look := l.Look
		if shown, size := markup(l.Original[i:at.End]); size > 0 {
			l.add(done, i, l.Original[done:i], look)
			done = i + size
			l.add(i, done, shown, l.Look)
			i = done - 1
		}
	}
	l.add(done, at.End, l.Original[done:at.End], l.Look)
}

func (l *Lexer) add(start, end int, shown string, look Look) {
	if shown != "" {
		l.Runs = append(l.Runs, Run{At: text.Span{Start: start, End: end}, Text: shown, Look: look})
	}
}

var colorAttribute = format.LazyRegexp(`\bcolor\s*=\s*["']?([#\w]+)`)

// tagReader follows the tags of SRT and WebVTT.
type tagReader struct {
	Lexer
	loose  bool
	open   []tag
	end    int // of the cue's text in the original
	stamps []Timed
}

type tag struct {
	name, annotation, color string
}

// ReadTagged fills a cue that has its times from its text in SRT or WebVTT. Files of either kind borrow the other's
// tags, and ASS's "{\an8}", so all of them are known here. With loose, so are SRT's other loans, such as "\N" and
// "{y:i}".
func (c *Cue) ReadTagged(original string, at text.Span, loose bool) {
	r := tagReader{Lexer: Lexer{Original: original}, loose: loose, end: at.End}
	r.stamps = []Timed{{At: at, Start: c.Start, End: c.End}}
	r.Lex(at, r.markup)
	c.Runs = bracketReadings(r.Runs)
	if len(r.stamps) > 1 {
		c.Stamps = r.stamps
	}
}

// bracketReadings keeps a reading apart from its base in formats that cannot set the one above the other.
func bracketReadings(runs []Run) []Run {
	const brackets = "()（）" // of <rp>
	isEmptyReading := func(run Run) bool { return run.Reading && strings.Trim(run.Text, brackets+" \n") == "" }
	runs = slices.DeleteFunc(runs, isEmptyReading)
	for i := range runs {
		if runs[i].Reading && (i == 0 || !runs[i-1].Reading) {
			runs[i].Text = " (" + runs[i].Text
		}
		if runs[i].Reading && (i+1 == len(runs) || !runs[i+1].Reading) {
			runs[i].Text += ")"
		}
	}
	return runs
}

// stamp starts a part of the cue that is said from a time on.
func (r *tagReader) stamp(offset int, t time.Duration) {
	last := &r.stamps[len(r.stamps)-1]
	next := Timed{At: text.Span{Start: offset, End: r.end}, Start: t, End: max(t, last.End)}
	if t >= last.Start { // the standard allows no other
		last.At.End, last.End = offset, t
		r.stamps = append(r.stamps, next)
	}
}

func (r *tagReader) markup(s string) (shown string, size int) {
	switch s[0] {
	case '\r', '\n':
		if strings.HasPrefix(s, "\r\n") {
			return "\n", 2
		}
		return "\n", 1
	case '&':
		return splice.Entity(s, true)
	case '\\':
		if r.loose && strings.HasPrefix(s, `\N`) {
			return "\n", 2
		} else if r.loose && strings.HasPrefix(s, `\h`) {
			return "\u00a0", 2
		}
	case '{':
		if r.loose || strings.HasPrefix(s, `{\`) {
			return "", overrideSize(s)
		}
	case '<':
		if size = tagSize(s); size == 0 {
			break
		}
		if t, ok := ParseTime(s[1 : size-1]); ok {
			r.stamp(r.end-len(s), t)
		}
		return r.apply(s[1 : size-1]), size
	case '[':
		if r.loose && strings.HasPrefix(s, "[br]") { // SubViewer's
			return "\n", len("[br]")
		}
	}
	return "", 0
}

// apply follows a tag, given without its angle brackets, and returns what it shows.
func (r *tagReader) apply(inside string) (shown string) {
	head, annotation, _ := strings.Cut(strings.TrimPrefix(inside, "/"), " ")
	name, classes, _ := strings.Cut(head, ".")
	t := tag{name: strings.ToLower(name), annotation: strings.TrimSpace(annotation), color: classes}
	switch {
	case t.name == "br" || t.name == "br/":
		return "\n"
	case inside[0] == '/':
		for i, open := range slices.Backward(r.open) {
			if open.name == t.name {
				r.open = slices.Delete(r.open, i, i+1)
				break
			}
		}
		if t.name == "ruby" { // the last reading needs no end tag
			r.open = slices.DeleteFunc(r.open, func(open tag) bool { return open.name == "rt" })
		}
	case isDigit(inside[0]) || len(r.open) == format.MaxDepth: // a time, or more than any player follows
		return ""
	default:
		if t.name == "font" {
			if match := colorAttribute().FindStringSubmatch(strings.ToLower(annotation)); match != nil {
				t.color = match[1]
			}
		}
		r.open = append(r.open, t)
	}
	r.Look = Look{}
	for _, open := range r.open {
		open.applyTo(&r.Look)
	}
	return ""
}

func (t tag) applyTo(look *Look) {
	switch t.name {
	case "b", "strong":
		look.Stressed = true
	case "i", "em":
		look.Italic = true
	case "u":
		look.Underline = true
	case "rt", "rp":
		look.Reading = true
	case "v":
		look.Speaker = t.annotation
	}
	if t.color != "" {
		look.Color = t.color
	}
}

// tagSize returns the size of the tag that s starts with, or 0, as for "<3" and "p<0.05".
func tagSize(s string) int {
	end := 1 + strings.IndexAny(s[1:], "<>\r\n")
	if end < 2 || s[end] != '>' {
		return 0
	}
	inside := s[1:end]
	name := strings.TrimPrefix(inside, "/")
	isTime := isDigit(inside[0]) && strings.Contains(inside, ":") && strings.Trim(inside, "0123456789:.,") == ""
	if isTime || name != "" && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' {
		return end + 1
	}
	return 0
}

// overrideSize returns the size of the code in braces, such as "{\an8}" or "{y:i}", that s starts with, or 0.
func overrideSize(s string) int {
	end := 1 + strings.IndexAny(s[1:], "{}\r\n")
	if end < 2 || s[end] != '}' {
		return 0
	}
	inside := strings.TrimPrefix(s[1:end], "/")
	if s[1] == '\\' || len(inside) > 1 && inside[1] == ':' || inside == "b" || inside == "i" || inside == "u" {
		return end + 1
	}
	return 0
}

// EscapeTagged returns text that ReadTagged reads as s. SRT has no escapes of its own, so this uses an entity only
// where a character would otherwise become markup.
func EscapeTagged(s string) string {
	var out strings.Builder
	for i := range len(s) {
		_, entity := splice.Entity(s[i:], true)
		switch c := s[i]; {
		case entity > 0:
			out.WriteString("&amp;")
		case c == '<' && tagSize(closed(s[i:], ">")) > 0:
			out.WriteString("&lt;")
		case c == '>' && strings.HasSuffix(s[:i], "--"):
			out.WriteString("&gt;")
		case c == '{' && (overrideSize(closed(s[i:], "}")) > 0 || strings.HasPrefix(s[i:], `{\`)):
			out.WriteString("&#123;")
		case strings.HasPrefix(s[i:], "[br]"):
			out.WriteString("&#91;")
		case strings.HasPrefix(s[i:], `\N`) || strings.HasPrefix(s[i:], `\h`):
			out.WriteString("&#92;")
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// closed ends s where its first character comes again. That one may be escaped, and then no longer stands between the
// first and a closing bracket.
func closed(s, bracket string) string {
	if i := strings.IndexByte(s[1:], s[0]); i >= 0 {
		return s[:1+i] + bracket
	}
	return s
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
