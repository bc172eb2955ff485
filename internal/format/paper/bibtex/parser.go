package bibtex

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Macros that double each other could make gigabytes of a few lines, so together they may expand to no more than
// maxExpansion times the file, plus a megabyte.
const maxExpansion = 10

var errExpansion = fmt.Errorf("the @string macros expand to more than the limit of %d times the file; "+
	"write their values out", maxExpansion)

type field struct {
	name, value string // the value is LaTeX, with its macros expanded
	start, end  int    // of the name and of the value, in the file
	bare        bool   // the value ends in a macro or a number, not in a brace or a quote
}

type entry struct {
	kind, key string
	line      int
	start     int // of its @
	fields    []field
	err       error
}

type parser struct {
	s   string
	pos int
	// end is the next line that starts an entry. No value runs past it, so a missing brace spoils only one entry.
	end int
	// escapes says that \{ and \} do not count as braces. For BibTeX they do, but not for all that export it.
	escapes bool
	// Of the value last read.
	valueEnd int
	bare     bool

	macros      map[string]string
	budget      int // bytes that macros may still expand to
	sawCommand  bool
	openComment bool // a @comment was never closed, so looking for the ends of others could take quadratic time
}

func newParser(s string) *parser {
	if !strings.Contains(s, "\n") {
		s = strings.ReplaceAll(s, "\r", "\n")
	}
	p := &parser{s: s, macros: map[string]string{}, budget: maxExpansion*len(s) + 1<<20}
	for m := time.January; m <= time.December; m++ {
		p.macros[strings.ToLower(m.String()[:3])] = m.String()
	}
	return p
}

// entries yields the file's entries. As in BibTeX, whatever stands between them is a comment.
func (p *parser) entries(yield func(entry) bool) {
	line, counted := 1, 0
	for p.pos < len(p.s) {
		start := p.pos
		kind, length := command(p.s[start:])
		switch {
		case p.s[start] == '%':
			p.pos = lineEnd(p.s, start)
			continue
		case length == 0:
			p.pos++
			continue
		}
		p.sawCommand = true
		p.pos = start + length
		if kind == "comment" {
			p.skipComment()
			continue
		}
		if p.end <= start {
			p.end = nextEntry(p.s, p.pos)
		}
		line += strings.Count(p.s[counted:start], "\n")
		counted = start
		e := p.entry(kind)
		e.line, e.start = line, start
		isRecord := kind != "preamble" && (kind != "string" || e.err != nil)
		if isRecord && !yield(e) {
			return
		}
	}
}

// entriesWithSpans yields each entry with its span of the file, which runs to the next, so that no byte is lost.
func (p *parser) entriesWithSpans(yield func(entry, text.Span) bool) {
	var held *entry
	from := 0
	for e := range p.entries {
		if held != nil {
			if !yield(*held, text.Span{Start: from, End: e.start}) {
				return
			}
			from = e.start
		}
		held = &e
	}
	if held != nil {
		yield(*held, text.Span{Start: from, End: len(p.s)})
	}
}

// command returns the kind and the length of the "@article{" that starts s, or no length.
func command(s string) (kind string, length int) {
	if !strings.HasPrefix(s, "@") {
		return "", 0
	}
	name := strings.TrimLeft(s[1:], " \t")
	kind = name[:letters(name)]
	rest := strings.TrimLeft(name[len(kind):], " \t\r\n")
	if kind == "" || rest == "" || rest[0] != '{' && rest[0] != '(' {
		return "", 0
	}
	return strings.ToLower(kind), len(s) - len(rest) + 1
}

func lineEnd(s string, from int) int {
	if i := strings.IndexByte(s[from:], '\n'); i >= 0 {
		return from + i + 1
	}
	return len(s)
}

func nextEntry(s string, from int) int {
	for from < len(s) {
		from = lineEnd(s, from)
		rest := strings.TrimLeft(s[from:], " \t")
		// Prose can start a line with "@name (", as in "Fe3O4\n@C (carbon)", but not with "@name{".
		if _, n := command(rest); n > 0 && (rest[n-1] == '{' || len(rest) == len(s)-from && rest[n-2] != ' ') {
			break
		}
	}
	return from
}

// skipComment passes over a comment's braces, with any entries that they hide.
func (p *parser) skipComment() {
	start, end := p.pos, p.end
	if p.s[start-1] == '{' && !p.openComment {
		p.end, p.escapes = len(p.s), false
		if _, err := p.until('}'); err != nil {
			p.pos, p.openComment = start, true
		}
		p.end = end
	}
}

