package office

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

// firstSlide is the part of the slide that is shown first. The names count down, as after slides have been moved.
const firstSlide = "ppt/slides/slide9.xml"

// newDeck takes the shapes of each slide. On its layout, the placeholder with the index 7 is bold.
func newDeck(slides ...string) parts {
	p := newPackage(powerPoint, "ppt/presentation.xml")
	var list string
	var related []string
	for i, shapes := range slides {
		name := fmt.Sprintf("slide%d.xml", 9-i)
		p["ppt/slides/"+name] = root("p:sld", shapeTree(shapes))
		p["ppt/slides/_rels/"+name+".rels"] = relate("slideLayout", "../slideLayouts/layout.xml")
		list += `<p:sldId r:id="slides/` + name + `"/>`
		related = append(related, "slide", "slides/"+name)
	}
	p["ppt/presentation.xml"] = root("p:presentation", "<p:sldIdLst>"+list+"</p:sldIdLst>")
	p["ppt/_rels/presentation.xml.rels"] = relate(related...)
	p["ppt/slideLayouts/layout.xml"] = root("p:sldLayout", shapeTree(
		`<p:sp><p:nvSpPr><p:nvPr><p:ph type="body" idx="7"/></p:nvPr></p:nvSpPr>`+
			`<p:txBody><a:lstStyle><a:lvl1pPr><a:defRPr b="1"/></a:lvl1pPr></a:lstStyle></p:txBody></p:sp>`))
	return p
}

func shapeTree(shapes string) string { return "<p:cSld><p:spTree>" + shapes + "</p:spTree></p:cSld>" }

// shape takes the attributes of its placeholder, if it is one, and a paragraph's runs or its plain text.
func shape(holder, runs string) string {
	if holder != "" {
		holder = "<p:ph " + holder + "/>"
	}
	if !strings.HasPrefix(runs, "<") {
		runs = slideRun("", runs)
	}
	return "<p:sp><p:nvSpPr><p:nvPr>" + holder + "</p:nvPr></p:nvSpPr><p:txBody><a:p>" + runs + "</a:p></p:txBody></p:sp>"
}

func slideRun(properties, s string) string {
	return "<a:r>" + properties + "<a:t>" + s + "</a:t></a:r>"
}

func slideTable(settings string, rows ...string) string {
	table := settings
	for _, row := range rows {
		table += "<a:tr>"
		for cell := range strings.SplitSeq(row, "|") {
			table += "<a:tc><a:txBody><a:p>" + slideRun("", cell) + "</a:p></a:txBody></a:tc>"
		}
		table += "</a:tr>"
	}
	return "<p:graphicFrame><a:graphic><a:graphicData><a:tbl>" + table + "</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"
}

