// Package template finds the tags of template languages and mail merges in a file of any markup, so that no mark
// falls inside one.
package template

import (
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Kind is what a Region means for the prose around it.
type Kind int

// The kinds.
const (
	Value   Kind = iota // stands for words, as {{ name }} does
	Control             // shows nothing itself, as {% if paid %}
	Comment
	Code // a listing between two tags, as {% highlight %} opens one

	literal // markup in which no tag is looked for
)

// Region is a tag, or a pair of tags with all between them.
type Region struct {
	text.Span
	Kind  Kind
	Inner text.Span // of Code: the listing
}

// Cover keeps marks out of a region. A Value is read as the words it stands for would be, and the rest is not read.
func (r Region) Cover(prose *splice.Builder) {
	if r.Kind == Value {
		prose.Lock(r.Span)
	} else {
		prose.Hide(r.Span)
	}
}

type delimiters struct {
	open, close string
	kind        Kind
}

// tags lists the longer of two openers first.
var tags = [...]delimiters{
	{"{{!--", "--}}", Comment}, // Handlebars
	{"{{!", "}}", Comment},
	{"{{/*", "}}", Comment}, // Go
	{"{{#", "}}", Control},
	{"{{/", "}}", Control},
	{"{{^", "}}", Control},
	{"{{>", "}}", Control},
	{"{{<", "}}", Control}, // Hugo
	{"{{%", "}}", Control},
	{"{{", "}}", Value},
	{"{%", "%}", Control}, // Liquid, Jinja, Twig, Markdoc
	{"{#", "#}", Comment},
	{"{/*", "*/}", Comment}, // MDX
	{"{--", "--}", Comment}, // CriticMarkup's deleted text
	{"{>>", "<<}", Comment},
	{"<%=", "%>", Value}, // ERB, EJS, JSP
	{"<%", "%>", Control},
	{"<?=", "?>", Value},
	{"<?php", "?>", Control},
	{"[%", "%]", Value},     // Template Toolkit
	{"%%[", "]%%", Control}, // AMPscript

	{"<!--", "-->", literal},
	{"<script", "</script", literal},
	{"<style", "</style", literal},
	{"<pre>", "</pre", literal},
	{"<pre ", "</pre", literal},
	{"<code", "</code", literal},
}

// longestTag keeps an opener that is only text from hiding all up to some distant closer.
const longestTag = 4000

var (
	// mergeTag matches the placeholders of mailing services, and Control is its group.
	mergeTag = format.LazyRegexp(`^(?:` + strings.Join([]string{
		`(\*\|(?:IF|IFNOT|ELSEIF|ELSE|END|INTERESTED):[^|\n]{0,100}\|\*`, // Mailchimp
		// Blade
		`@(?:if|elseif|unless|isset|foreach|include|extends|section|yield) ?\((?:[^()\n]|\([^()\n]*\))*\)`,
		`@(?:else|end(?:if|unless|isset|foreach|section))\b)`,
		`\*\|[\w:][^|*\n]{0,100}\|\*`,
		`%%[A-Za-z_=][^%\n]{0,100}%%`,                 // Salesforce
		`%[A-Za-z_][\w.|:-]{2,60}%`,                   // Mailgun, ActiveCampaign
		`\[\[[^\[\]\n]{1,200}\]\]`,                    // also wiki links
		`%(?:\(\w+\)|\d\$)?[sd]\b`,                    // printf
		`&lt;&lt;[\w ]{1,60}&gt;&gt;|«[A-Z]\w{1,60}»`, // Word
		`\[(?:[A-Z]{4,60}|[A-Za-z]+_\w{1,60})\]|__[A-Z][A-Z_]{1,60}__`,
		`\[\w{1,60},\s?fallback=[^\[\]\n]{0,100}\]`,      // Campaign Monitor
		`\$[A-Za-z_][\w.]{0,60}\w|\$\[[\w|:]{1,100}\]\$`, // Velocity, Zoho
	}, "|") + `)`)
	keyword = format.LazyRegexp(`^\{\{[-~\s]*(?:if|else|end|range|with|define|block|template|partial)\b`)
	// verbatimTag matches a tag whose content is not prose. Its groups are the sign of an end tag, and the name.
	verbatimTag = format.LazyRegexp(`^\{(?:%|\{[<%])[-\s]*(end|/\s*)?` +
		`(highlight|codeblock|code|mermaid|katex|math|comment|schema|javascript|stylesheet|style)[\s%>-]`)
)

// Find returns the regions of s. They may nest, and an inner one comes first.
func Find(s string) []Region {
	f := finder{s: s, verbatim: map[string]text.Span{}}
	i := 0
	for i < len(s) {
		i = f.step(i)
	}
	return append(f.regions, f.braced...)
}

type finder struct {
	s       string
	regions []Region

	closers  [len(tags)]int       // where each tag's closer was last found, so that no stretch is searched twice
	verbatim map[string]text.Span // the start tags that await their ends, by name
	braces   []int                // the single braces that are open
	braced   []Region             // the outermost pairs of those
}

// step reads what starts at an offset, and returns where to go on.
func (f *finder) step(i int) int {
	rest := f.s[i:]
	switch rest[0] {
	case '\\':
		return i + 2
	case '\n':
		if next := strings.TrimPrefix(rest[1:], "\r"); strings.HasPrefix(next, "\n") {
			f.braces = f.braces[:0]
		}
	case '}':
		f.closeBrace(i)
	case '{', '<', '[', '%', '*', '$', '@', '&', '_', "«"[0]:
		if end := f.tag(i); end > i {
			return end
		}
		if end := f.mergeTag(i); end > i {
			return end
		}
		if rest[0] == '{' {
			f.braces = append(f.braces, i)
		}
	}
	return i + 1
}

// tag reads the tag that starts at an offset, if any, and returns its end.
func (f *finder) tag(start int) int {
	for n, tag := range &tags {
		if !strings.HasPrefix(f.s[start:], tag.open) {
			continue
		}
		from := start + len(tag.open)
		closer := f.closer(n, from)
		end := closer + len(tag.close)
		if end > len(f.s) {
			continue
		}
		if tag.kind == literal {
			return end
		}
		if end-start > longestTag || tag.kind != Comment && strings.Contains(f.s[from:closer], tag.open) {
			continue
		}
		if tag.open == "{#" && strings.Contains(f.s[from:closer], "}") && f.s[from] != ' ' {
			continue // Pandoc's {#id}
		}
		if strings.HasPrefix(f.s[start:], "{{{") && strings.HasPrefix(f.s[end:], "}") {
			end++
		}
		f.add(Region{Span: text.Span{Start: start, End: end}, Kind: tag.kind})
		return end
	}
	return start
}

// closer returns where the closer of tags[n] next stands, or the end of the text.
func (f *finder) closer(n, from int) int {
	if f.closers[n] < from {
		f.closers[n] = len(f.s)
		if i := strings.Index(f.s[from:], tags[n].close); i >= 0 {
			f.closers[n] = from + i
		}
	}
	return f.closers[n]
}

func (f *finder) add(tag Region) {
	source := tag.In(f.s)
	if tag.Kind == Value && keyword().MatchString(source) {
		tag.Kind = Control
	}
	f.regions = append(f.regions, tag)

	match := verbatimTag().FindStringSubmatch(source)
	if match == nil {
		return
	}
	name := match[2]
	if match[1] == "" {
		f.verbatim[name] = tag.Span
		return
	}
	start, isOpen := f.verbatim[name]
	if !isOpen {
		return
	}
	delete(f.verbatim, name)
	pair := Region{Span: text.Span{Start: start.Start, End: tag.End}, Kind: Code}
	pair.Inner = text.Span{Start: start.End, End: tag.Start}
	if name == "comment" {
		pair.Kind = Comment
	}
	f.regions = append(f.regions, pair)
}

func (f *finder) mergeTag(start int) int {
	if f.s[start] == '<' || f.s[start] == '{' || start > 0 && f.s[start-1:start+1] == "**" {
		return start // the last is the end of bold in a table's cell
	}
	const longest = 256
	match := mergeTag().FindStringSubmatchIndex(f.s[start:min(start+longest, len(f.s))])
	if match == nil {
		return start
	}
	tag := Region{Span: text.Span{Start: start, End: start + match[1]}, Kind: Value}
	if match[2] >= 0 {
		tag.Kind = Control
	}
	f.regions = append(f.regions, tag)
	return tag.End
}

// closeBrace ends an expression of MDX or a placeholder such as {name}.
func (f *finder) closeBrace(at int) {
	if len(f.braces) == 0 {
		return
	}
	start := f.braces[len(f.braces)-1]
	f.braces = f.braces[:len(f.braces)-1]
	for len(f.braced) > 0 && f.braced[len(f.braced)-1].Start > start {
		f.braced = f.braced[:len(f.braced)-1]
	}
	f.braced = append(f.braced, Region{Span: text.Span{Start: start, End: at + 1}, Kind: Value})
}

// CoverAll finds the regions of a whole original, and covers each.
func CoverAll(prose *splice.Builder) {
	for _, region := range Find(prose.Original()) {
		region.Cover(prose)
	}
}
