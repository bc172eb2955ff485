package office

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// properties is a run's rPr element while it is edited. What is not changed keeps its bytes.
type properties struct {
	prefix   string // that the file uses for the run's namespace, with its colon
	start    string // the start tag, without its closing bracket
	children []property
	// complexScript says that the run has letters of a script for which Word keeps a bold of its own.
	complexScript bool
}

// isComplexScript knows Arabic, Hebrew, Thai and the other scripts of South and Southeast Asia. Their blocks of Unicode
// run from Hebrew to Myanmar, but for Khmer.
func isComplexScript(r rune) bool { return 0x590 <= r && r <= 0x109f || unicode.Is(unicode.Khmer, r) }

type property struct{ name, xml string }

// propertiesOf returns a run's properties, which are empty if it has none, and the element that holds them.
func propertiesOf(run *node, source string) (*properties, *node) {
	p := &properties{prefix: strings.TrimSuffix(tagName(run, source), "r")}
	p.start = "<" + p.prefix + "rPr"
	for _, child := range run.children {
		p.complexScript = p.complexScript || strings.ContainsFunc(child.chars, isComplexScript)
	}
	element := run.child(run.name + "Pr")
	if element == nil {
		return p, nil
	}
	p.start = strings.TrimRight(startTag(element, source), "/> \t\r\n")
	for _, child := range element.children {
		p.children = append(p.children, property{child.name, child.outer.In(source)})
	}
	return p, element
}

func (p *properties) String() string {
	if len(p.children) == 0 {
		return p.start + "/>"
	}
	var s strings.Builder
	s.WriteString(p.start + ">")
	for _, child := range p.children {
		s.WriteString(child.xml)
	}
	s.WriteString("</" + nameAt(p.start) + ">")
	return s.String()
}

var attributePattern = regexp.MustCompile(`\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')`)

// withAttribute returns the start of a tag in which an attribute has that value.
func withAttribute(start, name, value string) string {
	attribute := " " + name + `="` + value + `"`
	for _, at := range attributePattern.FindAllStringSubmatchIndex(start, -1) {
		if start[at[2]:at[3]] == name {
			return start[:at[0]] + attribute + start[at[1]:]
		}
	}
	return start + attribute
}

func (p *properties) setAttribute(name, value string) { p.start = withAttribute(p.start, name, value) }

func (p *properties) has(name string) bool {
	return slices.ContainsFunc(p.children, func(c property) bool { return c.name == name })
}

func (p *properties) remove(names ...string) {
	p.children = slices.DeleteFunc(p.children, func(c property) bool { return slices.Contains(names, c.name) })
}

// insert adds an element after those that the schema puts before it.
func (p *properties) insert(name, xml string, after []string) {
	at := 0
	for i, child := range p.children {
		if slices.Contains(after, child.name) {
			at = i + 1
		}
	}
	p.children = slices.Insert(p.children, at, property{name, xml})
}

// empty spells an element of the run's namespace. It takes the attributes' names and values in turn.
func (p *properties) empty(name string, attributes ...string) string {
	start := "<" + p.prefix + name
	for pair := range slices.Chunk(attributes, 2) {
		start = withAttribute(start, pair[0], pair[1])
	}
	return start + "/>"
}

func (p *properties) enclose(name, content string) string {
	return "<" + p.prefix + name + ">" + content + "</" + p.prefix + name + ">"
}

func startTag(n *node, source string) string { return source[n.outer.Start:n.inner.Start] }

func endTag(n *node, source string) string { return source[n.inner.End:n.outer.End] }

// tagName returns an element's name as the file spells it.
func tagName(n *node, source string) string { return nameAt(startTag(n, source)) }

func nameAt(tag string) string {
	if end := strings.IndexAny(tag, "/> \t\r\n"); end >= 0 {
		return tag[1:end]
	}
	return tag[1:]
}
