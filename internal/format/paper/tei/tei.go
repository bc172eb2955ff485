// Package tei reads the TEI XML that GROBID makes from a PDF.
package tei

import (
	"cmp"
	"iter"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/xmltree"
)

// Format is TEI. It is Binary because a file may declare an encoding that could not be detected.
var Format = format.Format{
	Name:       "tei",
	Summary:    "TEI XML from GROBID",
	Extensions: []string{".xml", ".tei"},
	MediaType:  "application/tei+xml",
	Binary:     true,
	Sniff:      schema.Sniff,
	Reads:      format.Spans | format.Keywords,
	Read:       read,
	Flags:      paper.Flags,
}

var schema = xmltree.Schema{Name: "TEI", Records: []string{"TEI"}, Wrappers: []string{"teiCorpus"}}

// read yields a record for each paper: its abstract, body, captions and footnotes, without tables, displayed
// formulas and back matter.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return schema.Read(in, opts, convert)
}

var markup xmltree.Markup = func(n *xmltree.Node) xmltree.Role {
	switch n.Name {
	case "p", "div", "head", "item", "figDesc", "ab":
		return xmltree.Block
	case "figure", "note":
		return xmltree.Aside
	case "s": // GROBID puts no space between the sentences that it marks
		return xmltree.Spaced
	case "ref":
		return xmltree.Citation
	case "formula":
		if n.Attr("id") != "" || n.Attr("rend") == "display" { // GROBID gives every displayed formula an id
			return xmltree.Omitted
		}
	case "label", "table", "listBibl", "lb", "fw":
		return xmltree.Omitted
	}
	return xmltree.Inline
}

func convert(root *xmltree.Node) paper.Paper {
	file, profile := root.First("teiHeader/fileDesc"), root.First("teiHeader/profileDesc")
	source := file.First("sourceDesc/biblStruct")
	date := cmp.Or(file.First("publicationStmt/date"), source.First("monogr/imprint/date"))
	title := file.First("titleStmt/title@type=main", "titleStmt/title")
	doi := cmp.Or(source.First("idno@type=DOI", "analytic/idno@type=DOI"), file.First("publicationStmt/idno@type=DOI"))
	p := paper.Paper{
		Title:    cmp.Or(markup.Text(title), markup.Text(source.First("analytic/title"))),
		DOI:      markup.Text(doi),
		Date:     cmp.Or(date.Attr("when"), markup.Text(date)),
		Journal:  markup.Text(source.First("monogr/title@level=j")),
		Keywords: markup.Texts(profile.All("textClass/keywords/term")),
		Abstract: markup.Paragraphs(profile.All("abstract")...),
		Body:     markup.Paragraphs(root.First("text/body")),
	}
	p.ID = p.DOI
	for _, name := range source.All("analytic/author/persName") {
		given := strings.Join(markup.Texts(name.All("forename")), " ")
		p.Authors = append(p.Authors, paper.Name(markup.Text(name.First("surname")), given))
	}
	return p
}
