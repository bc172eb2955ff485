// Package pubmed reads PubMed XML, as E-utilities and the baseline files give it.
package pubmed

import (
	"cmp"
	"iter"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/xmltree"
)

// Format is PubMed XML. It is Binary because a file may declare an encoding that could not be detected.
var Format = format.Format{
	Name:       "pubmed",
	Summary:    "PubMed XML",
	Extensions: []string{".xml"},
	MediaType:  "application/xml",
	Binary:     true,
	Sniff:      schema.Sniff,
	Reads:      format.Spans | format.Keywords,
	Read:       read,
	Flags:      paper.Flags,
}

var schema = xmltree.Schema{
	Name:     "PubMed XML",
	Records:  []string{"PubmedArticle", "PubmedBookArticle", "MedlineCitation"},
	Wrappers: []string{"PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet"},
}

// read yields a record for each article or book chapter, with its PMID as the id. Each section of a structured
// abstract is a paragraph, without its label.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return schema.Read(in, opts, convert)
}

var markup xmltree.Markup = func(*xmltree.Node) xmltree.Role { return xmltree.Inline }

func convert(record *xmltree.Node) paper.Paper {
	citation := cmp.Or(record.First("MedlineCitation", "BookDocument"), record)
	article := cmp.Or(citation.First("Article"), citation)
	abstract := cmp.Or(article.First("Abstract"), citation.First("OtherAbstract@Language=eng", "OtherAbstract"))
	ids := cmp.Or(record.First("PubmedData/ArticleIdList"), citation.First("ArticleIdList"))
	p := paper.Paper{
		ID:       markup.Text(citation.First("PMID")),
		Title:    markup.Text(article.First("ArticleTitle", "VernacularTitle", "Book/BookTitle")),
		DOI:      markup.Text(cmp.Or(ids.First("ArticleId@IdType=doi"), article.First("ELocationID@EIdType=doi"))),
		Date:     markup.Text(article.First("Journal/JournalIssue/PubDate", "ArticleDate/Year", "Book/PubDate")),
		Journal:  markup.Text(article.First("Journal/Title")),
		Keywords: markup.Texts(citation.All("KeywordList/Keyword")),
		Abstract: markup.Paragraphs(abstract.All("AbstractText")...),
	}
	for _, author := range article.All("AuthorList/Author") {
		family, given := author.First("LastName", "CollectiveName"), author.First("ForeName", "Initials")
		p.Authors = append(p.Authors, paper.Name(markup.Text(family), markup.Text(given)))
	}
	p.Other.AddText("pmid", p.ID)
	p.Other.AddText("pmcid", markup.Text(ids.First("ArticleId@IdType=pmc")))
	if mesh := markup.Texts(citation.All("MeshHeadingList/MeshHeading/DescriptorName")); len(mesh) > 0 {
		p.Other.Add("mesh", mesh)
	}
	return p
}
