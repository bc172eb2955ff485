package office

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

const (
	relationshipTypes = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	namespaces        = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"` +
		` xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"` +
		` xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"` +
		` xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"` +
		` xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"` +
		` xmlns:r="` + relationshipTypes + `"`
)

// parts is the content of an archive, by name.
type parts map[string]string

func (p parts) pack(t testing.TB) string {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		part, err := w.Create(name)
		if err == nil {
			_, err = io.WriteString(part, p[name])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func unpackAll(t testing.TB, file string) parts {
	r, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	p := parts{}
	for _, f := range r.File {
		data, err := unpack(f)
		if err != nil {
			t.Fatal(err)
		}
		p[f.Name] = string(data)
	}
	return p
}

func root(name, content string) string {
	return "<" + name + namespaces + ">" + content + "</" + name + ">"
}

// relate takes the kinds and targets of relationships in turn. The id of each is its target.
func relate(pairs ...string) string {
	var list string
	for pair := range slices.Chunk(pairs, 2) {
		list += `<Relationship Id="` + pair[1] + `" Type="` + relationshipTypes + "/" + pair[0] + `" Target="` + pair[1] + `"/>`
	}
	return "<Relationships>" + list + "</Relationships>"
}

func newPackage(app *application, main string) parts {
	return parts{
		"[Content_Types].xml": `<Types><Override ContentType="` + app.mediaType + `.main+xml"/></Types>`,
		"_rels/.rels":         relate("officeDocument", main),
	}
}

func read(t testing.TB, f format.Format, file string, opts format.ReadOptions) []format.Record {
	t.Helper()
	o := formattest.Read(t, f, file, opts)
	if o.Err != nil {
		t.Fatal(o.Err)
	}
	return o.Records
}

func emphasizeOnce(t testing.TB, f format.Format, file, color string, words []string) (out, content string) {
	t.Helper()
	records := read(t, f, file, format.ReadOptions{Marks: format.Words, InColor: color != ""})
	for i, rec := range records {
		records[i] = splicetest.Stress(rec, words...)
		content += rec.Text + "\f"
	}
	return formattest.Write(t, f, format.WriteOptions{Color: color}, records...), content
}

// emphasize stresses the named words, or all, and checks that the text stays and that a second run changes nothing.
func emphasize(t testing.TB, f format.Format, file, color string, words ...string) string {
	t.Helper()
	out, before := emphasizeOnce(t, f, file, color, words)
	again, after := emphasizeOnce(t, f, out, color, words)
	if after != before {
		t.Fatalf("the text %q became %q", before, after)
	}
	if again != out {
		t.Fatal("a second run changed the file")
	}
	return out
}

// boldIn returns the text that is bold by its own run's properties, in the parts of that name.
func boldIn(t testing.TB, file, name string) string {
	t.Helper()
	p := parser{ctx: t.Context()}
	tree, err := p.parse(unpackAll(t, file)[name])
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	var walk func(*node)
	walk = func(n *node) {
		if isTrue(n.child("a:rPr").attr("b")) || toggle(n.child("w:rPr", "w:b"), false) {
			for _, element := range n.children {
				found = append(found, strings.Fields(element.chars)...)
			}
		}
		for _, child := range n.children {
			walk(child)
		}
	}
	walk(tree)
	return strings.Join(found, " ")
}

func TestOtherPartsKeepTheirBytes(t *testing.T) {
	deck := newDeck(shape("", "Dream big"), shape("", "Start small"))
	deck["ppt/media/image1.png"] = "\x89PNG, more or less"
	marked := unpackAll(t, emphasize(t, PPTX, deck.pack(t), "", "Dream"))
	for name, content := range deck {
		if changed := marked[name] != content; changed != (name == firstSlide) {
			t.Errorf("%s: changed is %v", name, changed)
		}
	}
	if file := deck.pack(t); emphasize(t, PPTX, file, "", "absent") != file {
		t.Error("a file without marks was rewritten")
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	const compound = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	whole := newDocument(paragraph("Dream big")).pack(t)
	with := func(name, content string) string {
		p := newDocument("")
		p[name] = content
		return p.pack(t)
	}
	declaring := func(name string, size format.Limit) string {
		var file bytes.Buffer
		w := zip.NewWriter(&file)
		if _, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: uint64(size) + 1}); err != nil ||
			w.Close() != nil {
			t.Fatal(err)
		}
		return file.String()
	}
	for _, c := range []struct{ want, file string }{
		{"is encrypted", compound + string(format.Encoding{Charset: format.UTF16LE}.Encode([]byte("EncryptedPackage")))},
		{"the legacy .doc format", compound},
		{"damaged or cut off", whole[:len(whole)/2]},
		{"no zip archive", "Dream big"},
		{"no zip archive", ""},
		{"damaged (word/document.xml: XML syntax error", with(mainDocument, "<w:document><w:body>")},
		{`damaged (the part "word/lost.xml" is missing`, with("_rels/.rels", relate("officeDocument", "word/lost.xml"))},
		{"not a Word file", newDeck().pack(t)},
		{"the unpacked file is larger than the limit of 1000 MB", declaring("word/media/a.bin", format.MaxUnpacked)},
		{"XML is larger than the limit of 100 MB", declaring("_rels/.rels", maxXML)},
		{"nests more deeply", with(mainDocument, strings.Repeat("<a>", format.MaxDepth+1))},
	} {
		if o := formattest.Read(t, DOCX, c.file, format.ReadOptions{}); o.Err == nil ||
			!strings.Contains(o.Err.Error(), c.want) {
			t.Errorf("got %v, want %q", o.Err, c.want)
		}
	}
}

func TestWhatCannotBeWritten(t *testing.T) {
	opts := format.ReadOptions{Marks: format.Words}
	slide := func(p parts) format.Record { return read(t, PPTX, p.pack(t), opts)[0] }
	withMacros := newDeck(shape("", "Go"))
	withMacros["[Content_Types].xml"] = "<Types/>"
	for _, c := range []struct {
		want, color string
		records     []format.Record
	}{
		{"only by marking a .pptx file", "", []format.Record{splicetest.Plain("Dream big")}},
		{"only by marking a .pptx file", "", read(t, DOCX, newDocument("").pack(t), opts)},
		{"cannot hold several inputs", "", []format.Record{slide(newDeck("")), slide(newDeck(""))}},
		{"save it as .pptx first", "", []format.Record{slide(withMacros)}},
		{"accent1 to accent6", "accent7", nil},
	} {
		_, err := splicetest.TryWrite(PPTX, format.WriteOptions{Color: c.color}, c.records...)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// fuzzPart holds a format to its promises for any content of the part that has the text.
func fuzzPart(f *testing.F, kind format.Format, build func(string) parts, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, content string, inColor bool) {
		file := build(content).pack(t)
		if formattest.Read(t, kind, file, format.ReadOptions{Marks: format.Words}).Err == nil {
			emphasize(t, kind, file, map[bool]string{true: "accent2"}[inColor], "big", "Dream")
		}
	})
}