func TestASlidesRunsAreSplit(t *testing.T) {
	const (
		outline = `<a:ln w="1"><a:noFill/></a:ln>`
		latin   = `<a:latin typeface="Lato"/>`
		fancy   = `<a:rPr i="1">` + outline + `<a:gradFill><a:gsLst/></a:gradFill>` + latin + `</a:rPr>`
		themed  = `<a:rPr i="1">` + outline + `<a:solidFill><a:schemeClr val="accent1"/></a:solidFill>` + latin + `</a:rPr>`
		gold    = `<a:solidFill><a:srgbClr val="FFD700"/></a:solidFill>`
		bold    = `<a:rPr b="1"/>`
	)
	for _, c := range []struct{ color, runs, want string }{
		{"", slideRun("", "R&amp;D big &lt;now"), slideRun("", "R&amp;D ") + slideRun(bold, "big") + slideRun("", " &lt;now")},
		{"", slideRun(`<a:rPr b='0' sz="900"/>`, "big"), slideRun(`<a:rPr b="1" sz="900"/>`, "big")},
		{"", slideRun("", "a b") + slideRun(`<a:rPr i="1"/>`, "ig"), slideRun("", "a ") + slideRun(bold, "b") + slideRun(`<a:rPr i="1" b="1"/>`, "ig")},
		{"", slideRun(bold, "a big one"), slideRun(bold, "a big one")},
		{"Accent 1", slideRun(fancy, "big one"), slideRun(themed, "big") + slideRun(fancy, " one")},
		{"gold", slideRun("<a:rPr>"+latin+"</a:rPr>", "big"), slideRun("<a:rPr>"+gold+latin+"</a:rPr>", "big")},
	} {
		got := unpackAll(t, emphasize(t, PPTX, newDeck(shape("", c.runs)).pack(t), c.color, "big"))[firstSlide]
		if want := newDeck(shape("", c.want))[firstSlide]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestWhatIsMarkedOnASlide(t *testing.T) {
	const styled = `<a:tableStyleId>{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}</a:tableStyleId>`
	sized := func(size, s string) string { return slideRun(`<a:rPr sz="`+size+`"/>`, s) }
	for name, c := range map[string]struct{ shapes, text, bold string }{
		"title":       {shape(`idx="1"`, "Body") + shape(`type="title"`, "Head"), "Head\n\nBody", "Body"},
		"title slide": {shape(`type="ctrTitle"`, "Head") + shape(`type="subTitle"`, "Sub"), "Head\n\nSub", ""},
		"drawn title": {shape("", sized("4000", "Head")) + shape("", sized("1800", "Body")), "Head\n\nBody", "Body"},
		"large body":  {shape(`idx="1"`, sized("4000", "Body")) + shape("", sized("1800", "Aside")), "Body\n\nAside", "Body Aside"},
		"footer":      {shape(`type="ftr"`, "Foot") + shape(`type="sldNum"`, "3") + shape("", "Box"), "Box", "Box"},
		"group":       {"<p:grpSp><p:grpSp>" + shape("", "Deep") + "</p:grpSp></p:grpSp>", "Deep", "Deep"},
		"table":       {slideTable(`<a:tblPr firstRow="1" firstCol="1">`+styled+`</a:tblPr>`, "A|B", "C|D"), "A\n\nB\n\nC\n\nD", "D"},
		"field":       {shape("", `<a:fld type="datetime"><a:t>Monday</a:t></a:fld>`+slideRun("", " noon")), "Monday noon", "noon"},
		"link":        {shape("", slideRun(`<a:rPr><a:hlinkClick/></a:rPr>`, "Site")+slideRun("", " news")), "Site news", "news"},
		"code":        {shape("", slideRun(`<a:rPr><a:latin typeface="Consolas"/></a:rPr>`, "make")), "make", ""},
		"struck":      {shape("", slideRun(`<a:rPr strike="sngStrike"/>`, "$50")+slideRun("", " $30")), "$30", "$30"},
		"equation":    {shape("", slideRun("", "Let")+`<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>`+slideRun("", "grow")), "Let grow", "Let grow"},
		"bold layout": {shape(`idx="7"`, slideRun("", "Heavy ")+slideRun(`<a:rPr b="0"/>`, "light")), "Heavy light", "light"},
	} {
		file := newDeck(c.shapes).pack(t)
		if got := read(t, PPTX, file, format.ReadOptions{Marks: format.Words})[0].Text; got != c.text {
			t.Errorf("%s: the text is %q, want %q", name, got, c.text)
		}
		if got := boldIn(t, emphasize(t, PPTX, file, ""), firstSlide); got != c.bold {
			t.Errorf("%s: %q is bold, want %q", name, got, c.bold)
		}
	}
}

func TestTextThatIsBoldByItsLayoutTakesAColour(t *testing.T) {
	file := newDeck(shape(`idx="7"`, "Heavy")).pack(t)
	if marked := unpackAll(t, emphasize(t, PPTX, file, "red"))[firstSlide]; !strings.Contains(marked, "FF0000") {
		t.Errorf("there is no colour in %s", marked)
	}
	var warning string
	opts := format.WriteOptions{Warn: func(s string) { warning = s }}
	splicetest.Write(t, PPTX, opts, read(t, PPTX, file, format.ReadOptions{Marks: format.Words})...)
	if !strings.Contains(warning, "choose a colour with --color") {
		t.Errorf("the warning is %q", warning)
	}
}

func TestADecksRecords(t *testing.T) {
	file := newDeck(shape(`type="title"`, "Zinc")+shape("", "One"), "", shape("", "Three")).pack(t)
	want := "in:1|Zinc\n\nOne|{\"slide\":1,\"title\":\"Zinc\"}\nin:2||{\"slide\":2}\nin:3|Three|{\"slide\":3}"
	if got := formattest.Read(t, PPTX, file, format.ReadOptions{Marks: format.Words}); got.String() != want {
		t.Errorf("for emphasis, got\n%s", got)
	}
	deck := read(t, PPTX, file, format.ReadOptions{Marks: format.Keywords})[0]
	if deck.Text != "Zinc\n\nOne\n\nThree" || deck.Title != "Zinc" ||
		deck.Page(strings.Index(deck.Text, "Three")) != 3 {
		t.Errorf("for keywords, got %q with the title %q and pages at %v", deck.Text, deck.Title, deck.Pages)
	}
}

func FuzzSlide(f *testing.F) {
	fuzzPart(f, PPTX, func(shapes string) parts { return newDeck(shapes) },
		shape(`idx="7"`, slideRun(`<a:rPr b="0"><a:noFill/></a:rPr>`, "Dream big &amp; <![CDATA[more]]>")),
		slideTable(`<a:tblPr firstRow="1"/>`, "Dream|big", "so big|Dream on"))
}
