package registry

import (
	"testing"

	"github.com/salient/salient/internal/format"
)

func TestPapersAreToldApartByContent(t *testing.T) {
	const work = `{"id":"https://openalex.org/W1","abstract_inverted_index":null}`
	for _, c := range []struct{ name, head, want string }{
		{"a.xml", `<?xml version="1.0"?><PubmedArticleSet><PubmedArticle>`, "pubmed"},
		{"a.xml", `<TEI xmlns="http://www.tei-c.org/ns/1.0">`, "tei"},
		{"a.xml", `<OAI-PMH><record><article><front>`, "jats"},
		{"a", `<article article-type="letter">`, "jats"},
		{"a.html", `<article><p>Words.</p></article>`, "html"},
		{"a", "%PDF-1.7\n", "pdf"},
		{"a.txt", "A PDF starts with %PDF-1.7", "text"},
		{"a.txt", "Scopus\nEXPORT DATE: 01 May 2024\n\n@ARTICLE{a,\n\ttitle = {A}", "bibtex"},
		{"a.txt", "@friends (all of you), come along", "text"},
		{"a.txt", "\r\nTY  - JOUR\r\nTI  - A\r\n", "ris"},
		{"a.txt", "TY - short for thank you\nand more", "text"},
		{"a.txt", "PMID- 1\nOWN - NLM\n", "medline"},
		{"a.jsonl", work, "openalex"},
		{"part_000", work, "openalex"},
		{"a.json", `{"meta":{"count":1},"results":[` + work, "openalex"},
		{"a.jsonl", `{"id":"https://openalex.org/W1","text":"Words."}`, "jsonl"},
	} {
		f, err := detect(Source{Name: c.name}, []byte(c.head), format.ReadOptions{Marks: format.Spans})
		if err != nil {
			t.Errorf("%s with %q: %v", c.name, c.head, err)
		} else if f.Name != c.want {
			t.Errorf("%s with %q is read as %s, want %s", c.name, c.head, f.Name, c.want)
		}
	}
}
