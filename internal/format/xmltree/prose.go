package xmltree

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
	w.paragraphs, w.asides = append(w.paragraphs, w.asides...), nil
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
		w.mathML(n)
		return
	case "alternatives": // the same formula or table in several notations
		if best := n.First("math", "tex-math", "textual-form"); best != nil {
			w.node(best)
		}
		return
	case "tex-math":
		w.current.WriteString(inlineTeX(w.markup.Text(n)))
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
		if last, _ := utf8.DecodeLastRuneInString(w.current.String()); unicode.IsLetter(last) || unicode.IsDigit(last) || last == '.' {
			w.current.WriteByte(' ')
		}
		w.children(n)
	case Omitted:
		w.current.WriteByte(' ')
	}
}

// mathML writes a formula's symbols without the white space that indents its elements.
func (w *prose) mathML(n *Node) {
	for _, child := range n.Children {
		switch {
		case n.Name == "mtext":
			w.node(child)
		case child.Name == "":
			w.current.WriteString(strings.TrimSpace(child.Chars))
		case !strings.HasPrefix(child.Name, "annotation"):
			w.mathML(child)
		}
	}
}

// inlineTeX returns a formula between single dollar signs. PubMed Central wraps each in a whole LaTeX document.
func inlineTeX(s string) string {
	if _, body, ok := strings.Cut(s, `\begin{document}`); ok {
		s, _, _ = strings.Cut(body, `\end{document}`)
	}
	if s = strings.Trim(s, "$ "); s == "" || strings.HasPrefix(s, `\(`) {
		return s
	}
	return "$" + s + "$"
}
