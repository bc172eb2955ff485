package jats

import (
	"testing"

	"github.com/salient/salient/internal/format/paper/papertest"
)

const sample = `<article xmlns:mml="http://www.w3.org/1998/Math/MathML"><front>
<journal-meta><journal-title-group><journal-title>Gel Letters</journal-title></journal-title-group></journal-meta>
<article-meta>
  <article-id pub-id-type="pmc">7</article-id><article-id pub-id-type="doi">10.5555/1</article-id>
  <title-group><article-title>Gels <italic>in situ</italic></article-title></title-group>
  <contrib-group><contrib contrib-type="author"><collab>The Salient project</collab></contrib><contrib contrib-type="editor"><collab>A board</collab></contrib></contrib-group>
  <pub-date><day>1</day><year>2020</year></pub-date>
  <abstract><sec><title>Aim</title><p>We fix CO<sub>2</sub>&nbsp;fast.</p></sec></abstract>
  <kwd-group><kwd>gel</kwd></kwd-group>
</article-meta></front>
<body><sec><label>1</label><title>Method</title>
  <p>Silica<sup><xref ref-type="bibr">3</xref></sup> <fig><label>Fig. 1</label><caption><p>The cell.</p></caption></fig> sets at
    <inline-formula><tex-math>T_c</tex-math></inline-formula>.<disp-formula>x=1</disp-formula></p>
  <table-wrap><caption><title>Yields</title></caption><table><tr><td>9</td></tr></table></table-wrap>
</sec></body>
<back><ref-list><ref><article-title>Cited work</article-title></ref></ref-list></back>
<sub-article><body><p>A review.</p></body></sub-article></article>`

func TestRead(t *testing.T) {
	want := papertest.Record{
		ID:   "PMC7",
		Text: "Aim\n\nWe fix CO2\u00a0fast.\n\nMethod\n\nSilica [3] sets at $T_c$.\n\nThe cell.\n\nYields",
		Meta: `{"title":"Gels in situ","doi":"10.5555/1","year":2020,"authors":["The Salient project"],"journal":"Gel Letters","keywords":["gel"],"pmcid":"PMC7"}`,
	}
	papertest.Check(t, read, sample, want)
	papertest.Check(t, read, "<pmc-articleset>"+sample+"<article/></pmc-articleset>", want, papertest.Record{})
}

func TestTheEnglishAbstractIsReadFirst(t *testing.T) {
	const start = `<article xml:lang="pt"><front><article-meta><abstract><p>Manga.</p></abstract>` +
		`<trans-abstract xml:lang="fr"><p>Mangue.</p></trans-abstract>`
	for _, end := range []string{
		`<trans-abstract xml:lang="en"><p>Mango.</p></trans-abstract></article-meta></front></article>`,
		`</article-meta></front><sub-article article-type="translation" xml:lang="EN">` +
			`<front-stub><abstract><p>Mango.</p></abstract></front-stub></sub-article></article>`,
	} {
		papertest.Check(t, read, start+end, papertest.Record{Text: "Mango.\n\nManga."})
	}
}

func FuzzRead(f *testing.F) { papertest.Fuzz(f, sniff, read, sample) }
