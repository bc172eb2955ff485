package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/template"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// effect is what becomes of something that is prose to CommonMark, and syntax to the tools around it.
type effect int

const (
	locked   effect = iota // it is read, and never marked
	unread                 // it is not read, and a conversion keeps it
	enclosed               // it is locked, and the two signs at each of its ends are not read
	dropped                // it is not read, and a conversion leaves it out
)

// rule describes such syntax. Its pattern has no group of its own. Whether it matches must not hang on a word beside
// the match, since a mark may come between them.
type rule struct {
	pattern string
	effect  effect
}

// ruleSet matches any of its rules, and prefers the first.
type ruleSet struct {
	rules   []rule
	pattern func() *regexp.Regexp
}

func newRuleSet(prefix string, rules []rule) ruleSet {
	groups := make([]string, len(rules))
	for i, r := range rules {
		groups[i] = "(" + r.pattern + ")"
	}
	return ruleSet{rules, format.LazyRegexp(prefix + "(?:" + strings.Join(groups, "|") + ")")}
}

// matched returns the effect of the rule that made a match, and its span in a text that starts at an offset.
func (s ruleSet) matched(match []int, offset int) (text.Span, effect) {
	i := 1
	for match[2*i] < 0 {
		i++
	}
	return text.Span{Start: offset + match[2*i], End: offset + match[2*i+1]}, s.rules[i-1].effect
}

// inlineRules hold inside a paragraph.
var inlineRules = newRuleSet("", []rule{
	{`\$\$[^$]+\$\$`, locked},                  // display maths
	{`\$[^\s$](?:[^$\n]*[^\s$])?\$\B`, locked}, // inline maths, but not "$5 or $6"
	{`\\\([^\n]{1,200}?\\\)`, locked},
	{`\\[A-Za-z]{2,}`, locked},                                            // a command of LaTeX
	{`!\[\[[^\[\]\n]+\]\]`, unread},                                       // Obsidian's embeds
	{`\[@[^\[\]\n]+\]\(`, locked},                                         // a link to a person
	{`\[[\^!][^\[\]\s]+\][:+-]?|\[-?@[^\[\]\n]+\]`, unread},               // footnotes, alerts, citations
	{`\^\[[^\[\]\n]+\]`, unread},                                          // inline footnotes
	{`!?\[[^\[\]\n]*\]\([^()\n]*\{[{%][^()\n]*\)`, locked},                // a link to a template's value
	{`:{1,2}[a-z][\w-]*(?:\[[^\[\]\n]*\]|\{[^{}\n]*\})`, locked},          // directives
	{`\{![^{}\n]+!\}`, unread},                                            // includes
	{`\{(?::|[#.][\w-]|[\w-]+=[^\s={}])[^{}]*\}`, dropped},                // attribute lists
	{`==[\pL\pN][^=\n]{0,200}==|\+\+[\pL\pN][^\n]{0,200}?\+\+`, enclosed}, // highlights, insertions and keys
	{`#[\w-]+(?:/[\w-]+)+`, locked},                                       // Obsidian's nested tags
	{`(?:\b[a-z]+://|\bwww\.)[^\s<>*\]]+`, locked},                        // bare links
	{`[\pL\pN.+_-]*@[\w-]+(?:\.[\w-]+)*`, locked},                         // addresses, mentions
	{`[\pL\pN]+(?::+[a-z][\w+-]*)+:+[\pL\pN]+`, locked},                   // a:b:c, in which a mark would make an emoji
	{`(?::(?:[a-z][a-z0-9_+-]*|[+-]1|100):)+`, unread},                    // emoji
	{`(?m:(?:^|[ \t])\^[A-Za-z0-9-]+[ \t]*\r?$)`, dropped},                // Obsidian's block ids
})

