package office

import (
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
)

// readDocument reads the body. Notes, headers, footers and comments are parts of their own, and stay unread.
func readDocument(a *archive, opts format.ReadOptions) ([]format.Record, error) {
	styles, err := a.related(a.main, "styles")
	if err != nil {
		return nil, err
	}
	r := storyReader{styles: newStyleSheet(styles.tree())}
	r.walk(a.main.root.child("w:body"), scope{})
	rec := r.record(a, a.main, opts)
	rec.Title = r.title
	return []format.Record{rec}, nil
}

// storyReader walks the body of a document, or a text box in it.
type storyReader struct {
	passage
	styles *styleSheet
	title  string
	fields []bool  // for each field that is open, whether its result has begun
	boxes  passage // the text boxes of the paragraph at hand, which are read after it
}

// scope is what the elements around a run say about it.
type scope struct {
	locked    bool
	tableBold bool
	paragraph style
}

func (r *storyReader) walk(parent *node, s scope) {
	for _, n := range parent.elements() {
		inside := s
		switch n.name {
		case "w:p":
			r.paragraph(n, s)
		case "w:r":
			r.run(n, s)
		case "w:tbl":
			r.table(n, s)
		case "w:sdt":
			r.control(n, s)
		case "w:hyperlink", "w:fldSimple":
			inside.locked = true
			r.walk(n, inside)
		case "w:ins", "w:moveTo", "w:smartTag", "w:customXml", "w:dir", "w:bdo":
			r.walk(n, s)
		case "mc:AlternateContent":
			r.walk(n.child("mc:Choice"), s)
		case "m:oMath", "m:oMathPara":
			r.separate(wordGap)
		}
	}
}

func (r *storyReader) paragraph(p *node, s scope) {
	own := p.child("w:pPr")
	s.paragraph = r.styles.ofParagraph(own.child("w:pStyle").attr("w:val"))
	if level := own.child("w:outlineLvl"); level != nil {
		s.paragraph.heading = isHeadingLevel(level)
	}
	r.separate(paragraphGap)
	first := len(r.fragments)
	r.walk(p, s)
	if s.paragraph.contents { // it only repeats the headings, but its fields had to be followed
		r.fragments = r.fragments[:first]
	}
	if s.paragraph.title && r.title == "" {
		r.title = (&passage{fragments: r.fragments[first:]}).line()
	}
	r.separate(paragraphGap)
	r.join(r.boxes)
	r.boxes = passage{}
}

// control reads a content control. One that holds plain text, or a choice, cannot be formatted in part.
func (r *storyReader) control(control *node, s scope) {
	for _, setting := range control.child("w:sdtPr").elements() {
		switch setting.name {
		case "w:showingPlcHdr": // a prompt, which goes when the user types
			r.separate(wordGap)
			return
		case "w:text", "w:dataBinding", "w:date", "w:dropDownList", "w:comboBox", "w:citation", "w:bibliography":
			s.locked = true
		}
	}
	r.walk(control.child("w:sdtContent"), s)
}

// tableLook gives, for each region of a table, its attribute in w:tblLook and its bit in the older w:val.
var tableLook = map[string]struct {
	attr string
	bit  uint64
}{
	"firstRow": {"w:firstRow", 0x20},
	"lastRow":  {"w:lastRow", 0x40},
	"firstCol": {"w:firstColumn", 0x80},
	"lastCol":  {"w:lastColumn", 0x100},
}

func (r *storyReader) table(table *node, s scope) {
	tableStyle := r.styles.resolve(table.child("w:tblPr", "w:tblStyle").attr("w:val"))
	shown := table.child("w:tblPr", "w:tblLook")
	isOn := func(region string) bool {
		if value := shown.attr(tableLook[region].attr); value != "" {
			return isTrue(value)
		}
		bits, _ := strconv.ParseUint(shown.attr("w:val"), 16, 16)
		return bits&tableLook[region].bit != 0
	}
	rows := members(table, "w:tr")
	for i, row := range rows {
		if row.child("w:trPr", "w:del") != nil {
			continue
		}
		cells := members(row, "w:tc")
		for j, cell := range cells {
			regions := regionsOf(edgeOf(i, len(rows)), edgeOf(j, len(cells)), isOn)
			inside := s
			inside.locked = s.locked || toggle(row.child("w:trPr", "w:tblHeader"), false)
			inside.tableBold = tableStyle.bold || slices.ContainsFunc(regions, tableStyle.isBoldIn)
			r.walk(cell, inside)
		}
	}
}

// members returns a table's rows or a row's cells, which content controls may enclose.
func members(parent *node, name string) []*node {
	var found []*node
	for _, n := range parent.children {
		switch n.name {
		case name:
			found = append(found, n)
		case "w:sdt", "w:sdtContent", "w:customXml":
			found = append(found, members(n, name)...)
		}
	}
	return found
}

func (r *storyReader) run(run *node, s scope) {
	l, shown := r.styles.formattingOf(run.child("w:rPr"), s)
	for _, n := range run.children {
		inField := len(r.fields) > 0
		switch n.name {
		case "w:t", "w:noBreakHyphen":
			content := n.chars
			if n.name == "w:noBreakHyphen" {
				content = "\u2011"
			}
			if shown && (!inField || r.fields[len(r.fields)-1]) {
				here := l
				here.locked = l.locked || inField
				r.add(place{run, n}, content, here)
			} else if strings.Contains(content, " ") {
				r.separate(wordGap)
			}
		case "w:fldChar":
			r.field(n.attr("w:fldCharType"))
		case "w:tab", "w:ptab", "w:sym":
			r.separate(wordGap)
		case "w:br", "w:cr":
			r.separate(lineGap)
		case "w:ruby":
			r.walk(n.child("w:rubyBase"), s)
		case "w:drawing", "w:pict", "mc:AlternateContent":
			r.boxes.join(r.textBoxes(n))
		}
	}
}

func (r *storyReader) field(mark string) {
	last := len(r.fields) - 1
	switch {
	case mark == "begin":
		r.fields = append(r.fields, false)
	case mark == "separate" && last >= 0:
		r.fields[last] = true
	case mark == "end" && last >= 0:
		r.fields = r.fields[:last]
	}
}

// textBoxes returns the text inside a drawing. Word saves a text box twice, the second time for older programs.
func (r *storyReader) textBoxes(n *node) passage {
	var found passage
	switch {
	case n == nil:
	case n.name == "w:txbxContent":
		box := storyReader{styles: r.styles}
		box.walk(n, scope{})
		found = box.passage
	case n.name == "mc:AlternateContent":
		found = r.textBoxes(n.child("mc:Choice"))
		found.pair(r.textBoxes(n.child("mc:Fallback")))
	default:
		for _, child := range n.children {
			found.join(r.textBoxes(child))
		}
	}
	return found
}
