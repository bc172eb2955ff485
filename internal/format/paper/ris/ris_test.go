package ris

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format/paper/papertest"
)

type record = papertest.Record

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
				ID: "10.5555/1", Text: "We measured the UV - visible spectra of PET- and X-ray gels.",
				Meta: `{"title":"Fixing CO2","doi":"10.5555/1","year":2020,"authors":["The Salient project"],"keywords":["gel","foam"],"TY":"JOUR","UR":["a","b"]}`,
			},
			record{Meta: `{"title":"No abstract","TY":"BOOK"}`},
			record{ID: "third", Text: "One.\n\nTwo.", Meta: `{"TY":"JOUR"}`})
	}
	papertest.Check(t, read, "TY - JOUR\nAB - Unpadded.\nER -", record{Text: "Unpadded.", Meta: `{"TY":"JOUR"}`})
	papertest.Check(t, read, "TY  - JOUR\nAB\u00a0\u00a0–\u00a0Pasted.\nER  -", record{Text: "Pasted.", Meta: `{"TY":"JOUR"}`})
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
	papertest.Check(t, readMEDLINE, citations,
		record{ID: "1", Text: "We fix it in situ.", Meta: `{"title":"Fixing carbon dioxide.","doi":"10.5555/1","year":2019,"pmid":"1","LID":["S01 [pii]","10.5555/1 [doi]"]}`},
		record{ID: "2", Meta: `{"pmid":"2"}`})
}

func FuzzRead(f *testing.F)        { papertest.Fuzz(f, sniff, read, sample) }
func FuzzReadMEDLINE(f *testing.F) { papertest.Fuzz(f, sniffMEDLINE, readMEDLINE, citations) }
