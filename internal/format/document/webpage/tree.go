package webpage

import (
	"fmt"
	"slices"
	"strings"

	gmhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Renderer is the Record.Source of a format that has all its markup, and not only its prose, to give to another.
type Renderer interface {
	// Render returns the original as HTML, with the document's marks.
	Render(doc text.Document) (string, error)
}

// maxTags bounds a page that is converted, since each element of a tree takes some hundred bytes.
const maxTags = 1_000_000

var errTooManyTags = fmt.Errorf("the document has more than the limit of %d tags for a conversion; "+
	"keep its format, or split it into smaller parts", maxTags)

// What a conversion keeps. Nothing here can run a script.
var (
	keptElements = strings.Fields(`a abbr b blockquote br caption cite code dd del details div dl dt em figcaption
		figure h1 h2 h3 h4 h5 h6 hr i img input ins kbd li mark ol p pre q rp rt ruby s samp small strike strong sub
		summary sup table tbody td tfoot th thead tr tt u ul var`)
	keptAttributes = strings.Fields(`align alt checked class colspan dir disabled height href id lang open role rowspan
		src start title type width`)
)

// Tree returns the body of a marked document as a reader sees it, for another format to spell. Scripts, hidden elements
// and the like are gone, and what a style strikes or sets in bold is in <del> or <strong>.
func Tree(source Renderer, doc text.Document) (*html.Node, error) {
	page, err := source.Render(doc)
	if err != nil {
		return nil, err
	}
	if strings.Count(page, "<") > maxTags {
		return nil, errTooManyTags
	}
	body := newElement("body")
	nodes, err := html.ParseFragment(strings.NewReader(page), body)
	if err != nil { // a string cannot fail to be read
		return nil, format.ErrTooDeep
	}
	c := cleaner{sheet: newStylesheet(page)}
	for _, n := range nodes {
		c.copy(body, n)
	}
	if c.title != "" && !c.hasHeadline {
		headline := newElement("h1")
		headline.AppendChild(&html.Node{Type: html.TextNode, Data: c.title})
		body.InsertBefore(headline, body.FirstChild)
	}
	return body, nil
}

type cleaner struct {
	sheet       stylesheet
	title       string
	hasHeadline bool
}

// copy adds what is kept of a node to a parent in the new tree.
func (c *cleaner) copy(parent, n *html.Node) {
	if n.Type == html.TextNode {
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: n.Data})
	}
	if n.Type != html.ElementNode {
		return
	}
	own := roleOf(n.Data)
	styled := c.sheet.roleOf(n.Attr)
	switch {
	case styled&unseen != 0:
		return
	case n.Data == "title" && n.FirstChild != nil:
		c.title = n.FirstChild.Data
		return
	case n.Data == "math":
		var mathML strings.Builder
		_ = html.Render(&mathML, n) // a Builder takes all
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: formulaText(mathML.String())})
		return
	case n.Data == "input" && Attribute(n, "type") != "checkbox":
		return
	case styled&regular != 0 && (n.Data == "b" || n.Data == "strong"): // Google Docs puts a whole text in one
	case slices.Contains(keptElements, n.Data):
		parent = addElement(parent, n.Data)
		parent.Attr = slices.DeleteFunc(n.Attr, isUnsafe)
		c.hasHeadline = c.hasHeadline || n.Data == "h1"
	case own&block != 0:
		parent = addElement(parent, "div")
	case own&skipped != 0:
		return
	}
	if own&void != 0 {
		return
	}
	if styled&^own&struck != 0 {
		parent = addElement(parent, "del")
	}
	if styled&^own&stressed != 0 && own&block == 0 {
		parent = addElement(parent, "strong")
	}
	for child := range n.ChildNodes() {
		c.copy(parent, child)
	}
}

func isUnsafe(a html.Attribute) bool {
	if a.Key == "href" || a.Key == "src" {
		// Browsers pass over white space and control characters in a scheme.
		url := strings.Join(strings.FieldsFunc(strings.ToLower(a.Val), func(r rune) bool { return r <= ' ' }), "")
		return gmhtml.IsDangerousURL([]byte(url))
	}
	return !slices.Contains(keptAttributes, a.Key)
}

func newElement(name string) *html.Node {
	return &html.Node{Type: html.ElementNode, Data: name, DataAtom: atom.Lookup([]byte(name))}
}

func addElement(parent *html.Node, name string) *html.Node {
	child := newElement(name)
	parent.AppendChild(child)
	return child
}

// IsBlock reports whether an element of a Tree parts its text from the text around it.
func IsBlock(n *html.Node) bool {
	isHeading := len(n.Data) == 2 && n.Data[0] == 'h'
	return isHeading || roleOf(n.Data)&block != 0
}

// Attribute returns the value of an element's attribute, or nothing.
func Attribute(n *html.Node, key string) string { return attribute(n.Attr, key) }

func attribute(attributes []html.Attribute, key string) string {
	for _, a := range attributes {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}
