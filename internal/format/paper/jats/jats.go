// Package jats reads journal articles in JATS, the XML of PubMed Central and of most publishers.
package jats

import (
	"bytes"
	"cmp"
	"iter"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/xmltree"
)

// Format is JATS. It is Binary because a file may declare an encoding that could not be detected.
var Format = format.Format{
	Name:       "jats",
	Summary:    "articles in JATS XML",
	Extensions: []string{".xml", ".nxml", ".jats"},
	MediaType:  "application/jats+xml",
	Binary:     true,
	Sniff:      sniff,
	Reads:      format.Spans | format.Keywords,
	Read:       read,
	Flags:      paper.Flags,
}

var schema = xmltree.Schema{Name: "JATS", Records: []string{"article"}, Wrappers: []string{"pmc-articleset"}}

// sniff reports whether head starts a JATS file. HTML and DocBook have an article element too, and web services
// wrap it in elements of their own, so the root alone does not settle it.
func sniff(head []byte) bool {
	decoded := format.DecodeHead(head, "")
	for _, sign := range []string{"<front", "<pmc-articleset", "//NLM//DTD J", " article-type=", " dtd-version="} {
		if bytes.Contains(decoded, []byte(sign)) {
			return schema.Sniff(head) ||
				xmltree.Schema{Wrappers: []string{"OAI-PMH", "articles", "response"}}.Sniff(head)
		}
	}
	return false
}

// read yields a record for each article: its abstracts, body and captions, without tables, displayed formulas,
// back matter and peer reviews.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return schema.Read(in, opts, convert)
}

var markup xmltree.Markup = func(n *xmltree.Node) xmltree.Role {
	switch n.Name {
	case "p", "sec", "title", "list-item", "def-item", "term", "disp-quote", "statement", "verse-line", "attrib":
		return xmltree.Block
	case "fig", "fig-group", "table-wrap", "boxed-text", "fn", "supplementary-material", "media":
		return xmltree.Aside
	case "label", "object-id", "table", "array", "disp-formula", "code", "preformat", "ref-list", "permissions",
		"alt-text", "long-desc", "sec-meta", "break", "contrib-group":
		return xmltree.Omitted
	case "xref":
		return xmltree.Citation
	}
	return xmltree.Inline
}

// englishAbstracts returns the translations into English, which is the language of an element that names none.
func englishAbstracts(article *xmltree.Node) []*xmltree.Node {
	isEnglish := func(n *xmltree.Node) bool {
		return strings.HasPrefix(strings.ToLower(cmp.Or(n.Attr("lang"), "en")), "en")
	}
	var found []*xmltree.Node
	for _, abstract := range article.All("front/article-meta/trans-abstract") {
		if isEnglish(abstract) {
			found = append(found, abstract)
		}
	}
	for _, translation := range article.All("sub-article@article-type=translation") {
		if isEnglish(translation) && found == nil {
			found = append(translation.All("front-stub/abstract"), translation.All("front/article-meta/abstract")...)
		}
	}
	return found
}

func convert(article *xmltree.Node) paper.Paper {
	front := article.First("front/article-meta")
	journal := article.First("front/journal-meta")
	id := func(kind string) string { return markup.Text(front.First("article-id@pub-id-type=" + kind)) }
	p := paper.Paper{
		Title:    markup.Text(front.First("title-group/article-title")),
		DOI:      id("doi"),
		Date:     markup.Text(front.First("pub-date/year")),
		Journal:  markup.Text(journal.First("journal-title-group/journal-title", "journal-title")),
		Keywords: markup.Texts(front.All("kwd-group/kwd")),
		Abstract: markup.Paragraphs(append(englishAbstracts(article), front.All("abstract")...)...),
		Body:     markup.Paragraphs(article.First("body"), article.First("floats-group", "floats-wrap")),
	}
	for _, contrib := range front.All("contrib-group/contrib") {
		if kind := contrib.Attr("contrib-type"); kind == "author" || kind == "" {
			name := contrib.First("name", "name-alternatives/name", "string-name", "collab")
			family, given := cmp.Or(name.First("surname"), name), name.First("given-names")
			p.Authors = append(p.Authors, paper.Name(markup.Text(family), markup.Text(given)))
		}
	}
	pmcid := cmp.Or(id("pmcid"), id("pmc"))
	if pmcid != "" && pmcid[0] != 'P' {
		pmcid = "PMC" + pmcid
	}
	p.ID = cmp.Or(pmcid, p.DOI, id("pmid"))
	p.Other.AddText("translated_title", markup.Text(front.First("title-group/trans-title-group/trans-title")))
	p.Other.AddText("pmid", id("pmid"))
	p.Other.AddText("pmcid", pmcid)
	return p
}
