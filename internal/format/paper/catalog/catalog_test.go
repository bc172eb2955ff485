package catalog

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/papertest"
)

type record = papertest.Record

var read = OpenAlex.Read

const (
	full = `{"id":"W1","doi":"https://doi.org/10.5555/1","title":"<i>Gels</i>","publication_year":2020,` +
		`"primary_location":{"source":{"display_name":"Gel Letters"}},"abstract_inverted_index":{"the":[0,3],"gel":[1],"coats":[2],"wire":[4]}}`
	bare = `{"id":"W2","doi":null,"abstract_inverted_index":null}`
	page = `{"meta":{"count":2},"results":[` + full + ",\n" + bare + `]}`
)

func TestEveryShapeOfFile(t *testing.T) {
	want := []record{
		{
			ID:   "W1",
			Text: "the gel coats the wire",
			Meta: `{"title":"Gels","doi":"https://doi.org/10.5555/1","year":2020,"journal":"Gel Letters",` +
				`"publication_year":2020,"primary_location":{"source":{"display_name":"Gel Letters"}}}`,
		},
		{ID: "W2", Meta: `{"doi":null}`},
	}
	papertest.Check(t, read, full+"\n"+bare, want...)
	papertest.Check(t, read, "["+full+","+bare+"]", want...)
	papertest.Check(t, read, "{\n  "+full[1:], want[0])
	papertest.Check(t, read, "{\n  "+page[1:], want...)
	papertest.Check(t, read, strings.Repeat(strings.ReplaceAll(page, "\n", "")+"\n", 2), append(want, want...)...)
	papertest.Check(t, read, `{"meta":{"count":0},"results":[]}`)
}

func TestOddIndexes(t *testing.T) {
	for index, want := range map[string]record{
		`{"far":[9000000000000],"b":[1.0],"a":["1"],"first":[-1]}`: {Text: "first a b far"},
		`"{\"quoted\":[0]}"`: {Text: "quoted"},
		`NaN`:                {},
		`{}`:                 {},
		`{"a":"0"}`:          {Err: "in:1: abstract_inverted_index is not"},
		`{"` + strings.Repeat("w", 10_000) + `":[` + strings.Repeat("0,", 3000) + `0]}`: {Err: "limit of 20 MB"},
	} {
		papertest.Check(t, read, `{"abstract_inverted_index":`+index+`}`, want)
	}
}

func TestABadLineSpoilsNoOther(t *testing.T) {
	papertest.Check(t, read, "{\"id\":\"a\"}\n{\"id\":\nnull\n{\"id\":\"b\"}",
		record{ID: "a"}, record{Err: "in:2: not valid JSON"}, record{Err: "in:3: the work is not"}, record{ID: "b"})
}

