package markdown

import (
	"bytes"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// tildes takes back what GitHub's rule strikes between single tildes that start inside a word. Those are Pandoc's
// subscript, as in H~2~O, or ranges, as in "10~20 and 30~40", and their text must not be lost as struck text is.
type tildes struct{}

func (t tildes) Transform(root *ast.Document, reader gmtext.Reader, _ parser.Context) {
	t.restore(root, reader.Source())
}

func (t tildes) restore(parent ast.Node, src []byte) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		t.restore(node, src)
		if node.Kind() != extast.KindStrikethrough {
			continue
		}
		before, _ := utf8.DecodeLastRune(src[:node.Pos()])
		rest := src[node.Pos()+1:]
		if !isWordy(before) && before != ')' || rest[0] == '~' {
			continue
		}
		length := max(0, bytes.IndexByte(rest, '~'))
		kept := &tilded{isSubscript: !bytes.ContainsAny(rest[:length], " \n")}
		kept.SetPos(node.Pos())
		for node.HasChildren() {
			kept.AppendChild(kept, node.FirstChild())
		}
		parent.ReplaceChild(parent, node, kept)
		node = kept
	}
}

// tilded is text between two tildes that is not struck.
type tilded struct {
	ast.BaseInline
	isSubscript bool
}

var kindTilded = ast.NewNodeKind("Tilded")

func (*tilded) Kind() ast.NodeKind { return kindTilded }

func (n *tilded) Dump(src []byte, level int) { ast.DumpHelper(n, src, level, nil, nil) }

func (tildes) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(kindTilded, renderTilded)
}

func renderTilded(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	tag := "~"
	if isSubscript := node.(*tilded).isSubscript; isSubscript && entering {
		tag = "<sub>"
	} else if isSubscript {
		tag = "</sub>"
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}
