// Package ris reads the two formats in which each field is a tagged line: RIS, which reference managers and
// databases export, and MEDLINE, which PubMed saves as .nbib or .txt.
package ris

import (
	"cmp"
	"iter"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// Format is RIS.
var Format = format.Format{
	Name: "ris", Summary: "RIS references", Extensions: []string{".ris"}, MediaType: "application/x-research-info-systems",
	Sniff: sniff, Reads: format.Spans | format.Keywords, Read: read, Flags: paper.Flags,
}

// MEDLINE is PubMed's tagged text.
var MEDLINE = format.Format{
	Name: "medline", Summary: "citations as PubMed saves them", Extensions: []string{".nbib", ".medline"}, MediaType: "application/nbib",
	Sniff: sniffMEDLINE, Reads: format.Spans | format.Keywords, Read: readMEDLINE, Flags: paper.Flags,
}

var (
	ris     = dialect{name: "RIS", first: "TY", last: "ER", convert: fromRIS}
	medline = dialect{name: "MEDLINE", first: "PMID", convert: fromMEDLINE}
)

// sniff reports whether head starts a RIS file.
func sniff(head []byte) bool { return ris.sniff(head) }

// read yields a record for each reference of a RIS file. Its id is the ID field, or else the DOI.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return ris.read(in, opts)
}

// sniffMEDLINE reports whether head starts a MEDLINE file.
func sniffMEDLINE(head []byte) bool { return medline.sniff(head) }

// readMEDLINE yields a record for each citation of a MEDLINE file, with its PMID as the id.
func readMEDLINE(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return medline.read(in, opts)
}

func fromRIS(e *entry) paper.Paper {
	p := paper.Paper{
		Title:    e.takeLine("TI", "T1"),
		DOI:      paper.Squeeze(strings.Join(e.take("DO"), " ")),
		Date:     e.takeLine("PY", "Y1", "DA"),
		Journal:  e.takeLine("JF", "T2", "JO", "JA"),
		Authors:  squeezeAll(e.take("AU", "A1")),
		Keywords: squeezeAll(strings.Split(strings.Join(e.take("KW"), "\n"), "\n")), // EndNote tags only the first
		Abstract: e.takeParagraphs("AB", "N2"),
	}
	p.ID = cmp.Or(e.takeLine("ID"), p.DOI)
	return p
}

func fromMEDLINE(e *entry) paper.Paper {
	p := paper.Paper{
		ID:       e.takeLine("PMID"),
		Title:    e.takeLine("TI", "BTI"),
		Date:     e.takeLine("DP"),
		Journal:  e.takeLine("JT", "TA"),
		Authors:  squeezeAll(e.take("FAU", "AU", "CN")),
		Keywords: squeezeAll(e.take("OT")),
		Abstract: e.takeParagraphs("AB", "OAB"),
	}
	for _, id := range append(e.values["LID"], e.values["AID"]...) {
		if doi, ok := strings.CutSuffix(paper.Squeeze(id.String()), " [doi]"); ok {
			p.DOI = doi
		}
	}
	p.Other.AddText("pmid", p.ID)
	return p
}