// entry reads what follows an entry's opening bracket. After a fault it skips to the next entry.
func (p *parser) entry(kind string) (e entry) {
	start := p.pos
	for _, escapes := range []bool{false, true} {
		p.escapes = escapes
		p.pos = start
		e = entry{kind: kind}
		e.err = p.body(&e)
		if e.err == nil {
			return e
		}
	}
	p.pos = p.end
	return e
}

func (p *parser) body(e *entry) error {
	closer := byte('}')
	if p.s[p.pos-1] == '(' {
		closer = ')'
	}
	switch e.kind {
	case "preamble":
		_, err := p.value()
		return err
	case "string":
	default:
		start := p.pos
		e.key = p.word(",=" + string(closer))
		if p.take('=') { // an entry without a key
			e.key, p.pos = "", start
		}
	}
	seen, size := map[string]bool{}, 0
	for {
		for p.take(',') {
			continue
		}
		if p.take(closer) {
			return nil
		}
		start := p.pos
		name := strings.ToLower(p.word(`,={}"#` + string(closer)))
		if name == "" && p.pos == p.end {
			return fmt.Errorf("the entry is never closed; add the missing %q", closer)
		}
		if name == "" || !p.take('=') {
			found := name + p.s[p.pos:min(p.end, p.pos+30)]
			return fmt.Errorf("expected a field such as title = {...} at %.30q; check the braces and commas before it",
				found)
		}
		value, err := p.value()
		if err != nil {
			return fmt.Errorf("field %.30s: %w", name, err)
		}
		size += len(name) + len(value)
		if err := format.MaxText.Check("the entry", size); err != nil {
			return err
		}
		if e.kind == "string" {
			p.macros[name] = value
		} else if !seen[name] { // BibTeX keeps the first
			e.fields = append(e.fields, field{name, value, start, p.valueEnd, p.bare})
			seen[name] = true
		}
	}
}

// value reads the pieces that # joins.
func (p *parser) value() (string, error) {
	var value strings.Builder
	for {
		var piece string
		var err error
		p.bare = false
		switch {
		case p.take('{'):
			piece, err = p.until('}')
		case p.take('"'):
			piece, err = p.until('"')
		default:
			start := p.pos
			name := p.word(`,#})`)
			p.pos = start + strings.Index(p.s[start:], name) + len(name) // before any space or comment
			piece, err = p.expand(name)
			p.bare = true
		}
		if err != nil {
			return "", err
		}
		value.WriteString(piece)
		p.valueEnd = p.pos
		if !p.take('#') {
			return value.String(), nil
		}
	}
}

// expand returns a macro's value. A number, or a macro that another file defines, stands for itself.
func (p *parser) expand(name string) (string, error) {
	value, ok := p.macros[strings.ToLower(name)]
	if !ok {
		return name, nil
	}
	if len(value) > p.budget {
		return "", errExpansion
	}
	p.budget -= len(value)
	return value, nil
}

// until reads up to and past a closer that stands outside all braces.
func (p *parser) until(closer byte) (string, error) {
	start, depth := p.pos, 0
	for p.pos < p.end && depth >= 0 {
		switch c := p.s[p.pos]; {
		case c == '\\' && p.pos+1 < p.end && (p.escapes || p.s[p.pos+1] == '"'):
			p.pos++
		case c == closer && depth == 0:
			p.pos++
			return p.s[start : p.pos-1], nil
		case c == '{':
			depth++
			if depth > format.MaxDepth {
				return "", format.ErrTooDeep
			}
		case c == '}':
			depth--
		}
		p.pos++
	}
	return "", errors.New("its braces or quotes do not balance; add the missing one")
}

// word reads up to the end of the line or one of the stops.
func (p *parser) word(stops string) string {
	p.skipSpace()
	start := p.pos
	for p.pos < p.end && p.s[p.pos] != '\n' && strings.IndexByte(stops, p.s[p.pos]) < 0 {
		p.pos++
	}
	word, _, _ := strings.Cut(p.s[start:p.pos], " %")
	return strings.TrimSpace(word)
}

// take reads c if it comes next.
func (p *parser) take(c byte) bool {
	p.skipSpace()
	if p.pos < p.end && p.s[p.pos] == c {
		p.pos++
		return true
	}
	return false
}

func (p *parser) skipSpace() {
	for p.pos < p.end {
		switch c := p.s[p.pos]; {
		case c == '%':
			p.pos = lineEnd(p.s, p.pos)
		case c <= ' ':
			p.pos++
		case strings.HasPrefix(p.s[p.pos:], "\u00a0"): // entries are often copied from web pages
			p.pos += len("\u00a0")
		default:
			return
		}
	}
}

// letters counts the ASCII letters that start s.
func letters(s string) int {
	n := 0
	for n < len(s) && 'a' <= s[n]|0x20 && s[n]|0x20 <= 'z' {
		n++
	}
	return n
}
