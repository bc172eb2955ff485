package registry

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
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
		{"a.ris", "PMID- 1\nTI  - A\n", "medline"},
		{"a.nbib", "TY  - JOUR\nTI  - A\n", "ris"},
		{"a.ris", "id,abstract\n1,Gels\n", "csv"},
		{"a.md", "TY  - JOUR\nTI  - A\n", "markdown"},
		{"savedrecs.txt", "FN Clarivate\nVR 1.0\nPT J\nAU A\n", "wos"},
		{"savedrecs.tsv", "PT\tTI\tAB\tUT\n", "wos"},
		{"a.txt", "%0 Book\n%T Gels\n", "endnote"},
		{"a.xml", `<?xml version="1.0"?><xml><records>`, "endnote-xml"},
		{"a.xml", `<feed xmlns="http://www.w3.org/2005/Atom">`, "arxiv"},
		{"a.xml", `<rdf:RDF xmlns:z="http://www.zotero.org/namespaces/export#">`, "zotero"},
		{"a.json", `[{"id":"a","type":"book","issued":{"date-parts":[[2019]]}}]`, "csl"},
		{"a.jsonl", `{"DOI":"10.5555/1","title":["Gels"],"issued":{"date-parts":[[2019]]}}`, "crossref"},
		{"a.json", `{"hitCount":0,"resultList":{"result":[]}}`, "europepmc"},
		{"a.json", `[{"type":"book","title":"Gels","description":"A guide"}]`, "json"},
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

func TestAFieldThatNoPaperHasIsReadFromTheJSON(t *testing.T) {
	opts := format.ReadOptions{Marks: format.Spans, TextField: "note"}
	got := readStream(t, "a.json", `[{"id":"a","type":"article-journal","note":"Read it."}]`, opts)
	if !got.Matches("a|Read it.|...") {
		t.Errorf("got %q", got)
	}
}

func TestStructuredTextIsNeverProse(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.xml", `<?xml version="1.0"?>` + "\n<modsCollection>", "MODS XML; export RIS"},
		{"a.rdf", `<rdf:RDF xmlns:rdf="r"><rdf:Description/>`, "RDF that is not Zotero's"},
		{"stdin", "<shop>\n<item>Tea</item>", "XML of a kind"},
		{"a.dat", utf16(`<?xml version="1.0"?><a/>`), "XML of a kind"},
		{"a.txt", "1. Gel Lett. 2020;1:2.\n\nGels.\n\nPMID: 1\n", "PubMed's text"},
		{"a.txt", "<1>\nUI  - 1\n", "numbered records"},
		{"a.txt", "AN  - 1\nTI  - Gels\nAU  - A\nAB  - We dried gels.\n", "references with tags"},
		{"a.txt", "a\tb\tc\n1\t2\t3\n4\t5\t6\n", "a table in which"},
		{"a.rtf", `{\rtf1 Gels}`, "RTF"},
		{"a.yml", "title: Gels", "YAML"},
		{"a.xml", `<tt xmlns="t"><body/></tt>`, "TTML captions; export SRT"},
	} {
		for _, marks := range []format.Marks{format.Words, format.Spans} {
			got := readStream(t, c.name, c.content, format.ReadOptions{Marks: marks})
			if got.Err == nil || !strings.Contains(got.Err.Error(), c.want) {
				t.Errorf("%q for %s: got %q, want %q", c.content, marks, got, c.want)
			}
		}
	}
	got := readStream(t, "a.txt", "TY  - JOUR\nAB  - Gels\n", format.ReadOptions{Marks: format.Words})
	if !got.Matches("stop: a.txt: ris is not read for...") {
		t.Errorf("got %q", got)
	}
	for _, prose := range []string{"Red, white, blue\nOne, two, three\nUp, up, away\n", "\t\tOne\n\t\tTwo\n\t\tThree\n", "<b><i>Go</i></b>"} {
		if got := readStream(t, "a.txt", prose, format.ReadOptions{Marks: format.Spans}); got.Err != nil {
			t.Errorf("%q: %v", prose, got.Err)
		}
	}
}

func TestASnapshotIsItsParts(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"manifest.json": `{"entries":[]}`,
		"part_0000.gz":  gzipped(`{"id":"W1","abstract_inverted_index":{"Gels":[0]}}`),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	read := func(opts format.ReadOptions) iter.Seq2[format.Record, error] {
		sources, err := List(dir, nil, opts)
		if err != nil {
			t.Fatal(err)
		}
		return Records(sources, nil, opts)
	}
	if got := formattest.Collect(t, format.ReadOptions{Marks: format.Spans}, read); !got.Matches("W1|Gels") {
		t.Errorf("got %q", got)
	}
}
