package xmltree

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// Role is what an element means for the prose around it.
type Role int

// The roles.
const (
	Inline   Role = iota // its text runs on, as that of <sub> and <i> does
	Spaced               // inline, with a space after it
	Block                // it starts and ends a paragraph
	Aside                // a note or figure that may stand in mid-sentence: its paragraphs follow the current one
	Citation             // inline, but kept apart from a word that it touches
	Omitted              // it is not prose, and parts the words around it
)

// Markup gives the role of each of a format's elements.
type Markup func(*Node) Role

// Paragraphs returns the prose of the nodes, with the text of their child elements.
func (m Markup) Paragraphs(nodes ...*Node) []string {
	w := prose{markup: m}
	for _, n := range nodes {
		if n != nil {
			w.children(n)
			w.endParagraph()
		}
	}
	return w.paragraphs
}

// Text returns the prose of n on one line.
func (m Markup) Text(n *Node) string { return strings.Join(m.Paragraphs(n), " ") }

// Texts returns the Text of each node.
func (m Markup) Texts(nodes []*Node) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = m.Text(n)
	}
	return texts
}

type prose struct {
	markup     Markup
	paragraphs []string
	current    strings.Builder
	asides     []string
}

func (w *prose) endParagraph() {
	if s := paper.Squeeze(w.current.String()); s != "" {
		w.paragraphs = append(w.paragraphs, s)
	}
	w.paragraphs = append(w.paragraphs, w.asides...)
	w.asides = nil
	w.current.Reset()
}

func (w *prose) children(n *Node) {
	for _, child := range n.Children {
		w.node(child)
	}
}

func (w *prose) node(n *Node) {
	switch n.Name {
	case "":
		w.current.WriteString(n.Chars)
		return
	case "math":
		w.current.WriteString(mathML(n, 0))
		return
	case "alternatives": // the same formula or table in several notations
		if best := n.First("math", "tex-math", "textual-form"); best != nil {
			w.node(best)
		}
		return
	case "tex-math":
		w.current.WriteString(paper.InlineTeX(n.Characters()))
		return
	case "sup":
		raised := paper.Squeeze(n.Characters())
		if n.First("xref@ref-type=bibr") != nil {
			raised = "[" + raised + "]"
		}
		w.current.WriteString(format.Superscript(w.current.String(), raised))
		return
	}
	switch w.markup(n) {
	case Inline:
		w.children(n)
	case Spaced:
		w.children(n)
		w.current.WriteByte(' ')
	case Block:
		w.endParagraph()
		w.children(n)
		w.endParagraph()
	case Aside:
		w.asides = append(w.asides, w.markup.Paragraphs(n)...)
	case Citation:
		last, _ := utf8.DecodeLastRuneInString(w.current.String())
		if unicode.IsLetter(last) || unicode.IsDigit(last) || last == '.' {
			w.current.WriteByte(' ')
		}
		w.children(n)
	case Omitted:
		w.current.WriteByte(' ')
	}
}

// mathML returns a formula on one line, without the white space that indents its elements.
func mathML(n *Node, depth int) string {
	var parts []string
	for _, child := range n.Children {
		switch chars := strings.TrimSpace(child.Chars); {
		case child.Name == "" && n.Name == "mtext":
			parts = append(parts, child.Chars)
		case child.Name == "" && chars != "":
			parts = append(parts, chars)
		case child.Name == "" || strings.HasPrefix(child.Name, "annotation"):
		case depth < paper.MaxFormulaDepth:
			parts = append(parts, mathML(child, depth+1))
		default:
			parts = append(parts, child.Characters())
		}
	}
	return paper.Formula(n.Name, parts)
}
