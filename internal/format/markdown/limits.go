package markdown

import (
	"fmt"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/salient/salient/internal/format"
)

// maxSigns bounds the characters in one paragraph that may start inline markup. For each that finds no partner,
// goldmark searches the whole paragraph, so its time is linear only under such a bound.
const maxSigns = 10_000

var errTooManySigns = fmt.Errorf("a paragraph has more than the limit of %d of the characters * _ ~ [ < and `; part it with blank lines", maxSigns)

// refusal unwinds goldmark, which has no other way to stop.
type refusal struct {
	offset int
	err    error
}

// parseWithinLimits returns the syntax tree, or the limit that src is past and where.
func parseWithinLimits(src []byte) (root ast.Node, offset int, err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case refusal:
			offset, err = min(p.offset, len(src)), p.err
		default:
			panic(p)
		}
	}()
	const first = -1 // the priority that comes before every parser of goldmark's
	md := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(depthGuard{parser.NewBlockquoteParser()}, first)),
			parser.WithInlineParsers(util.Prioritized(&signGuard{}, first)),
		),
	)
	return md.Parser().Parse(gmtext.NewReader(src)), 0, nil
}

// depthGuard is asked first about every quote and list item, and never opens a block.
type depthGuard struct{ parser.BlockParser }

func (depthGuard) Trigger() []byte { return []byte(">-+*0123456789") }

func (depthGuard) Open(_ ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) > format.MaxDepth {
		_, at := reader.Position()
		panic(refusal{at.Start, format.ErrTooDeep})
	}
	return nil, parser.NoChildren
}

// signGuard is asked first about every character that may start inline markup, and never takes one.
type signGuard struct {
	block ast.Node
	signs int
}

func (*signGuard) Trigger() []byte { return []byte("*_~[<`") }

func (g *signGuard) Parse(block ast.Node, reader gmtext.Reader, _ parser.Context) ast.Node {
	if block != g.block {
		g.block, g.signs = block, 0
	}
	if g.signs++; g.signs > maxSigns {
		_, at := reader.Position()
		panic(refusal{at.Start, errTooManySigns})
	}
	return nil
}
