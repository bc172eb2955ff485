package markdown

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format/document/webpage"
)

// converter spells a webpage.Tree as Markdown.
type converter struct {
	blocks []string
	line   inline // of the block at hand
	// inHeading says that blocks run on, since a heading is one line.
	inHeading bool
}

// fromHTML returns the Markdown for the body of a page.
func fromHTML(body *html.Node) string {
	return strings.Join((&converter{}).inside(body), "\n\n")
}

// inside returns the blocks of an element's content. The inline elements around it go on inside them.
func (c *converter) inside(n *html.Node) []string {
	inner := converter{line: inline{wrappers: slices.Clone(c.line.wrappers)}}
	inner.children(n)
	inner.endParagraph()
	return inner.blocks
}

func (c *converter) children(n *html.Node) {
	for child := range n.ChildNodes() {
		c.node(child)
	}
}

func (c *converter) endParagraph() {
	if paragraph := c.line.take(); paragraph != "" {
		c.blocks = append(c.blocks, paragraph)
	}
}

func (c *converter) add(block string) {
	c.endParagraph()
	if block != "" {
		c.blocks = append(c.blocks, block)
	}
}

func (c *converter) node(n *html.Node) {
	if n.Type == html.TextNode {
		c.line.text(n.Data)
		return
	}
	if c.inHeading && webpage.IsBlock(n) {
		c.line.text(" ")
		c.children(n)
		c.line.text(" ")
		return
	}
	switch n.Data {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		heading := converter{line: inline{wrappers: slices.Clone(c.line.wrappers)}, inHeading: true}
		heading.children(n)
		if title := strings.ReplaceAll(heading.line.take(), hardBreak, " "); title != "" {
			c.add(strings.Repeat("#", int(n.Data[1]-'0')) + " " + escapeClosingHashes(title))
		}
	case "p", "div", "li", "dl", "dt", "dd", "details", "summary", "figure", "figcaption", "caption", "tr", "td", "th":
		c.endParagraph()
		c.children(n)
		c.endParagraph()
	case "blockquote":
		c.add(indent(strings.Join(c.inside(n), "\n\n"), "> ", "> "))
	case "ul", "ol":
		c.add(c.list(n))
	case "table":
		c.table(n)
	case "pre":
		c.listing(n)
	case "hr":
		c.add("***")
	default:
		c.inlineElement(n)
	}
}

func (c *converter) inlineElement(n *html.Node) {
	switch n.Data {
	case "br":
		c.line.lineBreak()
	case "input":
		if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "checked" }) {
			c.line.markup("[x]")
		} else {
			c.line.markup("[ ]")
		}
		c.line.text(" ")
	case "img":
		alt := strings.Join(strings.Fields(webpage.Attribute(n, "alt")), " ")
		c.line.markup("![" + escapeInline(alt) + "]" + target(n, "src"))
	case "code", "tt", "samp":
		c.code(n)
	default:
		c.wrapped(wrapperOf(n), func() { c.children(n) })
	}
}

// code writes a code span. One that holds other elements keeps its tags, since nothing is markup between backticks.
func (c *converter) code(n *html.Node) {
	for inner := range n.Descendants() {
		if inner.Type == html.ElementNode {
			c.wrapped(tagged("code", ""), func() { c.children(n) })
			return
		}
	}
	c.line.code(textOf(n))
}

func (c *converter) wrapped(w wrapper, content func()) {
	if w.open == "" || slices.ContainsFunc(c.line.wrappers, func(outer wrapper) bool { return outer.open == w.open }) {
		content()
		return
	}
	c.line.push(w)
	content()
	c.line.pop()
}

func wrapperOf(n *html.Node) wrapper {
	switch n.Data {
	case "strong", "b":
		return tagged("strong", "**")
	case "em", "i":
		return tagged("em", "*")
	case "del", "s", "strike":
		return tagged("del", "~~")
	case "sup", "sub", "u", "ins", "mark", "kbd", "q", "ruby", "rt", "rp":
		return tagged(n.Data, "")
	case "a":
		if webpage.Attribute(n, "href") != "" {
			return wrapper{open: "[", close: "]" + target(n, "href")}
		}
	}
	return wrapper{}
}

// target returns the brackets that end a link or an image.
func target(n *html.Node, key string) string {
	url := strings.NewReplacer("\n", "", "\r", "", "\t", "").Replace(strings.TrimSpace(webpage.Attribute(n, key)))
	url = escapeSome(url, `\<>()|`)
	if strings.Contains(url, " ") {
		url = "<" + url + ">"
	}
	if title := strings.Join(strings.Fields(webpage.Attribute(n, "title")), " "); title != "" && url != "" {
		url += ` "` + escapeSome(title, `\"|`) + `"`
	}
	return "(" + url + ")"
}