const (
	crossrefWork = `{"DOI":"10.5555/1","title":["Gels"],"container-title":["Letters"],"issued":{"date-parts":[[2021,3]]},` +
		`"author":[{"given":"A","family":"One"},{"name":"Two"}],"abstract":"<jats:p>We dried gels.</jats:p>"}`
	europePage = `{"hitCount":1,"resultList":{"result":[{"id":"7","doi":"10.5555/1","title":"Gels","pubYear":"2021",` +
		`"journalInfo":{"journal":{"title":"Letters"}},"authorList":{"author":[{"firstName":"A","lastName":"One"},` +
		`{"collectiveName":"Two"}]},"keywordList":{"keyword":["sol","gel"]},"abstractText":"We dried <i>gels</i>."}]}}`
	cslItem = `{"id":"one21","type":"article-journal","title":"Gels","DOI":"10.5555/1","container-title":"Letters",` +
		`"issued":{"raw":"March 2021"},"author":[{"family":"One","given":"A"},{"literal":"Two"}],"keyword":"sol, gel",` +
		`"abstract":"We dried gels."}`

	arxivFeed = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:a="a"><title>Query</title><entry><id>abs/1</id>` +
		`<published>2021-03-01</published><title>Gels</title><summary> We dried` + "\n" + `gels. </summary>` +
		`<author><name>One, A</name></author><author><name>Two</name></author><a:doi>10.5555/1</a:doi>` +
		`<a:journal_ref>Letters</a:journal_ref></entry></feed>`
	endnoteLibrary = `<xml><records><record><rec-number>4</rec-number><contributors><authors><author>One, A</author>` +
		`<author>Two</author></authors></contributors><titles><title><style>Gels</style></title>` +
		`<secondary-title>Letters</secondary-title></titles><keywords><keyword>sol</keyword><keyword>gel</keyword>` +
		`</keywords><dates><year>2021</year></dates><electronic-resource-num>10.5555/1</electronic-resource-num>` +
		`<abstract><style>We dried </style><style face="italic">gels</style>.</abstract></record></records></xml>`
	zoteroLibrary = `<rdf:RDF xmlns:z="http://www.zotero.org/namespaces/export#"><bib:Article rdf:about="#item_1">` +
		`<z:itemType>journalArticle</z:itemType><dcterms:isPartOf rdf:resource="urn:issn:0"/><bib:authors><rdf:Seq>` +
		`<rdf:li><foaf:Person><foaf:surname>One</foaf:surname><foaf:givenName>A</foaf:givenName></foaf:Person></rdf:li>` +
		`<rdf:li><foaf:Person><foaf:surname>Two</foaf:surname></foaf:Person></rdf:li></rdf:Seq></bib:authors>` +
		`<dc:subject>sol</dc:subject><dc:subject><z:AutomaticTag><rdf:value>gel</rdf:value></z:AutomaticTag></dc:subject>` +
		`<dc:title>Gels</dc:title><dcterms:abstract>We dried gels.</dcterms:abstract><dc:date>2021</dc:date></bib:Article>` +
		`<bib:Memo rdf:about="#item_2"><rdf:value>A note</rdf:value></bib:Memo>` +
		`<bib:Journal rdf:about="urn:issn:0"><dc:title>Letters</dc:title><dc:identifier>DOI 10.5555/1</dc:identifier></bib:Journal>` +
		`<z:Attachment><z:itemType>attachment</z:itemType><dc:title>PDF</dc:title></z:Attachment>` +
		`<z:Collection><dc:title>To read</dc:title></z:Collection></rdf:RDF>`
)

func TestEveryDialectGivesTheSamePaper(t *testing.T) {
	const (
		common   = `{"title":"Gels","doi":"10.5555/1","year":2021,"authors":["One, A","Two"],"journal":"Letters"`
		keywords = `,"keywords":["sol","gel"]`
	)
	for _, c := range []struct {
		format         format.Format
		file, id, meta string
	}{
		{Crossref, crossrefWork, "10.5555/1", common},
		{Crossref, `{"message-type":"work","message":` + crossrefWork + `}`, "10.5555/1", common},
		{Crossref, `{"message-type":"work-list","message":{"items":[` + crossrefWork + `]}}`, "10.5555/1", common},
		{EuropePMC, europePage, "7", common + keywords},
		{CSL, "[" + cslItem + "]", "one21", common + keywords},
		{ArXiv, arxivFeed, "abs/1", common},
		{EndNoteXML, endnoteLibrary, "4", common + keywords},
		{Zotero, zoteroLibrary, "#item_1", common + keywords},
	} {
		if !c.format.Sniff([]byte(c.file)) {
			t.Errorf("%s does not know %s", c.format.Name, c.file)
		}
		got := papertest.Collect(c.format.Read(papertest.Open(c.file)))
		if len(got) != 1 || got[0].ID != c.id || got[0].Text != "We dried gels." ||
			!strings.HasPrefix(got[0].Meta, c.meta) {
			t.Errorf("%s gives %+v", c.format.Name, got)
		}
	}
	papertest.Check(
		t,
		ArXiv.Read,
		`<feed><entry><id>http://arxiv.org/api/errors#id</id><summary>bad id</summary></entry></feed>`,
		record{ID: "http://arxiv.org/api/errors#id", Err: "arXiv refused the query: bad id"},
	)
}

func TestAMissingAbstractIsCounted(t *testing.T) {
	for file, f := range map[string]format.Format{bare: OpenAlex, `[{"id":"a","type":"book","title":"T"}]`: CSL} {
		in, opts := papertest.Open(file)
		warning := ""
		opts.Warn = func(s string) { warning = s }
		if got := papertest.Collect(f.Read(in, opts)); got[0].Err != "" ||
			!strings.Contains(warning, "no abstract in 1 of 1") {
			t.Errorf("%s gives %v and the warning %q", f.Name, got, warning)
		}
	}
}

func FuzzRead(f *testing.F) {
	sniff, read := papertest.Any(OpenAlex, Crossref, EuropePMC, CSL, ArXiv, EndNoteXML, Zotero)
	papertest.Fuzz(f, sniff, read,
		full+"\n"+bare, page, crossrefWork, europePage, cslItem, arxivFeed, endnoteLibrary, zoteroLibrary)
}
