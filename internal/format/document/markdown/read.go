// Package markdown reads the prose of CommonMark with GitHub's extensions, and writes it back with marks in bold.
package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/webpage"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Format is Markdown.
var Format = format.Format{
	Name:       "markdown",
	Summary:    "Markdown, with marks in bold",
	Extensions: []string{".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"},
	MediaType:  "text/markdown",
	Limit:      format.MaxText,
	Reads:      format.Text,
	Read:       splice.Parser(parse).ReadLines,
	Writes:     format.Words | format.Spans,
	NewWriter:  newWriter,
	RoundTrip:  true,
}

// source is the Record.Source of a Markdown file.
type source struct {
	*splice.Map
	rewrites      []splice.Edit // see dialects
	hasStrayStars bool          // some asterisk is text, and might pair with one of ours
}

// frontMatter matches the YAML or TOML block that site generators put first.
var frontMatter = format.LazyRegexp(`(?s)^(?:` + yamlBlock + `|` + tomlBlock + `)[ \t]*(?:\r?\n|$)`)

const (
	yamlBlock = `---[ \t]*\r?\n(?:#[^\n]*\n)*[\w"'-][^\n]*:.*?\n(?:---|\.\.\.)`
	tomlBlock = `\+\+\+[ \t]*\r?\n.*?\n\+\+\+`
)

// signs match what hardly any text but Markdown has: a heading, a fence, a link, and the rule of a table.
var signs = format.LazyRegexp("(?m)(^#{1,6} \\S)|(^```)|(\\]\\([^\\s()]+\\))|(^\\| ?:?-{3,})")

// Resembles reports whether a text has front matter, or two kinds of Markdown's signs. It is not the format's Sniff,
// because any other format, and any name that a file has, is better evidence.
func Resembles(head []byte) bool {
	kinds := map[int]bool{}
	for _, match := range signs().FindAllSubmatch(head, -1) {
		kinds[slices.IndexFunc(match[1:], func(sign []byte) bool { return sign != nil })] = true
	}
	return len(kinds) > 1 || frontMatter().Match(head)
}

func parse(original string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	src := []byte(original)
	endLinesWithLF(src)
	settings := string(frontMatter().Find(src))
	for i := range len(settings) {
		src[i] = '\n' // keeps every offset
	}
	root, offset, err := parseWithinLimits(newMarkdown(len(src)), src)
	if err != nil {
		return format.Record{}, format.At(in.Name, 1+strings.Count(original[:offset], "\n"), err)
	}

	prose := splice.NewBuilder(original)
	w := walker{prose: prose, html: webpage.NewScanner(prose), src: src, dialects: findDialects(prose, src, root)}
	w.dialects.apply(text.Span{End: len(settings)}, dropped)
	style := text.Prose
	if deck := w.dialects.findDeck(settings); deck.isDeck {
		style = text.Slide
		w.separators = deck.separators
		prose.Page()
	}
	w.block(root, splice.Style{})

	rec, m := prose.Record(in, opts.Marks)
	rec.Source = source{Map: m, rewrites: w.dialects.rewrites, hasStrayStars: hasStrayStars(root, src)}
	rec.Style = style
	if opts.Marks != format.Words {
		rec.Title = titleOf(settings, root, rec.Text)
	}
	return rec, nil
}

func hasStrayStars(node ast.Node, src []byte) bool {
	if t, ok := node.(*ast.Text); ok {
		return !t.IsRaw() && bytes.ContainsRune(t.Segment.Value(src), '*')
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if hasStrayStars(child, src) {
			return true
		}
	}
	return false
}

// endLinesWithLF turns each lone CR into a line end that goldmark knows.
func endLinesWithLF(src []byte) {
	for i, c := range src {
		if c == '\r' && (i+1 == len(src) || src[i+1] != '\n') {
			src[i] = '\n'
		}
	}
}

// walker hands the prose of a syntax tree to a Builder.
type walker struct {
	prose      *splice.Builder
	html       *webpage.Scanner
	dialects   *dialects
	src        []byte
	separators []int // of the slides that are still to come
}