func (c *converter) listing(pre *html.Node) {
	code := strings.TrimSuffix(textOf(pre), "\n")
	language := ""
	for n := range pre.Descendants() {
		for class := range strings.FieldsSeq(webpage.Attribute(n, "class")) {
			if name, ok := strings.CutPrefix(class, "language-"); ok && !strings.Contains(name, "`") {
				language = name
			}
		}
	}
	fence := strings.Repeat("`", max(3, longestBackticks(code)+1))
	block := fence + language + "\n" + code + "\n" + fence
	if slices.Contains(c.line.wrappers, tagged("del", "~~")) {
		block = "<del>\n\n" + block + "\n\n</del>"
	}
	c.add(block)
}

func (c *converter) list(n *html.Node) string {
	number, err := strconv.Atoi(webpage.Attribute(n, "start"))
	if err != nil || number < 0 {
		number = 1
	}
	var items []string
	for _, item := range c.items(n) {
		marker := "- "
		if n.Data == "ol" {
			marker = strconv.Itoa(number+len(items)) + ". "
		}
		var content strings.Builder
		for i, block := range item {
			if i > 0 && !strings.HasPrefix(block, "- ") && !strings.HasPrefix(block, "1. ") {
				content.WriteByte('\n') // only a list can follow a paragraph directly
			}
			content.WriteString(block + "\n")
		}
		padding := strings.Repeat(" ", len(marker))
		items = append(items, indent(strings.TrimSuffix(content.String(), "\n"), marker, padding))
	}
	return strings.Join(items, "\n")
}

// items returns the blocks of each item of a list. What stands between the items belongs to the one before.
func (c *converter) items(list *html.Node) [][]string {
	var items [][]string
	for child := range list.ChildNodes() {
		inner := converter{line: inline{wrappers: slices.Clone(c.line.wrappers)}}
		inner.node(child)
		inner.endParagraph()
		if n := len(items); n > 0 && (child.Type != html.ElementNode || child.Data != "li") {
			items[n-1] = append(items[n-1], inner.blocks...)
		} else if len(inner.blocks) > 0 {
			items = append(items, inner.blocks)
		}
	}
	return items
}

// table writes a table of data as GitHub's. One that lays out a page, as those of e-mails do, becomes its blocks.
func (c *converter) table(n *html.Node) {
	if !holdsData(n) {
		c.endParagraph()
		c.children(n)
		c.endParagraph()
		return
	}
	var rows [][]string
	columns, hasHeader := 0, false
	for inner := range n.Descendants() {
		if inner.Type != html.ElementNode {
			continue
		}
		switch inner.Data {
		case "caption":
			c.add(strings.Join(c.inside(inner), "\n\n"))
		case "tr":
			rows = append(rows, nil)
		case "td", "th":
			last := len(rows) - 1
			cell := strings.Join(c.inside(inner), "<br>")
			rows[last] = append(rows[last], strings.ReplaceAll(cell, hardBreak, "<br>"))
			columns = max(columns, len(rows[last]))
			hasHeader = hasHeader || last == 0 && inner.Data == "th"
		}
	}
	if !hasHeader {
		rows = slices.Insert(rows, 0, nil)
	}
	rows[0] = append(rows[0], make([]string, columns-len(rows[0]))...)
	rows = slices.Insert(rows, 1, slices.Repeat([]string{"---"}, columns))
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = "| " + strings.Join(row, " | ") + " |"
	}
	c.add(strings.Join(lines, "\n"))
}

// holdsData reports whether a table has cells side by side, and nothing that a table of Markdown cannot hold.
func holdsData(table *html.Node) bool {
	rows, cells := 0, 0
	for n := range table.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		switch n.Data {
		case "table", "pre", "ul", "ol", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6":
			return false
		case "tr":
			rows++
		case "td", "th":
			cells++
			for _, key := range []string{"colspan", "rowspan"} {
				if span := webpage.Attribute(n, key); span != "" && span != "1" {
					return false
				}
			}
		}
	}
	return cells > rows && webpage.Attribute(table, "role") != "presentation"
}

func textOf(n *html.Node) string {
	var content strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			content.WriteString(inner.Data)
		} else if inner.Data == "br" {
			content.WriteByte('\n')
		}
	}
	return content.String()
}

func escapeClosingHashes(title string) string {
	if rest := strings.TrimRight(title, "#"); rest != title && strings.HasSuffix(rest, " ") {
		return rest + `\` + title[len(rest):]
	}
	return title
}

// indent puts one prefix before the first line of a block, and another before the rest.
func indent(block, first, rest string) string {
	if block == "" {
		return ""
	}
	lines := strings.Split(block, "\n")
	for i, line := range lines {
		switch {
		case i == 0:
			lines[i] = first + line
		case line == "":
			lines[i] = strings.TrimRight(rest, " ")
		default:
			lines[i] = rest + line
		}
	}
	return strings.Join(lines, "\n")
}
