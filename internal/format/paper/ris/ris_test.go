package ris

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/papertest"
)

type record = papertest.Record

var read, readMEDLINE = Format.Read, MEDLINE.Read

const sample = `Provider: a database

TY  - JOUR
TI  - Fixing CO<sub>2</sub>
AU  - The Salient project
AB  - We measured the
UV - visible spectra of
   PET- and X-ray gels.
N1  - 
KW  - gel
foam
PY  - 2020/03/01/
DO  - 10.5555/1
UR  - a
UR  - b
ER  - 

TY  - BOOK
T1  - No abstract
AB  -
TY  - JOUR
ID  - third
N2  - One.

Two.
ER  -`

func TestRead(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		papertest.Check(t, read, strings.ReplaceAll(sample, "\n", newline),
			record{
				ID:   "10.5555/1",
				Text: "We measured the UV - visible spectra of PET- and X-ray gels.",
				Meta: `{"title":"Fixing CO2","doi":"10.5555/1","year":2020,"authors":["The Salient project"],"keywords":["gel","foam"],"TY":"JOUR","UR":["a","b"]}`,
			},
			record{Meta: `{"title":"No abstract","TY":"BOOK"}`},
			record{ID: "third", Text: "One.\n\nTwo.", Meta: `{"TY":"JOUR"}`})
	}
	papertest.Check(t, read, "TY - JOUR\nAB - Unpadded.\nER -", record{Text: "Unpadded.", Meta: `{"TY":"JOUR"}`})
	papertest.Check(
		t,
		read,
		"TY  - JOUR\nAB\u00a0\u00a0–\u00a0Pasted.\nER  -",
		record{Text: "Pasted.", Meta: `{"TY":"JOUR"}`},
	)
	papertest.Check(t, read, "plain words", record{Err: `no line starts with "TY  -"`})
}

const citations = `
PMID- 1
DP  - 2019 Nov
TI  - Fixing carbon
      dioxide.
LID - S01 [pii]
LID - 10.5555/1 [doi]
AB  - We fix it
      in situ.

PMID- 2
`

func TestReadMEDLINE(t *testing.T) {
	papertest.Check(
		t,
		readMEDLINE,
		citations,
		record{
			ID:   "1",
			Text: "We fix it in situ.",
			Meta: `{"title":"Fixing carbon dioxide.","doi":"10.5555/1","year":2019,"pmid":"1","LID":["S01 [pii]","10.5555/1 [doi]"]}`,
		},
		record{ID: "2", Meta: `{"pmid":"2"}`},
	)
}

func TestWhatStandsBetweenRecordsIsNoRecord(t *testing.T) {
	const ovid = "1.\nTY  - JOUR\nN2  - Zinc.\nER  -\n\nC1  - Database: Embase\nSearch Strategy:\n\n2.\n" +
		"TY  - JOUR\nN2  - Silver.\nL3  - 10.5555/2\nER  -\nN1  - The end"
	papertest.Check(t, read, ovid, record{Text: "Zinc.", Meta: `{"TY":"JOUR"}`},
		record{ID: "10.5555/2", Text: "Silver.", Meta: `{"doi":"10.5555/2","TY":"JOUR","L3":"10.5555/2"}`})
	papertest.Check(t, read, "AB  - No type.\nER  -", record{Text: "No type."})
}

func TestAFileThatIsCutShort(t *testing.T) {
	const open, meta = "TY  - JOUR\nAB  - We grew fil", `{"TY":"JOUR"}`
	papertest.Check(t, read, open, record{Meta: meta, Err: "in:1: the file is cut short"})
	papertest.Check(t, WebOfScience.Read, "PT J\nAB We grew fil", record{Meta: `{"PT":"J"}`, Err: "cut short"})
	papertest.Check(t, WebOfScience.Read, "TI\tAB\tUT\nGels\tWe gr", record{Meta: `{"title":"Gels"}`, Err: "cut short"})
	// A file whose records never end with ER is whole without it.
	whole := record{Text: "We grew fil", Meta: meta}
	papertest.Check(t, read, open+"\n"+open, whole, whole)
}

const (
	wosLines = "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU One, A\n   Two, B\nTI Gels\nSO Letters\n" +
		"DE sol; silica\n   gel\nID OXIDE\nAB We dried\n   gels.\nPY 2021\nDI 10.5555/1\nUT WOS:1\nER\n\nEF\n"
	wosTable = "PT\tAU\tTI\tSO\tDE\tID\tAB\tPY\tDI\tUT\n" +
		"J\t\"One, A; Two, B\"\tGels\tLetters\tsol; silica gel\tOXIDE\tWe dried gels.\t2021\t10.5555/1\tWOS:1\t\n"
	endnoteLines = "%0 Journal Article\n%A One, A\n%A Two, B\n%T Gels\n%J Letters\n%D 2021\n%K sol\nsilica gel\n" +
		"%X We dried\ngels.\n%R doi:10.5555/1\n\n"
	refworksLines = "RT Journal Article\nA1 One, A\nA1 Two, B\nT1 Gels\nJF Letters\nYR 2021\nK1 sol\nK1 silica gel\n" +
		"AB We dried gels.\nDO 10.5555/1\n\n"
)

func TestEveryDialectGivesTheSamePaper(t *testing.T) {
	const common = `{"title":"Gels","doi":"10.5555/1","year":2021,"authors":["One, A","Two, B"],"journal":"Letters",` +
		`"keywords":["sol","silica gel"],`
	for _, c := range []struct {
		format          format.Format
		file, id, other string
	}{
		{WebOfScience, wosLines, "WOS:1", `"PT":"J","ID":"OXIDE"}`},
		{WebOfScience, wosTable, "WOS:1", `"PT":"J","ID":"OXIDE"}`},
		{EndNote, endnoteLines, "10.5555/1", `"%0":"Journal Article","%R":"doi:10.5555/1"}`},
		{RefWorks, refworksLines, "10.5555/1", `"RT":"Journal Article"}`},
	} {
		if !c.format.Sniff([]byte(c.file)) {
			t.Errorf("%s does not know %q", c.format.Name, c.file)
		}
		want := record{ID: c.id, Text: "We dried gels.", Meta: common + c.other}
		papertest.Check(t, c.format.Read, c.file+"\ufeff"+c.file, want, want)
	}
	papertest.Check(t, EndNote.Read, "%X One.\n\n%X Two.", record{Text: "One."}, record{Text: "Two."})
	if prose := []byte("RT if you agree\nPT is hard\nOK then"); RefWorks.Sniff(prose) || WebOfScience.Sniff(prose) {
		t.Error("prose is taken for tagged lines")
	}
}

func FuzzRead(f *testing.F) {
	sniff, read := papertest.Any(Format, MEDLINE, WebOfScience, EndNote, RefWorks)
	papertest.Fuzz(f, sniff, read, sample, citations, wosLines, wosTable, endnoteLines, refworksLines)
}