func (w *walker) block(node ast.Node, style splice.Style) {
	for len(w.separators) > 0 && w.separators[0] <= node.Pos() {
		w.prose.Page()
		w.separators = w.separators[1:]
	}
	switch n := node.(type) {
	case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.LinkReferenceDefinition:
		return
	case *ast.HTMLBlock:
		at := extent(n.Lines())
		if n.HasClosure() {
			at.End = n.ClosureLine.Stop
		}
		w.html.Scan(at, true)
		w.html.EndBlock()
		w.prose.Break()
		return
	case *ast.Heading, *extast.TableHeader: // bold already
		style.Locked = true
	}
	if first := node.FirstChild(); first != nil && first.Type() == ast.TypeInline {
		w.dialects.findInline(extent(node.Lines()))
		depth := w.html.Depth()
		w.inlines(node, style)
		w.html.CloseTo(depth)
		w.prose.Break()
		return
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		w.block(child, style)
	}
}

func (w *walker) inlines(parent ast.Node, style splice.Style) {
	locked, stressed := style, style
	locked.Locked, stressed.Stressed = true, true
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			w.text(n, style)
		case *ast.Emphasis:
			w.inlines(n, stressed)
		case *ast.AutoLink:
			w.literal(n, string(n.Label(w.src)))
		case *ast.RawHTML:
			w.html.Scan(extent(n.Segments), true)
		case *ast.Image:
			w.prose.Space()
		case *extast.Strikethrough:
			w.prose.Omit()
		case *tilded:
			w.tilded(n, locked)
		default: // links, code
			w.inlines(n, locked)
		}
	}
}

// literal adds locked text for a node whose source has no span of its own.
func (w *walker) literal(node ast.Node, s string) {
	if _, isProse := w.html.Style(); isProse {
		w.prose.Add(text.Span{Start: node.Pos(), End: node.Pos() + 1}, s, splice.Style{Locked: true})
	}
}

func (w *walker) tilded(n *tilded, style splice.Style) {
	if n.isSubscript {
		w.inlines(n, style)
		return
	}
	w.literal(n, "~")
	w.inlines(n, style)
	w.literal(n, "~")
}

func (w *walker) text(n *ast.Text, style splice.Style) {
	around, isProse := w.html.Style()
	if !isProse {
		w.prose.Omit()
		return
	}
	style.Stressed = style.Stressed || around.Stressed
	style.Locked = style.Locked || around.Locked
	at := text.Span{Start: n.Segment.Start, End: n.Segment.Stop}
	if n.IsRaw() {
		w.prose.Copy(at, style)
	} else {
		w.prose.Decode(w.superscripts(at, style), style, unescape)
	}
	if n.HardLineBreak() {
		w.prose.Newline()
	} else if n.SoftLineBreak() {
		w.prose.Space()
	}
}

// raisedNumber matches Pandoc's superscript, where it is a citation or an exponent.
var raisedNumber = format.LazyRegexp(`\^[-−]?[0-9][0-9,–-]*\^`)

// superscripts adds a span of text up to the end of its last raised number, and returns the rest.
func (w *walker) superscripts(at text.Span, style splice.Style) (rest text.Span) {
	rest = at
	for _, match := range raisedNumber().FindAllIndex(w.src[at.Start:at.End], -1) {
		raised := text.Span{Start: at.Start + match[0], End: at.Start + match[1]}
		w.prose.Decode(text.Span{Start: rest.Start, End: raised.Start}, style, unescape)
		number := strings.Trim(raised.In(w.prose.Original()), "^")
		w.prose.Add(raised, format.Superscript(w.prose.Last(), number), splice.Style{Locked: true})
		rest.Start = raised.End
	}
	return rest
}

// unescape decodes the backslash escape or the entity that s starts with.
func unescape(s string) (decoded string, size int) {
	if len(s) > 1 && s[0] == '\\' && util.IsPunct(s[1]) {
		return s[1:2], 2
	}
	return splice.Entity(s, true)
}

// extent returns the span from the first segment to the last.
func extent(segments *gmtext.Segments) text.Span {
	if segments.Len() == 0 {
		return text.Span{}
	}
	return text.Span{Start: segments.At(0).Start, End: segments.At(segments.Len() - 1).Stop}
}