// lineRules hold at the start of a line.
var lineRules = newRuleSet(`^[ \t>]*`, []rule{
	{`(?i:\[\[?_?TOC_?\]\]?|\[TOCM\])\s*$`, dropped},
	{`:::+(?:\s*[\w-]*\s*(?:\{.*)?$|[\w-]+)`, dropped}, // containers, but for their titles
	{`::[\w-]+(?:::|\{.*)?\s*$`, dropped},              // Slidev's slots, MDC
	{`(?:!!!|\?\?\?\+?)\s+[\w-]+`, dropped},            // MkDocs' admonitions
	{`(?:<<<|-+8<-+|!include|!INCLUDE|@include|@import|#include)\s.*`, unread},
	{`\*\[[^\]]+\]:.*|\([\w:.-]+\)=\s*$`, dropped}, // abbreviations, MyST's targets
	{`[\w-]+::\s.*`, locked},                       // the properties of Logseq and Dataview
	{`\[[^\[\]]+\]:\s*\{[{%].*`, unread},           // a link definition with a template's value
	{`===\+?\s+".*`, locked},                       // MkDocs' tabs
})

var (
	// module matches the start of MDX's import and export statements.
	module = format.LazyRegexp(`^(?:import\s+(?:type\s+)?(?:['"{]|\*\s*as\s|\w+\s*,\s*[{*]|\w+\s+from\s+['"])|` +
		`export\s+(?:(?:const|let|var|function|class|default|async)\s|\{|\*\s*(?:from|as)\s))`)
	// component matches a tag of JSX or Vue, once its expressions are masked.
	component = format.LazyRegexp(`</?[A-Za-z][\w.-]*(?:\s+` + componentAttribute + `)*\s*/?>`)
	// displayMaths matches the lines that open and close a formula, which may hold blank lines.
	displayMaths = format.LazyRegexp(`^\s*(?:\$\$\s*$|\\\[\s*$|\\\]\s*$|\\begin\{|\\end\{)`)
)

const componentAttribute = "[@:#\\w`][\\w.:`-]*" + `(?:=(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))?`

// mask stands for each byte of code, in which no other syntax holds.
const mask = '`'

// dialects finds the syntax of site generators, slide tools and note apps, and keeps it from the prose.
type dialects struct {
	prose  *splice.Builder
	masked []byte // the source, less its code and what is found not to be prose
	// rewrites turn the file into the plain Markdown that a conversion renders. They may nest.
	rewrites []splice.Edit
}

func findDialects(prose *splice.Builder, src []byte, root ast.Node) *dialects {
	d := &dialects{prose: prose, masked: []byte(string(src))}
	d.maskCode(root)
	d.findModules(string(src))
	d.findComments()
	d.findLines()
	d.findTemplates()
	return d
}

func (d *dialects) apply(at text.Span, e effect) {
	switch e {
	case locked:
		d.prose.Lock(at)
	case enclosed:
		d.prose.Lock(at)
		d.prose.Hide(text.Span{Start: at.Start, End: at.Start + 2})
		d.prose.Hide(text.Span{Start: at.End - 2, End: at.End})
	case unread:
		d.prose.Hide(at)
	case dropped:
		d.prose.Hide(at)
		d.rewrites = append(d.rewrites, splice.Edit{Span: at})
	}
}

func (d *dialects) mask(at text.Span) {
	for i := at.Start; i < at.End; i++ {
		if d.masked[i] != '\n' && d.masked[i] != '\r' {
			d.masked[i] = mask
		}
	}
}

func (d *dialects) maskCode(node ast.Node) {
	switch node.(type) {
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		d.mask(extent(node.Lines()))
	case *ast.CodeSpan:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			if code, ok := child.(*ast.Text); ok {
				d.mask(text.Span{Start: code.Segment.Start, End: code.Segment.Stop})
			}
		}
	default:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			d.maskCode(child)
		}
	}
}

