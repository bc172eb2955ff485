package office

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// splitter makes the edits that mark the runs of one part.
type splitter struct {
	source string
	app    *application
	mark   mark
	lastID int
	edits  []splice.Edit
}

// split ends the run, and starts a copy of it, wherever the stress changes. It only inserts between the run's
// elements and rewrites its text, since a run may also hold a text box whose own runs are split.
func (s *splitter) split(run markedRun) {
	p, own := propertiesOf(run.node, s.source)
	unchanged := p.String()
	s.app.restyle(p, s.mark)
	if p.String() == unchanged {
		return
	}
	head := text.Span{Start: run.inner.Start, End: run.inner.Start}
	if own != nil {
		head = own.outer
	}
	propertiesFor := map[bool]string{false: head.In(s.source), true: p.String()}

	var started, inMark bool
	// switchTo returns what must stand before content that is marked, or is not.
	switchTo := func(marked bool) string {
		first, changes := !started, marked != inMark
		started, inMark = true, marked
		if first && marked {
			s.edits = append(s.edits, splice.Edit{Span: head, With: propertiesFor[true]})
		}
		if first || !changes {
			return ""
		}
		return endTag(run.node, s.source) + startTag(run.node, s.source) + s.withNewIDs(propertiesFor[marked])
	}
	for _, element := range run.children {
		marks := run.marks[element]
		switch {
		case element == own:
		case len(marks) == 0 || element.chars == "":
			between := switchTo(len(marks) > 0)
			s.edits = append(s.edits, splice.Insert(element.outer.Start, between))
		default:
			pieces := s.cut(element, marks, switchTo)
			s.edits = append(s.edits, splice.Edit{Span: element.outer, With: pieces})
		}
	}
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")

// cut returns an element of text as one element for each stretch of one stress.
func (s *splitter) cut(element *node, marks []text.Span, switchTo func(marked bool) string) string {
	whole := text.Span{End: len(element.chars)}
	if slices.Equal(marks, []text.Span{whole}) {
		return switchTo(true) + element.outer.In(s.source)
	}
	start := strings.TrimSuffix(startTag(element, s.source), ">")
	if element.name == "w:t" { // without this, Word drops the spaces at the ends of a piece
		start = withAttribute(start, "xml:space", "preserve")
	}
	var out strings.Builder
	for piece, marked := range splice.Runs(whole, marks) {
		out.WriteString(switchTo(marked))
		out.WriteString(start + ">" + escaper.Replace(piece.In(element.chars)) + endTag(element, s.source))
	}
	return out.String()
}

var revisionID = regexp.MustCompile(`(:rPrChange\b[^>]*?\s\w+:id=["'])\d+`)

// withNewIDs renumbers a tracked change of formatting in copied properties, as no two changes may share an id.
func (s *splitter) withNewIDs(properties string) string {
	if !strings.Contains(properties, "rPrChange") {
		return properties
	}
	s.lastID++
	return revisionID.ReplaceAllString(properties, "${1}"+strconv.Itoa(s.lastID))
}
