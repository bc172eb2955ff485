package xmltree

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/paper/papertest"
)

type record = papertest.Record

var schema = Schema{Name: "test XML", Records: []string{"r"}, Wrappers: []string{"set"}}

func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	var markup Markup = func(n *Node) Role {
		return map[string]Role{"p": Block, "s": Spaced, "note": Aside, "cite": Citation, "table": Omitted}[n.Name]
	}
	return schema.Read(in, opts, func(n *Node) paper.Paper { return paper.Paper{Body: markup.Paragraphs(n)} })
}

func TestProse(t *testing.T) {
	for xml, want := range map[string]string{
		"We fix CO<sub>2</sub> <i>in\n  situ</i>.":                                                                        "We fix CO2 in situ.",
		"&alpha;&ndash;&b.x;&amp;beta;&#x3b3;<![CDATA[&mu; <]]>":                                                          "α–&b.x;&beta;γ&mu; <",
		"form\ffeed<!-- &no -->":                                                                                          "form feed",
		"<p>One<note><p>Note.</p></note> two.</p><p/><p>Three.</p>":                                                       "One two.\n\nNote.\n\nThree.",
		"<s>One.</s><s>Two<table>1</table>three.</s>":                                                                     "One. Two three.",
		"gold<sup><cite>3</cite></sup> [<cite>4</cite>]":                                                                  "gold [3] [4]",
		"10<sup>5</sup> cm<sup>2</sup> of boron nitride<sup>14</sup>":                                                     "10⁵ cm2 of boron nitride [14]",
		"<math><mfrac> <mn>1</mn> <mn>2</mn> </mfrac></math>":                                                             "1/2",
		"<math><msup><mn>10</mn><mrow><mo>−</mo><mn>3</mn></mrow></msup></math>":                                          "10⁻³",
		"<m:math>\n <m:mi>T</m:mi>\n <m:mi>c</m:mi><m:annotation>T_c</m:annotation></m:math>":                             "Tc",
		`<alternatives><graphic/><tex-math>\usepackage{a}\begin{document}$$x^2$$\end{document}</tex-math></alternatives>`: "$x^2$",
	} {
		papertest.Check(t, read, "<r>"+xml+"</r>", record{Text: want})
	}
}

func TestEncodings(t *testing.T) {
	declare := func(name, body string) string {
		return `<?xml version="1.0" encoding="` + name + `"?><r>` + body + `</r>`
	}
	utf16 := format.Encoding{Charset: format.UTF16LE, BOM: true}
	for data, want := range map[string]string{
		declare("ISO-8859-2", "\xb3\xf3d\xbc"):                   "łódź",
		declare("Shift_JIS", "\x8e\xc0\x8c\xb1"):                 "実験",
		declare("ISO-8859-1", "caf\xe9"):                         "café",
		declare("ISO-8859-1", "café"):                            "café",
		"\ufeff" + declare("UTF-16", "café"):                     "café",
		string(utf16.Encode([]byte(declare("UTF-8", "café 🎉")))): "café 🎉",
	} {
		papertest.Check(t, read, data, record{Text: want})
		if !schema.Sniff([]byte(data)) {
			t.Errorf("%q is not recognised", data)
		}
	}
	papertest.Check(t, read, declare("UTF-8", "caf\xe9"), record{Err: "--encoding"})
	papertest.Check(t, read, declare("martian", ""), record{Err: `unknown encoding "martian"`})
}

func TestEntitiesAreNeitherFetchedNorMultiplied(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.txt")
	if err := os.WriteFile(path, []byte("other file"), 0o600); err != nil {
		t.Fatal(err)
	}
	in, opts := papertest.Open(
		`<!DOCTYPE r [<!ENTITY a "gel"><!ENTITY b "&a;&a;"><!ENTITY ext SYSTEM "` + path + `">]><r>&a; &b; &ext;</r>`,
	)
	var warnings string
	opts.Warn = func(s string) { warnings += s }
	if got := papertest.Collect(read(in, opts)); got[0].Text != "gel &a;&a; &ext;" ||
		!strings.Contains(warnings, "stay as they are written") {
		t.Errorf("got %v with the warnings %q", got, warnings)
	}
}

func TestFaults(t *testing.T) {
	papertest.Check(t, read, "<set><r>a</r>\n<r>b", record{Text: "a"}, record{Err: "in:2: the XML ends before"})
	papertest.Check(t, read, "<set>\n\n<r>a</b></r></set>", record{Err: "in:3: the XML is not well formed"})
	papertest.Check(t, read, "<r>"+strings.Repeat("<i>", format.MaxDepth), record{Err: "limit of 500 levels"})
	papertest.Check(t, read, `<!DOCTYPE r [<!ENTITY a "`+strings.Repeat("x", 1<<16)+`">]><r>`+strings.Repeat("&a;",
		1<<16), record{Err: "limit of 20 MB"})
	papertest.Check(t, read, "<feed><entry/></feed>", record{Err: "<feed> holds no <r>"})
	papertest.Check(t, read, "plain words", record{Err: "does not start with a tag"})
	papertest.Check(t, read, "<set/>")
}

// endless gives its text over and over.
type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestRecordsComeBeforeTheFileEnds(t *testing.T) {
	in, opts := papertest.Open("")
	in.Reader = io.MultiReader(strings.NewReader("<set>"), endless("<r>a</r>\n"))
	for rec, err := range read(in, opts) {
		if err != nil || rec.Text != "a" {
			t.Fatal(rec.Text, err)
		}
		if rec.Line == 1000 {
			break
		}
	}
}

func TestSniffLooksAtTheRoot(t *testing.T) {
	for head, want := range map[string]bool{
		`<?xml version="1.0"?><!-- <x> --><!DOCTYPE set SYSTEM "set.dtd"><a:set xmlns:a="b"><r`: true,
		"<html><r>": false, "the <r> tag": false, "": false,
	} {
		if schema.Sniff([]byte(head)) != want {
			t.Errorf("Sniff(%q) is not %v", head, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	papertest.Fuzz(
		f,
		schema.Sniff,
		read,
		`<?xml version="1.0" encoding="koi8-r"?><!DOCTYPE set [<!ENTITY a "b">]><set><r><p>&a;&mu;<note>n</note><math><mi>x</mi></math></p></r></set>`,
	)
}