// findModules finds MDX's statements. Each runs to a blank line outside its brackets.
func (d *dialects) findModules(source string) {
	var statement text.Span
	depth := 0
	for lines := range splice.Paragraphs(source) {
		block := text.Span{Start: lines[0].Start, End: lines[len(lines)-1].End}
		if depth <= 0 {
			if d.masked[block.Start] == mask || !module().MatchString(lines[0].In(source)) {
				continue
			}
			statement, depth = block, 0
		}
		for _, c := range []byte(block.In(source)) {
			switch c {
			case '{', '(', '[':
				depth++
			case '}', ')', ']':
				depth--
			}
		}
		if statement.Start == block.Start || depth <= 0 { // brackets that never close hold only the first block
			statement.End = block.End
			d.apply(statement, dropped)
			d.mask(statement)
		}
	}
}

// findComments finds Obsidian's comments, which may hold blank lines. "100%%" opens none.
func (d *dialects) findComments() {
	const sign = "%%"
	source := string(d.masked)
	done := 0
	for {
		skipped := strings.Index(source[done:], sign)
		if skipped < 0 {
			return
		}
		start := done + skipped
		done = start + len(sign)
		if start > 0 && '0' <= source[start-1] && source[start-1] <= '9' {
			continue
		}
		length := strings.Index(source[done:], sign)
		if length < 0 {
			return
		}
		done += length + len(sign)
		comment := text.Span{Start: start, End: done}
		d.apply(comment, dropped)
		d.mask(comment)
	}
}

func (d *dialects) findLines() {
	source := string(d.masked)
	formula := -1 // where the open one starts
	for line := range splice.Lines(source) {
		content := line.In(source)
		if displayMaths().MatchString(content) {
			switch ends := strings.Contains(content, `\end{`) || strings.Contains(content, `\]`); {
			case formula >= 0 && !strings.Contains(content, `\begin{`):
				d.apply(text.Span{Start: formula, End: line.End}, locked)
				formula = -1
			case formula < 0 && !ends:
				formula = line.Start
			}
		}
		if !strings.ContainsAny(content, ":[!?<@#=") {
			continue // most lines; far quicker than the pattern
		}
		if match := lineRules.pattern().FindStringSubmatchIndex(content); match != nil {
			d.apply(lineRules.matched(match, line.Start))
		}
	}
}

// findTemplates finds the tags of templates, and then the components that may have expressions among their attributes.
func (d *dialects) findTemplates() {
	regions := template.Find(string(d.masked))
	tags := &dialects{masked: []byte(string(d.masked))}
	for _, region := range regions {
		region.Cover(d.prose)
		tags.mask(region.Span)
		switch region.Kind {
		case template.Comment:
			d.apply(region.Span, dropped)
		case template.Code:
			listing := html.EscapeString(strings.Trim(region.Inner.In(d.prose.Original()), "\r\n"))
			block := "\n<pre><code>" + listing + "</code></pre>\n"
			d.rewrites = append(d.rewrites, splice.Edit{Span: region.Span, With: block})
		}
	}
	for _, match := range component().FindAllIndex(tags.masked, -1) {
		at := text.Span{Start: match[0], End: match[1]}
		tag := strings.TrimLeft(at.In(d.prose.Original()), "</")
		if isComponent := 'A' <= tag[0] && tag[0] <= 'Z' && 'a' <= tag[1] && tag[1] <= 'z'; isComponent {
			d.apply(at, dropped)
		} else if strings.ContainsAny(tag, "{@#") { // any other is HTML to CommonMark too
			d.apply(at, unread)
		}
	}
}

// findInline finds the syntax in a paragraph, a heading or a cell.
func (d *dialects) findInline(at text.Span) {
	block := string(d.masked[at.Start:at.End])
	if !strings.ContainsAny(block, `$[{:@^\=+#`) && !strings.Contains(block, "www.") {
		return // most blocks; far quicker than the pattern
	}
	for _, match := range inlineRules.pattern().FindAllStringSubmatchIndex(block, -1) {
		d.apply(inlineRules.matched(match, at.Start))
	}
}
