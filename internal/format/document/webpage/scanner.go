package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// role is a set of facts about an element.
type role uint16

const (
	block    role = 1 << iota // parts its text from the text around it
	void                      // has no content and no end tag
	unnested                  // the next of its name ends it, so its end tag is often left out
	skipped                   // its content is not prose
	locked                    // its content is read, and stays as it is
	stressed                  // its content is stressed already
	struck                    // its content no longer holds
	unseen                    // an attribute or a style hides it
	regular                   // a style takes back its bold

	unread      = skipped | struck | unseen
	inheritable = unread | locked | stressed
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
	case "code", "kbd", "samp", "var", "tt", "label":
		return locked
	case "del", "s", "strike":
		return struck
	case "a":
		return unnested
	case "strong", "b", "em", "mark", "emphasis":
		return stressed
	case "p", "li", "dt", "dd", "td", "tr", "option":
		return block | unnested
	case "address", "article", "aside", "blockquote", "body", "caption", "center", "details", "dialog", "div", "dl",
		"fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "main", "menu", "ol", "section",
		"table", "ul":
		return block
	case "hr":
		return block | void
	case "area", "base", "basefont", "br", "col", "embed", "frame", "img", "input", "link", "meta", "param", "source",
		"track", "wbr", "break":
		return void
	}
	return 0
}

type element struct {
	name string
	role role // its own, and what it inherits
	// endTag is for an element of SSML.
	endTag string
}

// Scanner finds the prose in HTML. It follows the open elements as far as that needs, and builds no tree, because
// a tree forgets where its text came from. Markdown feeds it the HTML that it holds, a fragment at a time.
type Scanner struct {
	prose *splice.Builder
	open  []element
	count map[string]int // of the open elements, by name
	sheet stylesheet
	// IsDeck says that the page is a presentation of reveal.js.
	IsDeck     bool
	slideStart int // the length of the prose when the last slide started
}

// NewScanner returns a Scanner that adds to prose.
func NewScanner(prose *splice.Builder) *Scanner {
	return &Scanner{prose: prose, count: map[string]int{}, sheet: newStylesheet(prose.Original())}
}

// Style returns the style of text at this point, and whether such text is prose.
func (s *Scanner) Style() (style splice.Style, isProse bool) {
	r := s.top().role
	return splice.Style{Locked: r&locked != 0, Stressed: r&stressed != 0}, r&unread == 0
}

// Depth returns the number of open elements.
func (s *Scanner) Depth() int { return len(s.open) }

// CloseTo ends the open elements past a depth.
func (s *Scanner) CloseTo(depth int) { s.closeTo(min(depth, len(s.open))) }

// EndBlock ends what a block of HTML in Markdown leaves open. A struck or hidden element stays open, as it does in a
// browser, so that it holds the Markdown up to its end tag.
func (s *Scanner) EndBlock() {
	for len(s.open) > 0 && (s.top().role&(struck|unseen) == 0 || s.top().role&unnested != 0) {
		s.closeTo(len(s.open) - 1)
	}
}

// Scan reads a part of the original. With lock, none of its prose will be marked.
func (s *Scanner) Scan(at text.Span, lock bool) {
	tokens := html.NewTokenizer(strings.NewReader(at.In(s.prose.Original())))
	offset := at.Start
	for !s.prose.IsFull() {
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
			} else {
				s.prose.Omit()
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			s.start(tokens, kind == html.SelfClosingTagToken, raw.End)
		case html.EndTagToken:
			name, _ := tagName(tokens)
			s.end(name)
		}
	}
}

func unescape(s string) (decoded string, size int) { return splice.Entity(s, false) }

// start follows a start tag that ends at an offset.
func (s *Scanner) start(tokens *html.Tokenizer, selfClosing bool, end int) {
	name, hasAttributes := tagName(tokens)
	var attributes []html.Attribute
	for hasAttributes {
		var key, value []byte
		key, value, hasAttributes = tokens.TagAttr()
		attributes = append(attributes, html.Attribute{Key: string(key), Val: string(value)})
	}
	e := element{name: name, role: roleOf(name) | s.sheet.roleOf(attributes) | s.roleInPlace(name, attributes)}
	s.endImplied(name, e.role)
	s.separate(name, e.role)
	inherited := s.top().role & inheritable

	// In SVG and MathML "/>" ends an element. In HTML it does not, and "<script/>" takes all up to its end tag.
	isEmpty := e.role&void != 0 || selfClosing && !isRawText(name)
	isTooDeep := len(s.open) >= format.MaxDepth
	isShown := inherited&unread == 0 && e.role&(struck|unseen) == 0 && !s.prose.IsHidden(end-1)
	if isShown && !isTooDeep && (!isEmpty || name == "break") {
		s.enter(&e, attributes, end)
	}
	if isEmpty || isTooDeep && e.role&inheritable&^inherited == 0 {
		return
	}
	e.role |= inherited
	if e.role&regular != 0 {
		e.role &^= stressed
	}
	s.open = append(s.open, e)
	s.count[name]++
}

// roleInPlace returns the role that an element has from its attributes and from the elements around it.
func (s *Scanner) roleInPlace(name string, attributes []html.Attribute) role {
	isLink := slices.ContainsFunc(attributes, func(a html.Attribute) bool { return a.Key == "href" })
	switch {
	case isLink && s.count["sup"] > 0: // a footnote's mark
		return skipped
	case isLink && name == "a", name == "aside" && hasClass(attributes, "notes"): // the latter are a speaker's
		return locked
	}
	return 0
}

// enter does what the start of an element in the prose calls for. Its content starts at an offset.
func (s *Scanner) enter(e *element, attributes []html.Attribute, from int) {
	switch e.name {
	case "sup":
		if s.superscript(from) {
			e.role |= skipped
		}
	case "math":
		s.formula(from)
	case "div":
		s.IsDeck = s.IsDeck || hasClass(attributes, "reveal")
	case "section":
		if s.IsDeck && (s.count["section"] == 0 || s.prose.Len() > s.slideStart) { // not the first of a vertical stack
			s.prose.Page()
			s.slideStart = s.prose.Len()
		}
	}
	if d, ok := direction(e.name, attributes); ok {
		s.prose.Direct(d)
		e.endTag = d.Close
		e.role |= locked
	}
}

func hasClass(attributes []html.Attribute, class string) bool {
	return slices.Contains(strings.Fields(attribute(attributes, "class")), class)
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
	s.separate(name, roleOf(name))
}

// separate keeps the text before a tag from running into the text after it.
func (s *Scanner) separate(name string, r role) {
	switch {
	case r&block != 0:
		s.prose.Break()
	case name == "br":
		s.prose.Newline()
	case name == "img", name == "break":
		s.prose.Space()
	}
}

func (s *Scanner) closeTo(depth int) {
	for _, e := range slices.Backward(s.open[depth:]) {
		s.count[e.name]--
		if e.endTag != "" {
			s.prose.Direct(splice.Direction{Close: e.endTag})
		}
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
