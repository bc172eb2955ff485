package office

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/salient/salient/internal/format/unspaced"
)

// textBox is the text of one shape or table.
type textBox struct {
	passage
	isTitle bool
	isDrawn bool // it is a shape, and no placeholder
	size    int  // of its largest type, in hundredths of a point; 0 if that is not known
	top     int  // in EMU
}

// slideReader walks the shapes of a slide.
type slideReader struct {
	design *deckDesign
	layout *template
}

func readSlide(p *part, design *deckDesign, layout *template) slide {
	boxes := slideReader{design, layout}.shapes(p.root.child("p:cSld", "p:spTree"))
	title := slices.IndexFunc(boxes, func(b textBox) bool { return b.isTitle })
	if title < 0 {
		title = drawnTitle(boxes)
	}
	s := slide{part: p}
	if title >= 0 {
		for i := range boxes[title].fragments {
			boxes[title].fragments[i].locked = true
		}
		s.title = boxes[title].line()
		s.join(boxes[title].passage)
		boxes = slices.Delete(boxes, title, title+1)
	}
	for _, box := range boxes {
		s.join(box.passage)
	}
	return s
}

// drawnTitle finds the title of a slide that has no placeholder for one, as many design programs export them: a
// short text above all others, in the slide's largest type. It returns -1 if there is none.
func drawnTitle(boxes []textBox) int {
	const leastSize, mostWords = 2800, 15
	if len(boxes) < 2 {
		return -1
	}
	top := slices.MinFunc(boxes, func(a, b textBox) int { return cmp.Compare(a.top, b.top) }).top
	title := slices.IndexFunc(boxes, func(b textBox) bool { return b.top == top })
	for i, box := range boxes {
		if i != title && box.size >= boxes[title].size {
			return -1
		}
	}
	if box := boxes[title]; !box.isDrawn || box.size < leastSize || unspaced.CountWords(box.line()) > mostWords {
		return -1
	}
	return title
}

// shapes returns the texts in a group of shapes.
func (r slideReader) shapes(group *node) []textBox {
	var boxes []textBox
	for _, n := range group.elements() {
		if len(n.children) > 0 && isTrue(n.children[0].child("p:cNvPr").attr("hidden")) {
			continue
		}
		switch n.name {
		case "p:sp":
			boxes = append(boxes, r.shape(n))
		case "p:graphicFrame":
			boxes = append(boxes, r.table(n))
		case "p:grpSp":
			members := r.shapes(n)
			// A group has coordinates of its own.
			frame := n.child("p:grpSpPr", "a:xfrm")
			for i := range members {
				members[i].top += frame.child("a:off").number("y") - frame.child("a:chOff").number("y")
			}
			boxes = append(boxes, members...)
		case "mc:AlternateContent": // a shape with an equation; its fallback is a picture
			boxes = append(boxes, r.shapes(n.child("mc:Choice"))...)
		}
	}
	return slices.DeleteFunc(boxes, func(b textBox) bool { return len(b.fragments) == 0 })
}

func (r slideReader) shape(shape *node) textBox {
	kind, styles := r.design.inherit(shape, r.layout)
	box := textBox{isTitle: kind == "title" || kind == "ctrTitle", isDrawn: placeholder(shape) == nil}
	box.top = shape.child("p:spPr", "a:xfrm", "a:off").number("y")
	if !slices.Contains([]string{"ftr", "hdr", "dt", "sldNum"}, kind) {
		box.read(shape.child("p:txBody"), styles, formatting{locked: box.isTitle || kind == "subTitle"})
	}
	return box
}

func (r slideReader) table(frame *node) textBox {
	box := textBox{top: frame.child("p:xfrm", "a:off").number("y")}
	table := frame.child("a:graphic", "a:graphicData", "a:tbl")
	settings := table.child("a:tblPr")
	isOn := func(region string) bool { return isTrue(settings.attr(region)) }
	rows := slices.Collect(table.all("a:tr"))
	for i, row := range rows {
		cells := slices.Collect(row.all("a:tc"))
		for j, cell := range cells {
			if isTrue(cell.attr("hMerge")) || isTrue(cell.attr("vMerge")) {
				continue // another cell covers it
			}
			regions := regionsOf(edgeOf(i, len(rows)), edgeOf(j, len(cells)), isOn)
			base := formatting{
				locked:    slices.Contains(regions, "firstRow") && len(rows) > 1,
				boldStyle: r.design.boldInTable(table, regions),
			}
			body := cell.child("a:txBody")
			box.read(body, []*node{body.child("a:lstStyle")}, base)
		}
	}
	return box
}

// read adds the paragraphs of a text body.
func (b *textBox) read(body *node, styles []*node, base formatting) {
	for paragraph := range body.all("a:p") {
		b.separate(paragraphGap)
		defaults := runDefaults(paragraph, styles)
		for _, n := range paragraph.children {
			switch n.name {
			case "a:r", "a:fld":
				b.run(n, defaults, base)
			case "a:br":
				b.separate(lineGap)
			default: // an equation, or properties
				b.separate(wordGap)
			}
		}
	}
}

func (b *textBox) run(run *node, defaults []*node, l formatting) {
	own, element := run.child("a:rPr"), run.child("a:t")
	properties := append([]*node{own}, defaults...)
	if element == nil {
		return
	}
	if cmp.Or(nearest(properties, "strike"), "noStrike") != "noStrike" {
		b.separate(wordGap)
		return
	}
	var font string
	for _, p := range properties {
		font = cmp.Or(font, p.child("a:latin").attr("typeface"))
	}
	l.locked = l.locked || run.name == "a:fld" || own.child("a:hlinkClick") != nil || codeFont.MatchString(font)
	l.bold = isTrue(own.attr("b"))
	if bold := nearest(properties, "b"); bold != "" {
		l.boldStyle = isTrue(bold) && !l.bold
	}
	l.raised = own.number("baseline") > 0
	size, _ := strconv.Atoi(nearest(properties, "sz"))
	b.size = max(b.size, size)
	b.add(place{run, element}, element.chars, l)
}
