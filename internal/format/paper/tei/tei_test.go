package tei

import (
	"testing"

	"github.com/salient/salient/internal/format/paper/papertest"
)

const sample = `<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
  <titleStmt><title level="a" type="main">Gels</title></titleStmt>
  <publicationStmt><date type="published" when="2020-03-01"/></publicationStmt>
  <sourceDesc><biblStruct><monogr><title level="j">Gel Letters</title></monogr>
    <idno type="MD5">00</idno><idno type="DOI">10.5555/1</idno></biblStruct></sourceDesc></fileDesc>
  <profileDesc><textClass><keywords><term>gel</term></keywords></textClass>
    <abstract><div><p><s>We fix CO<hi rend="subscript">2</hi>.</s><s>It stays.</s></p></div></abstract></profileDesc></teiHeader>
<text><body>
  <div><head n="1">Method</head><p>Silica <ref type="bibr" target="#b0">[1]</ref> sets.</p><formula xml:id="formula_0">x = 1<label>(1)</label></formula></div>
  <figure type="table"><head>Table 1</head><label>1</label><figDesc>Yields.</figDesc><table><row><cell>9</cell></row></table></figure>
  <note place="foot">A footnote.</note>
</body><back><div><listBibl><biblStruct><idno type="DOI">10.5555/cited</idno></biblStruct></listBibl></div></back></text></TEI>`

func TestRead(t *testing.T) {
	papertest.Check(t, read, sample, papertest.Record{
		ID:   "10.5555/1",
		Text: "We fix CO2. It stays.\n\nMethod\n\nSilica [1] sets.\n\nTable 1\n\nYields.\n\nA footnote.",
		Meta: `{"title":"Gels","doi":"10.5555/1","year":2020,"journal":"Gel Letters","keywords":["gel"]}`,
	})
}

func FuzzRead(f *testing.F) { papertest.Fuzz(f, Format.Sniff, read, sample) }
