package office

import (
	"cmp"
	"maps"
	"regexp"
	"strings"

	"github.com/salient/salient/internal/format"
)

// style is what matters of a Word style, with all that it inherits.
type style struct {
	bold, hidden, struck bool
	code                 bool
	title, heading       bool
	contents             bool            // of a table of contents
	boldIn               map[string]bool // of a table's style, by region
}

func (s style) isBoldIn(region string) bool { return s.boldIn[region] }

// The names of Word's own styles are English in every language's files, whereas their ids are translated.
var (
	headingName  = regexp.MustCompile(`^(heading \d|title|subtitle|caption|toc heading)$`)
	contentsName = regexp.MustCompile(`^(toc \d|table of figures)$`)
	codeName     = regexp.MustCompile(`\b(code|verbatim|preformatted|keyboard|typewriter|source text|macro)\b`)
)

// styleSheet is the styles of a Word document.
type styleSheet struct {
	byID     map[string]*node
	resolved map[string]style
	normal   string // the id of a paragraph's style where it names none
	allBold  bool   // the document's default is bold
	// monospaced says that the whole document is in such a font, as a screenplay is, so that it shows no code.
	monospaced bool
}

func newStyleSheet(root *node) *styleSheet {
	sheet := &styleSheet{byID: map[string]*node{}, resolved: map[string]style{}}
	for n := range root.all("w:style") {
		sheet.byID[n.attr("w:styleId")] = n
		if n.attr("w:type") == "paragraph" && isTrue(n.attr("w:default")) {
			sheet.normal = n.attr("w:styleId")
		}
	}
	defaults := root.child("w:docDefaults", "w:rPrDefault", "w:rPr")
	sheet.allBold = toggle(defaults.child("w:b"), false)
	sheet.monospaced = codeFont.MatchString(cmp.Or(fontOf(sheet.byID[sheet.normal].child("w:rPr")), fontOf(defaults)))
	return sheet
}

func (s *styleSheet) ofParagraph(id string) style {
	if s.byID[id] == nil {
		id = s.normal
	}
	return s.resolve(id)
}

func (s *styleSheet) resolve(id string) style { return s.resolveAt(id, 0) }

func (s *styleSheet) resolveAt(id string, depth int) style {
	n := s.byID[id]
	known, done := s.resolved[id]
	if done || n == nil || depth > format.MaxDepth { // styles may be based on each other in a ring
		return known
	}
	st := s.resolveAt(n.child("w:basedOn").attr("w:val"), depth+1)
	name := strings.ToLower(n.child("w:name").attr("w:val"))
	st = s.apply(st, n.child("w:rPr"))
	st.code = st.code || codeName.MatchString(name)
	st.title = name == "title"
	st.contents = contentsName.MatchString(name)
	if level := n.child("w:pPr", "w:outlineLvl"); level != nil {
		st.heading = isHeadingLevel(level)
	}
	st.heading = st.heading || headingName.MatchString(name)

	inherited := st.boldIn
	st.boldIn = map[string]bool{}
	maps.Copy(st.boldIn, inherited)
	for region := range n.all("w:tblStylePr") {
		if name := region.attr("w:type"); tableLook[name].bit != 0 {
			st.boldIn[name] = toggle(region.child("w:rPr", "w:b"), st.boldIn[name])
		}
	}
	s.resolved[id] = st
	return st
}

// apply returns a style as run properties change it.
func (s *styleSheet) apply(st style, properties *node) style {
	st.bold = toggle(properties.child("w:b"), st.bold)
	st.hidden = toggle(properties.child("w:vanish"), st.hidden)
	st.struck = toggle(properties.child("w:strike"), st.struck) || toggle(properties.child("w:dstrike"), false)
	if font := fontOf(properties); font != "" && !s.monospaced {
		st.code = st.code || codeFont.MatchString(font)
	}
	return st
}

// formattingOf returns the look of a run with these properties of its own, and whether its text is shown as current.
func (s *styleSheet) formattingOf(own *node, in scope) (l formatting, shown bool) {
	character := s.resolve(own.child("w:rStyle").attr("w:val"))
	st := s.apply(style{
		// Bold in one kind of style undoes bold in another.
		bold:   s.allBold || (in.paragraph.bold != character.bold) != in.tableBold,
		hidden: in.paragraph.hidden || character.hidden,
		struck: in.paragraph.struck || character.struck,
		code:   in.paragraph.code || character.code,
	}, own)
	l.locked = in.locked || in.paragraph.heading || st.code
	// An author who applies the style Strong means what one who presses the button does.
	l.bold = st.bold && (own.child("w:b") != nil || character.bold)
	l.boldStyle = st.bold && !l.bold
	l.raised = own.child("w:vertAlign").attr("w:val") == "superscript"
	return l, !st.hidden && !st.struck
}

// toggle returns the value of an element such as <w:b/>, or the inherited one if it is missing.
func toggle(n *node, inherited bool) bool {
	if n == nil {
		return inherited
	}
	return isTrue(cmp.Or(n.attr("w:val"), "true"))
}

func fontOf(properties *node) string { return properties.child("w:rFonts").attr("w:ascii") }

func isHeadingLevel(level *node) bool {
	const bodyText = 9
	return level.number("w:val") < bodyText
}
