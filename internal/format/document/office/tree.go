package office

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// maxNodes bounds the elements and attributes of one archive, as they take many times their size in memory.
const maxNodes = 4_000_000

// prefixes gives each namespace that matters its usual prefix, whichever a file uses for it.
var prefixes = map[string]string{
	"http://schemas.openxmlformats.org/wordprocessingml/2006/main":        "w:",
	"http://schemas.openxmlformats.org/presentationml/2006/main":          "p:",
	"http://schemas.openxmlformats.org/drawingml/2006/main":               "a:",
	"http://schemas.openxmlformats.org/officeDocument/2006/math":          "m:",
	"http://schemas.openxmlformats.org/officeDocument/2006/relationships": "r:",
	"http://schemas.openxmlformats.org/markup-compatibility/2006":         "mc:",
	"http://schemas.microsoft.com/office/word/2010/wordml":                "w14:",
	"http://purl.oclc.org/ooxml/wordprocessingml/main":                    "w:",
	"http://purl.oclc.org/ooxml/presentationml/main":                      "p:",
	"http://purl.oclc.org/ooxml/drawingml/main":                           "a:",
	"http://purl.oclc.org/ooxml/officeDocument/math":                      "m:",
	"http://purl.oclc.org/ooxml/officeDocument/relationships":             "r:",
}

// node is an element that knows where it stands in its part, which is what lets the writer leave all else as it is.
// Its methods take nil for an element that is missing, so a chain of look-ups needs no checks.
type node struct {
	name     string    // with the prefix from prefixes
	outer    text.Span // with its tags
	inner    text.Span // between its tags; for <empty/>, nothing at its end
	attrs    []attribute
	children []*node
	chars    string // of an element without children
}

type attribute struct{ name, value string }

func (n *node) attr(name string) string {
	if n == nil {
		return ""
	}
	for _, a := range n.attrs {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

// number returns an attribute's value, or 0 if that is no number.
func (n *node) number(name string) int {
	value, _ := strconv.Atoi(n.attr(name))
	return value
}

// child returns the element that a path of names leads to.
func (n *node) child(path ...string) *node {
	for _, name := range path {
		parent := n
		n = nil
		for child := range parent.all(name) {
			n = child
			break
		}
	}
	return n
}

// all yields the children of that name.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for _, child := range n.elements() {
			if child.name == name && !yield(child) {
				return
			}
		}
	}
}

func (n *node) elements() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

// isTrue reads a boolean of the schemas.
func isTrue(value string) bool { return value == "1" || value == "true" || value == "on" }

// parser reads the parts of one archive.
type parser struct {
	ctx    context.Context
	nodes  int
	names  map[xml.Name]string // so that a name is held once
	lastID int                 // the highest w:id, above which new ones are free
}

func (p *parser) parse(source string) (*node, error) {
	dec := xml.NewDecoder(strings.NewReader(source))
	dec.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // decoded already
	document := &node{}
	open := []*node{document}
	var chars []byte
	for {
		start := int(dec.InputOffset())
		token, err := dec.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		end := int(dec.InputOffset())
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			n, err := p.element(token, len(open))
			if err != nil {
				return nil, err
			}
			n.outer.Start, n.inner.Start = start, end
			parent.children = append(parent.children, n)
			open = append(open, n)
			chars = chars[:0]
		case xml.CharData:
			chars = append(chars, token...)
		case xml.EndElement:
			parent.inner.End, parent.outer.End = start, end
			if len(parent.children) == 0 {
				parent.chars = string(chars)
			}
			open = open[:len(open)-1]
		}
	}
	if len(document.children) == 0 {
		return nil, errors.New("it holds no XML")
	}
	return document.children[0], nil
}

func (p *parser) element(tag xml.StartElement, depth int) (*node, error) {
	p.nodes += 1 + len(tag.Attr)
	if err := format.CheckCount("the file's XML", p.nodes, maxNodes, "elements and attributes"); err != nil {
		return nil, err
	}
	if depth > format.MaxDepth {
		return nil, format.ErrTooDeep
	}
	n := &node{name: p.name(tag.Name), attrs: make([]attribute, len(tag.Attr))}
	for i, a := range tag.Attr {
		n.attrs[i] = attribute{p.name(a.Name), a.Value}
	}
	if id := n.attr("w:id"); id != "" && strings.HasPrefix(n.name, "w:") {
		p.lastID = max(p.lastID, n.number("w:id"))
	}
	return n, p.ctx.Err()
}

func (p *parser) name(name xml.Name) string {
	if p.names == nil {
		p.names = map[xml.Name]string{}
	}
	known, ok := p.names[name]
	if !ok {
		known = prefixes[name.Space] + name.Local
		p.names[name] = known
	}
	return known
}
