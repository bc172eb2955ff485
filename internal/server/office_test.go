package server

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"testing"
)

func zipped(t *testing.T, parts map[string]string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create(name)
		check(t, err)
		_, err = io.WriteString(part, content)
		check(t, err)
	}
	check(t, archive.Close())
	return file.String()
}

func unzipped(t *testing.T, file, name string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	check(t, err)
	part, err := fs.ReadFile(archive, name)
	check(t, err)
	return string(part)
}

func contentTypes(kind string) string {
	return `<Types><Override ContentType="application/vnd.openxmlformats-officedocument.` + kind + `"/></Types>`
}

// relationship returns a list of one, whose id is "first".
func relationship(kind, target string) string {
	return `<Relationships><Relationship Id="first" Type="x/` + kind + `" Target="` + target + `"/></Relationships>`
}

func wordFile(t *testing.T, content string) string {
	return zipped(t, map[string]string{
		"[Content_Types].xml": contentTypes("wordprocessingml.document.main+xml"),
		"_rels/.rels":         relationship("officeDocument", "word/document.xml"),
		"word/document.xml": `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">` +
			`<w:body><w:p><w:r><w:t>` + content + `</w:t></w:r></w:p></w:body></w:document>`,
	})
}

// deckFile has one slide, with one text box.
func deckFile(t *testing.T, content string) string {
	const namespaces = `xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" ` +
		`xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" ` +
		`xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`
	return zipped(t, map[string]string{
		"[Content_Types].xml":             contentTypes("presentationml.presentation.main+xml"),
		"_rels/.rels":                     relationship("officeDocument", "ppt/presentation.xml"),
		"ppt/_rels/presentation.xml.rels": relationship("slide", "slides/slide1.xml"),
		"ppt/presentation.xml": `<p:presentation ` + namespaces + `>` +
			`<p:sldIdLst><p:sldId r:id="first"/></p:sldIdLst></p:presentation>`,
		"ppt/slides/slide1.xml": `<p:sld ` + namespaces + `><p:cSld><p:spTree><p:sp><p:txBody>` +
			`<a:p><a:r><a:t>` + content + `</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>`,
	})
}

func TestAWordFileComesBackMarked(t *testing.T) {
	s := start(t, Config{Limits: Limits{Body: 100 << 10}})
	file := wordFile(t, "We grew zinc oxide carefully")
	got := s.upload(emphasisPath, "report.docx", file, "color=red").want(http.StatusOK).
		wantHeader("Content-Disposition", "attachment; filename=report.marked.docx")
	body := unzipped(t, got.body, "word/document.xml")
	if !strings.Contains(body, `<w:color w:val="FF0000"/></w:rPr><w:t xml:space="preserve">carefully<`) {
		t.Errorf("got %s", body)
	}
	s.upload("/v1/keywords", "nameless", file).want(http.StatusOK, `"keywords":[{"text":"zinc oxide"`)
	s.upload(emphasisPath, "cut.docx", file[:len(file)/2]).want(http.StatusBadRequest, "damaged or cut off")
	s.upload(emphasisPath, "large.docx", wordFile(t, strings.Repeat(" ", 1<<20))).
		want(http.StatusRequestEntityTooLarge, "unpacked")
}
