package webpage

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// role is a set of facts about an element.
type role uint8

const (
	block       role = 1 << iota // parts its text from the text around it
	void                         // has no content and no end tag
	unnested                     // the next of its name ends it, so its end tag is often left out
	skipped                      // its content is not prose
	locked                       // its content is read, and stays as it is
	stressed                     // its content is stressed already
	inheritable = skipped | locked | stressed
)

func roleOf(name string) role {
	switch name {
	case "script", "style", "template", "noscript", "noembed", "noframes", "iframe", "object", "svg", "math", "canvas",
		"audio", "video", "textarea", "select", "datalist", "rt", "rp":
		return skipped
	case "pre", "xmp", "listing", "plaintext", "nav":
		return block | skipped
	case "title", "h1", "button", "summary", "legend":
		return block | locked
	case "th":
		return block | locked | unnested
	case "code", "kbd", "samp", "var", "tt", "del", "s", "strike", "label":
		return locked
	case "a":
		return unnested
	case "strong", "b", "em", "mark":
		return stressed
	case "p", "li", "dt", "dd", "td", "tr", "option":
		return block | unnested
	case "address", "article", "aside", "blockquote", "body", "caption", "center", "details", "dialog", "div", "dl", "fieldset",
		"figcaption", "figure", "footer", "form", "header", "hgroup", "main", "menu", "ol", "section", "table", "ul":
		return block
	case "hr":
		return block | void
	case "area", "base", "basefont", "br", "col", "embed", "frame", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return void
	}
	return 0
}

type element struct {
	name string
	role role // its own, and what it inherits
}

// Scanner finds the prose in HTML. It follows the open elements as far as that needs, and builds no tree, because
// a tree forgets where its text came from. Markdown feeds it the HTML that it holds, a fragment at a time.
type Scanner struct {
	prose *splice.Builder
	open  []element
	count map[string]int // of the open elements, by name
}

// NewScanner returns a Scanner that adds to prose.
func NewScanner(prose *splice.Builder) *Scanner {
	return &Scanner{prose: prose, count: map[string]int{}}
}

// Style returns the style of text at this point, and whether such text is prose.
func (s *Scanner) Style() (style splice.Style, isProse bool) {
	r := s.top().role
	return splice.Style{Locked: r&locked != 0, Stressed: r&stressed != 0}, r&skipped == 0
}

// Reset ends every open element.
func (s *Scanner) Reset() { s.closeTo(0) }

// Scan reads a part of the original. With lock, none of its prose will be marked.
func (s *Scanner) Scan(at text.Span, lock bool) {
	tokens := html.NewTokenizer(strings.NewReader(at.In(s.prose.Original())))
	for offset := at.Start; ; {
		kind := tokens.Next()
		raw := text.Span{Start: offset, End: offset + len(tokens.Raw())}
		offset = raw.End
		switch kind {
		case html.ErrorToken: // only the end of the input
			return
		case html.TextToken:
			if style, isProse := s.Style(); isProse {
				style.Locked = style.Locked || lock
				s.prose.Decode(raw, style, unescape)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			s.start(tokens, kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := tagName(tokens)
			s.end(name)
		}
	}
}

func unescape(s string) (decoded string, size int) { return splice.Entity(s, false) }

func (s *Scanner) start(tokens *html.Tokenizer, selfClosing bool) {
	name, hasAttributes := tagName(tokens)
	r := roleOf(name)
	for hasAttributes {
		var key []byte
		key, _, hasAttributes = tokens.TagAttr()
		switch {
		case string(key) == "hidden", string(key) == "href" && s.count["sup"] > 0: // the latter is a footnote's mark
			r |= skipped
		case string(key) == "href" && name == "a":
			r |= locked
		}
	}
	s.endImplied(name, r)
	s.part(name, r)
	// In SVG and MathML "/>" ends an element. In HTML it does not, and "<script/>" takes all up to its end tag.
	if r&void != 0 || selfClosing && !isRawText(name) || len(s.open) >= format.MaxDepth && r&inheritable&^s.top().role == 0 {
		return
	}
	s.open = append(s.open, element{name, r | s.top().role&inheritable})
	s.count[name]++
}

// endImplied ends the elements that a start tag ends: a paragraph before a block, an item before the next item.
func (s *Scanner) endImplied(name string, r role) {
	if r&(block|unnested) == 0 {
		return
	}
	for i := len(s.open) - 1; i >= 0; i-- {
		e := s.open[i]
		switch {
		case e.name == "p" && r&block != 0:
			s.closeTo(i)
		case r&unnested != 0 && (e.name == name || isCell(e.name) && (isCell(name) || name == "tr")):
			s.closeTo(i)
		case e.role&block != 0:
			return
		}
	}
}

func (s *Scanner) end(name string) {
	if s.count[name] > 0 {
		i := len(s.open) - 1
		for s.open[i].name != name {
			i--
		}
		s.closeTo(i)
	}
	s.part(name, roleOf(name))
}

// part keeps the text before a tag from running into the text after it.
func (s *Scanner) part(name string, r role) {
	switch {
	case r&block != 0:
		s.prose.Break()
	case name == "br":
		s.prose.Newline()
	case name == "img":
		s.prose.Space()
	}
}

func (s *Scanner) closeTo(depth int) {
	for _, e := range s.open[depth:] {
		s.count[e.name]--
	}
	s.open = s.open[:depth]
}

func (s *Scanner) top() element {
	if len(s.open) == 0 {
		return element{}
	}
	return s.open[len(s.open)-1]
}

// tagName gives all headings one name, as any heading's end tag ends any other.
func tagName(tokens *html.Tokenizer) (name string, hasAttributes bool) {
	b, hasAttributes := tokens.TagName()
	if len(b) == 2 && b[0] == 'h' && '1' <= b[1] && b[1] <= '6' {
		return "h1", hasAttributes
	}
	return string(b), hasAttributes
}

func isCell(name string) bool { return name == "td" || name == "th" }

func isRawText(name string) bool {
	switch name {
	case "script", "style", "title", "textarea", "iframe", "noembed", "noframes", "noscript", "plaintext", "xmp":
		return true
	}
	return false
}
