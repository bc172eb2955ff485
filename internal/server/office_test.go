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

func wordFile(t *testing.T, content string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, xml := range map[string]string{
		"[Content_Types].xml": `<Types><Override ContentType="` +
			`application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
		"_rels/.rels": `<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/></Relationships>`,
		"word/document.xml": `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">` +
			`<w:body><w:p><w:r><w:t>` + content + `</w:t></w:r></w:p></w:body></w:document>`,
	} {
		part, err := archive.Create(name)
		check(t, err)
		_, err = io.WriteString(part, xml)
		check(t, err)
	}
	check(t, archive.Close())
	return file.String()
}

func TestAWordFileComesBackMarked(t *testing.T) {
	s := start(t, Config{Limits: Limits{Body: 100 << 10}})
	file := wordFile(t, "We grew zinc oxide carefully")
	got := s.upload(emphasisPath, "report.docx", file, "color=red").want(http.StatusOK).
		wantHeader("Content-Disposition", "attachment; filename=report.marked.docx")
	archive, err := zip.NewReader(strings.NewReader(got.body), int64(len(got.body)))
	check(t, err)
	body, err := fs.ReadFile(archive, "word/document.xml")
	check(t, err)
	if want := `<w:color w:val="FF0000"/></w:rPr><w:t xml:space="preserve">carefully<`; !bytes.Contains(body, []byte(want)) {
		t.Errorf("got %s", body)
	}
	s.upload("/v1/keywords", "nameless", file).want(http.StatusOK, `"keywords":[{"text":"zinc oxide"`)
	s.upload(emphasisPath, "cut.docx", file[:len(file)/2]).want(http.StatusBadRequest, "damaged or cut off")
	s.upload(emphasisPath, "large.docx", wordFile(t, strings.Repeat(" ", 1<<20))).want(http.StatusRequestEntityTooLarge, "unpacked")
}
