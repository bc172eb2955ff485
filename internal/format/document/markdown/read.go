// Package markdown reads the prose of CommonMark with GitHub's extensions, and writes it back with marks in bold.
package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"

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
	Extensions: []string{".md", ".markdown", ".mdown", ".mkd"},
	MediaType:  "text/markdown",
	Limit:      format.MaxText,
	Reads:      format.Text,
	Read:       splice.Parser(parse).Read,
	Writes:     format.Words | format.Spans,
	NewWriter:  newWriter,
	RoundTrip:  true,
}

// source is the Record.Source of a Markdown file.
type source struct{ *splice.Map }

// foreign matches what is prose to CommonMark and syntax to the tools around it, so that a mark would break it.
// A match must not hang on the character beside it, which a mark changes.
var foreign = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`\$\$[^$]+\$\$`,                      // display maths
		`\$[^\s$](?:[^$\n]*[^\s$])?\$\B`,     // inline maths, but not "$5 or $6"
		`\[\[[^\[\]\n]+\]\]`,                 // wiki links
		`\[[\^!@][^\[\]\n]+\]:?`,             // footnotes, alerts, citations
		`\{[{%#.][^{}]*\}\}?`,                // templates, attributes
		`:[a-z_+-][a-z0-9_+-]*:`,             // emoji
		`(?m:^[ \t]*(?::::|!!!).*)`,          // admonitions
		`(?:\b[a-z]+://|\bwww\.)[^\s<>*\]]+`, // bare links
		`\b[\w.+-]+@[\w-]+\.[\w.-]+|@[\w-]+`, // addresses, mentions
	}, "|"))
})

// frontMatter matches the YAML or TOML block that site generators put first.
var frontMatter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:---[ \t]*\r?\n(?:#[^\n]*\n)*[\w"'-][^\n]*:.*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\r?\n.*?\n\+\+\+)[ \t]*(?:\r?\n|$)`)
})

// signs match what hardly any text but Markdown has: a heading, a fence, a link, and the rule of a table.
var signs = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)(^#{1,6} \\S)|(^```)|(\\]\\([^\\s()]+\\))|(^\\| ?:?-{3,})")
})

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
	// Both changes keep every offset: a lone CR becomes a line end that goldmark knows, and front matter blank lines.
	src := []byte(original)
	for i, c := range src {
		if c == '\r' && (i+1 == len(src) || src[i+1] != '\n') {
			src[i] = '\n'
		}
	}
	for i := range len(frontMatter().Find(src)) {
		src[i] = '\n'
	}
	root, offset, err := parseWithinLimits(src)
	if err != nil {
		return format.Record{}, format.At(in.Name, 1+strings.Count(original[:offset], "\n"), err)
	}
	prose := splice.NewBuilder(original)
	w := walker{prose: prose, html: webpage.NewScanner(prose), src: src}
	w.block(root, splice.Style{})
	rec, m := prose.Record(in, opts.Marks)
	rec.Source = source{m}
	return rec, nil
}

// walker hands the prose of a syntax tree to a Builder.
type walker struct {
	prose   *splice.Builder
	html    *webpage.Scanner
	src     []byte
	foreign []text.Span // of the block at hand, in order
}

func (w *walker) block(node ast.Node, style splice.Style) {
	switch n := node.(type) {
	case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.LinkReferenceDefinition:
		return
	case *ast.HTMLBlock:
		at := extent(n.Lines())
		if n.HasClosure() {
			at.End = n.ClosureLine.Stop
		}
		w.html.Scan(at, true)
		w.html.Reset()
		w.prose.Break()
		return
	case *ast.Heading, *extast.TableHeader: // bold already
		style.Locked = true
	}
	if first := node.FirstChild(); first != nil && first.Type() == ast.TypeInline {
		w.findForeign(extent(node.Lines()))
		w.inlines(node, style)
		w.html.Reset()
		w.prose.Break()
		return
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		w.block(child, style)
	}
}

func (w *walker) findForeign(at text.Span) {
	w.foreign = w.foreign[:0]
	block := at.In(w.prose.Original())
	if !strings.ContainsAny(block, "$[{:!@") && !strings.Contains(block, "www.") {
		return // most blocks; far quicker than the pattern
	}
	for _, match := range foreign().FindAllStringIndex(block, -1) {
		w.foreign = append(w.foreign, text.Span{Start: at.Start + match[0], End: at.Start + match[1]})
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
			w.prose.Add(text.Span{}, string(n.Label(w.src)), locked)
		case *ast.RawHTML:
			w.html.Scan(extent(n.Segments), true)
		case *ast.Image:
			w.prose.Space()
		default: // links, code, struck text
			w.inlines(n, locked)
		}
	}
}

func (w *walker) text(n *ast.Text, style splice.Style) {
	around, isProse := w.html.Style()
	if !isProse {
		return
	}
	style.Stressed = style.Stressed || around.Stressed
	lock := style.Locked || around.Locked
	at := text.Span{Start: n.Segment.Start, End: n.Segment.Stop}
	for run, isForeign := range splice.Runs(at, w.foreign) {
		style.Locked = lock || isForeign
		if isForeign && w.src[run.Start] == '[' {
			w.prose.Space() // a footnote's mark is no part of the word before it
		}
		if n.IsRaw() {
			w.prose.Copy(run, style)
		} else {
			w.prose.Decode(run, style, unescape)
		}
	}
	if n.HardLineBreak() {
		w.prose.Newline()
	} else if n.SoftLineBreak() {
		w.prose.Space()
	}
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
