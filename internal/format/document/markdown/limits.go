package markdown

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/salient/salient/internal/format"
)

// maxSigns bounds the characters in one paragraph that may start inline markup. For each that finds no partner,
// goldmark searches the whole paragraph, so its time is linear only under such a bound.
const maxSigns = 10_000

var errTooManySigns = fmt.Errorf("a paragraph has more than the limit of %d of the characters * _ ~ [ < and `; "+
	"part it with blank lines", maxSigns)

// spareCells is how many more table cells than bytes a file may have. Short rows are filled up, so a small file
// could otherwise ask for billions.
const spareCells = 100_000

var errTooManyCells = fmt.Errorf("the tables have more cells than the limit of one for each byte of the file and %d "+
	"more; fill in or split their short rows", spareCells)

// maxMarkup bounds the syntax tree, each node of which takes some hundred bytes.
const maxMarkup = 1_000_000

var errTooMuchMarkup = &format.LimitError{
	What:  "the file",
	Limit: maxMarkup,
	Units: "list items, quotes, table cells and signs of markup",
}

// markupCount is what the guards have met so far of what may become a node.
type markupCount int

func (c *markupCount) add(n, offset int) {
	*c += markupCount(n)
	if *c > maxMarkup {
		panic(refusal{offset, errTooMuchMarkup})
	}
}

// refusal unwinds goldmark, which has no other way to stop.
type refusal struct {
	offset int
	err    error
}

// parseWithinLimits returns the syntax tree, or the limit that src is past and where.
func parseWithinLimits(md goldmark.Markdown, src []byte) (root ast.Node, offset int, err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case refusal:
			offset, err = min(p.offset, len(src)), p.err
		default:
			panic(p)
		}
	}()
	return md.Parser().Parse(gmtext.NewReader(src)), 0, nil
}

// newMarkdown returns the parser and renderer for one source of the given size.
func newMarkdown(size int, more ...goldmark.Extender) goldmark.Markdown {
	const first, afterLinkDefinitions = -1, 200 // on goldmark's scale of priorities
	markup := new(markupCount)
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(
		goldmark.WithExtensions(append(more, extension.Strikethrough, extension.TaskList)...),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(depthGuard{parser.NewBlockquoteParser(), markup}, first)),
			// extension.Table would add a pass that takes quadratic time, only to unescape pipes in code.
			parser.WithParagraphTransformers(
				util.Prioritized(&paragraphGuard{cells: size + spareCells, markup: markup}, first),
				util.Prioritized(extension.NewTableParagraphTransformer(), afterLinkDefinitions),
			),
			parser.WithInlineParsers(util.Prioritized(&signGuard{markup: markup}, first)),
			parser.WithASTTransformers(util.Prioritized(tildes{}, first)),
		),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(
			util.Prioritized(tables, first),
			util.Prioritized(tildes{}, first),
		)),
	)
}

// depthGuard is asked first about every quote and list item, and never opens a block.
type depthGuard struct {
	parser.BlockParser
	markup *markupCount
}

func (depthGuard) Trigger() []byte { return []byte(">-+*0123456789") }

func (g depthGuard) Open(_ ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, at := reader.Position()
	g.markup.add(1, at.Start)
	if len(pc.OpenedBlocks()) > format.MaxDepth {
		panic(refusal{at.Start, format.ErrTooDeep})
	}
	return nil, parser.NoChildren
}

// paragraphGuard sees each paragraph before its link definitions and tables are taken out.
type paragraphGuard struct {
	cells  int // that are left
	markup *markupCount
}

func (g *paragraphGuard) Transform(paragraph *ast.Paragraph, reader gmtext.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	definitions, columns := 0, 0
	for i := range lines.Len() {
		at := lines.At(i)
		line := bytes.TrimSpace(reader.Source()[at.Start:at.Stop])
		if bytes.HasPrefix(line, []byte("[")) {
			definitions++
		} else if len(bytes.Trim(line, "|-: \t")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
		g.cells -= columns
		if g.cells < 0 {
			panic(refusal{at.Start, errTooManyCells})
		}
		if definitions > maxSigns {
			panic(refusal{at.Start, errTooManySigns})
		}
		g.markup.add(columns, at.Start)
	}
}

// signGuard is asked first about every character that may start inline markup, and never takes one.
type signGuard struct {
	block  ast.Node
	signs  int
	markup *markupCount
}

func (*signGuard) Trigger() []byte { return []byte("*_~[<`") }

func (g *signGuard) Parse(block ast.Node, reader gmtext.Reader, _ parser.Context) ast.Node {
	if block != g.block {
		g.block, g.signs = block, 0
	}
	_, at := reader.Position()
	g.markup.add(1, at.Start)
	g.signs++
	if g.signs > maxSigns {
		panic(refusal{at.Start, errTooManySigns})
	}
	return nil
}
