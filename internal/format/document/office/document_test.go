package office

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
)

const mainDocument = "word/document.xml"

func newDocument(body string) parts {
	style := func(id, name, content string) string {
		return `<w:style w:styleId="` + id + `"><w:name w:val="` + name + `"/>` + content + `</w:style>`
	}
	p := newPackage(word, mainDocument)
	p[mainDocument] = root("w:document", "<w:body>"+body+"</w:body>")
	p["word/_rels/document.xml.rels"] = relate("styles", "styles.xml", "theme", "theme.xml")
	p["word/theme.xml"] = root(
		"a:theme",
		`<a:themeElements><a:clrScheme><a:accent1><a:srgbClr val="4472C4"/></a:accent1></a:clrScheme></a:themeElements>`,
	)
	p["word/styles.xml"] = root("w:styles", style("Titel", "Title", "")+
		style("berschrift1", "heading 1", "")+
		style("Mine", "Mine", `<w:basedOn w:val="berschrift1"/>`)+
		style("Loud", "Loud", `<w:rPr><w:b/></w:rPr>`)+
		style("Ring", "Ring", `<w:basedOn w:val="Ring"/>`)+
		style("SourceCode", "Source Code", "")+
		style("TOC1", "toc 1", "")+
		style("Grid", "Grid", `<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr>`))
	return p
}

// paragraph takes runs, or plain text.
func paragraph(runs string) string { return styled("Normal", runs) }

func styled(style, runs string) string {
	if !strings.HasPrefix(runs, "<") {
		runs = wordRun("", runs)
	}
	return `<w:p><w:pPr><w:pStyle w:val="` + style + `"/></w:pPr>` + runs + "</w:p>"
}

func wordRun(properties, s string) string {
	if properties != "" {
		properties = "<w:rPr>" + properties + "</w:rPr>"
	}
	return "<w:r>" + properties + `<w:t xml:space="preserve">` + s + "</w:t></w:r>"
}

func complexField(code, result string) string {
	sign := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	return sign(
		"begin",
	) + "<w:r><w:instrText>" + code + "</w:instrText></w:r>" + sign(
		"separate",
	) + wordRun(
		"",
		result,
	) + sign(
		"end",
	)
}

func wordTextBox(s string) string {
	box := "<w:txbxContent>" + paragraph(s) + "</w:txbxContent>"
	return "<mc:AlternateContent><mc:Choice><w:drawing>" + box + "</w:drawing></mc:Choice>" +
		"<mc:Fallback><w:pict>" + box + "</w:pict></mc:Fallback></mc:AlternateContent>"
}

func TestADocumentsRunsAreSplit(t *testing.T) {
	const (
		font   = `<w:rFonts w:ascii="Lato"/>`
		size   = `<w:sz w:val="28"/>`
		red    = `<w:color w:val="FF0000"/>`
		themed = `<w:color w:val="4472C4" w:themeColor="accent1"/>`
	)
	change := func(id string) string { return `<w:rPrChange w:id="` + id + `"><w:rPr/></w:rPrChange>` }
	for _, c := range []struct{ color, runs, want string }{
		{"", "<w:r><w:t>a big one</w:t></w:r>", wordRun("", "a ") + wordRun("<w:b/>", "big") + wordRun("", " one")},
		{"", wordRun(font+`<w:b w:val="0"/><w:i/>`, "big"), wordRun(font+"<w:b/><w:i/>", "big")},
		{"", "<w:r><w:tab/><w:t>big</w:t><w:br/></w:r>", "<w:r><w:tab/></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>big</w:t></w:r><w:r><w:br/></w:r>"},
		{"", wordRun(change("4"), "a big"), wordRun(change("4"), "a ") + wordRun("<w:b/>"+change("5"), "big")},
		{"", wordRun("", "กินbig"), wordRun("", "กิน") + wordRun("<w:b/><w:bCs/>", "big")},
		{"red", wordRun(font+size, "big"), wordRun(font+red+size, "big")},
		{"accent1", wordRun("<w:i/>"+red+size, "big"), wordRun("<w:i/>"+themed+size, "big")},
	} {
		got := unpackAll(t, emphasize(t, DOCX, newDocument(paragraph(c.runs)).pack(t), c.color, "big"))[mainDocument]
		if want := newDocument(paragraph(c.want))[mainDocument]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestWhatIsMarkedInADocument(t *testing.T) {
	row := func(s string) string { return "<w:tr><w:tc>" + paragraph(s) + "</w:tc></w:tr>" }
	rest := wordRun("", " rest")
	for name, c := range map[string]struct{ body, text, bold string }{
		"headings":   {styled("Titel", "Title") + styled("Mine", "Head") + styled("Ring", "Body"), "Title\n\nHead\n\nBody", "Body"},
		"contents":   {styled("TOC1", "Head") + paragraph("Body"), "Body", "Body"},
		"bold style": {styled("Loud", "Heavy") + paragraph(wordRun(`<w:rStyle w:val="Loud"/>`, "Strong")+rest), "Heavy\n\nStrong rest", "rest"},
		"code":       {styled("SourceCode", "make") + paragraph(wordRun(`<w:rFonts w:ascii="Courier New"/>`, "ls")+rest), "make\n\nls rest", "rest"},
		"link":       {paragraph("<w:hyperlink>" + wordRun("", "Site") + "</w:hyperlink>" + rest), "Site rest", "rest"},
		"field":      {paragraph(complexField("DATE", "Monday") + rest), "Monday rest", "rest"},
		"revision":   {paragraph("<w:del><w:r><w:delText>Old</w:delText></w:r></w:del><w:ins>" + wordRun("", "New") + "</w:ins>"), "New", "New"},
		"hidden":     {paragraph(wordRun("<w:vanish/>", "Secret") + wordRun("<w:strike/>", "Wrong") + rest), "rest", "rest"},
		"equation":   {paragraph("<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>" + rest), "rest", "rest"},
		"citation":   {paragraph(wordRun("", "nitride") + wordRun(`<w:vertAlign w:val="superscript"/>`, "14")), "nitride [14]", "nitride"},
		"text box":   {paragraph("<w:r><w:t>Before </w:t>" + wordTextBox("Box") + "<w:t>after</w:t></w:r>"), "Before after\n\nBox", "Before Box Box after"},
		"table": {
			`<w:tbl><w:tblPr><w:tblStyle w:val="Grid"/><w:tblLook w:val="04A0"/></w:tblPr>` + row("Head") + row("Cell") + "</w:tbl>",
			"Head\n\nCell", "Cell",
		},
	} {
		file := newDocument(c.body).pack(t)
		if got := read(t, DOCX, file, format.ReadOptions{Marks: format.Words})[0].Text; got != c.text {
			t.Errorf("%s: the text is %q, want %q", name, got, c.text)
		}
		if got := boldIn(t, emphasize(t, DOCX, file, ""), mainDocument); got != c.bold {
			t.Errorf("%s: %q is bold, want %q", name, got, c.bold)
		}
	}
}

func FuzzDocument(f *testing.F) {
	fuzzPart(f, DOCX, newDocument,
		paragraph("<w:r><w:t>Dream big</w:t>"+wordTextBox("so big")+"<w:noBreakHyphen/><w:t>big</w:t></w:r>"),
		styled("Loud", complexField("REF", "big")+wordRun(`<w:b w:val="0"/>`, " Dream on")))
}
