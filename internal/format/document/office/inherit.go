package office

import (
	"cmp"
	"slices"
	"strconv"
)

// A run on a slide takes what it does not say itself from its shape, then from that shape's placeholder on the layout
// and on the master, and last from the master's or the deck's text styles. In a table, it takes bold from the table's.

// deckDesign is what the slides of a deck inherit from.
type deckDesign struct {
	defaults    *node // the list style of text that is in no placeholder
	tableStyles map[string]*node
	templates   map[*part]*template
}

// template is a layout or a master.
type template struct {
	byIndex, byType map[string]*node // the shapes of its placeholders
	bodyStyle       *node
	master          *template // of a layout
}

// templateOf returns the layout of a slide, or the master of a layout. It is empty if there is none.
func (d *deckDesign) templateOf(a *archive, from *part, kind string) (*template, error) {
	p, err := a.related(from, kind)
	if p == nil {
		return &template{master: &template{}}, err
	}
	if known := d.templates[p]; known != nil {
		return known, nil
	}
	t := &template{byIndex: map[string]*node{}, byType: map[string]*node{}, master: &template{}}
	t.bodyStyle = p.root.child("p:txStyles", "p:bodyStyle")
	for shape := range p.root.child("p:cSld", "p:spTree").all("p:sp") {
		if holder := placeholder(shape); holder != nil {
			t.byIndex[cmp.Or(holder.attr("idx"), "0")] = shape
			t.byType[holder.attr("type")] = shape
		}
	}
	d.templates[p] = t
	if kind == "slideLayout" {
		t.master, err = d.templateOf(a, p, "slideMaster")
	}
	return t, err
}

func placeholder(shape *node) *node { return shape.child("p:nvSpPr", "p:nvPr", "p:ph") }

// inherit returns a shape's type of placeholder, if any, and the list styles that apply to it, the nearest first.
func (d *deckDesign) inherit(shape *node, layout *template) (kind string, styles []*node) {
	listStyle := func(shape *node) *node { return shape.child("p:txBody", "a:lstStyle") }
	holder := placeholder(shape)
	if holder == nil {
		return "", []*node{listStyle(shape), d.defaults}
	}
	kind = holder.attr("type")
	onLayout := layout.byType[kind]
	if index := holder.attr("idx"); index != "" {
		onLayout = cmp.Or(layout.byIndex[index], onLayout)
	}
	master := layout.master
	styles = []*node{listStyle(shape), listStyle(onLayout), listStyle(master.byType["body"]), master.bodyStyle}
	return cmp.Or(kind, placeholder(onLayout).attr("type")), styles
}

// runDefaults returns the run properties that apply in a paragraph, the nearest first.
func runDefaults(paragraph *node, styles []*node) []*node {
	own := paragraph.child("a:pPr")
	level := "a:lvl" + strconv.Itoa(own.number("lvl")+1) + "pPr"
	defaults := []*node{own.child("a:defRPr")}
	for _, style := range styles {
		defaults = append(defaults, style.child(level, "a:defRPr"))
	}
	return defaults
}

// nearest returns the first value that any of the properties gives an attribute.
func nearest(properties []*node, name string) string {
	for _, p := range properties {
		if value := p.attr(name); value != "" {
			return value
		}
	}
	return ""
}

// plainTableStyles are those of PowerPoint's own styles that make nothing bold: "No Style", without and with a grid.
var plainTableStyles = []string{"", "{2D5ABB26-0587-4C30-8999-92F81FD0307C}", "{5940675A-B579-460E-94D1-54222C63F5DA}"}

// boldInTable reports whether a table's style makes one of the regions bold, such as "lastRow".
func (d *deckDesign) boldInTable(table *node, regions []string) bool {
	var id string
	if named := table.child("a:tblPr", "a:tableStyleId"); named != nil {
		id = named.chars
	}
	style := cmp.Or(table.child("a:tblPr", "a:tableStyle"), d.tableStyles[id])
	if style == nil { // a file need not define PowerPoint's own styles
		return len(regions) > 0 && !slices.Contains(plainTableStyles, id)
	}
	isBold := func(region string) bool { return isTrue(style.child("a:"+region, "a:tcTxStyle").attr("b")) }
	return isBold("wholeTbl") || slices.ContainsFunc(regions, isBold)
}

// edge says of a row or a column of a table whether it is the first, and whether it is the last.
type edge struct{ first, last bool }

func edgeOf(i, count int) edge { return edge{first: i == 0, last: i == count-1} }

// regionsOf returns the regions of a table that a cell lies in, of those that the table has switched on.
func regionsOf(row, column edge, isOn func(region string) bool) []string {
	var regions []string
	add := func(region string, holdsCell bool) {
		if holdsCell && isOn(region) {
			regions = append(regions, region)
		}
	}
	add("firstRow", row.first)
	add("lastRow", row.last)
	add("firstCol", column.first)
	add("lastCol", column.last)
	return regions
}
