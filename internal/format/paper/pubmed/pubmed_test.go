package pubmed

import (
	"testing"

	"github.com/salient/salient/internal/format/paper/papertest"
)

const sample = `<?xml version="1.0"?>
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">1</PMID>
  <Article>
    <Journal><JournalIssue><PubDate><MedlineDate>2019 Nov-Dec</MedlineDate></PubDate></JournalIssue><Title>Gel Letters</Title></Journal>
    <ArticleTitle>Fixing CO<sub>2</sub>.</ArticleTitle>
    <Abstract>
      <AbstractText Label="AIM">We fix CO<sub>2</sub> <i>in situ</i>.</AbstractText>
      <AbstractText Label="RESULT">It stays (p &lt; 0.05).</AbstractText>
      <CopyrightInformation>All rights reserved.</CopyrightInformation>
    </Abstract>
    <AuthorList><Author><CollectiveName>The Salient project</CollectiveName></Author></AuthorList>
  </Article>
  <MeshHeadingList><MeshHeading><DescriptorName>Gels</DescriptorName></MeshHeading></MeshHeadingList>
  <CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation><PubmedData>
  <ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
  <ArticleIdList><ArticleId IdType="doi">10.5555/1</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>2</PMID><Article><ArticleTitle>No abstract</ArticleTitle></Article></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>Gels</BookTitle><PubDate><Year>2001</Year><Month>05</Month></PubDate></Book>
  <Abstract><AbstractText>A book.</AbstractText></Abstract></BookDocument></PubmedBookArticle>
<DeleteCitation><PMID>4</PMID></DeleteCitation>
</PubmedArticleSet>`

func TestRead(t *testing.T) {
	papertest.Check(t, read, sample,
		papertest.Record{
			ID:   "1",
			Text: "We fix CO2 in situ.\n\nIt stays (p < 0.05).",
			Meta: `{"title":"Fixing CO2.","doi":"10.5555/1","year":2019,"authors":["The Salient project"],"journal":"Gel Letters","pmid":"1","mesh":["Gels"]}`,
		},
		papertest.Record{ID: "2", Meta: `{"title":"No abstract","pmid":"2"}`},
		papertest.Record{ID: "3", Text: "A book.", Meta: `{"title":"Gels","year":2001,"pmid":"3"}`})
}

func FuzzRead(f *testing.F) { papertest.Fuzz(f, Format.Sniff, read, sample) }
