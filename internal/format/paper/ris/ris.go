// Package ris reads the formats in which each field is a tagged line: RIS, which reference managers and databases
// export, and those of PubMed, Web of Science, EndNote and RefWorks. Each is a row of a table. It also writes RIS.
package ris

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// The formats.
var (
	Format       = withWriter(ris.format("ris", "RIS references", "application/x-research-info-systems", ".ris"))
	MEDLINE      = medline.format("medline", "citations as PubMed saves them", "application/nbib", ".nbib", ".medline")
	WebOfScience = wos.format("wos", wos.name, "application/x-inst-for-scientific-info", ".ciw", ".isi")
	EndNote      = endnote.format("endnote", "EndNote's tagged text", "application/x-endnote-refer", ".enw")
	RefWorks     = refworks.format("refworks", "RefWorks' tagged text", "text/x-refworks", ".refworks")
)

var (
	ris = dialect{
		name: "RIS", cut: cutDashed, example: "TY  -", first: "TY", last: "ER",
		lists: "KW", // EndNote tags only the first
		fields: paper.Fields{
			ID: "ID", Title: "TI T1", DOI: "DO", Links: "L3 DI M3", Date: "PY Y1 DA", Journal: "JF T2 JO JA",
			Authors: "AU A1", Keywords: "KW", Abstract: "AB N2",
		},
	}
	medline = dialect{
		name: "MEDLINE", cut: cutDashed, example: "PMID-", first: "PMID", idName: "pmid",
		fields: paper.Fields{
			ID: "PMID", Title: "TI BTI", Links: "LID AID", Date: "DP", Journal: "JT TA",
			Authors: "FAU AU CN", Keywords: "OT", Abstract: "AB OAB",
		},
	}
	// Here ID holds the keywords that the database itself derives.
	wos = dialect{
		name: "a Web of Science export", cut: cutBare, example: "PT J", first: "PT", last: "ER", hasTables: true,
		kinds: []string{"J", "B", "S", "P", "C", "R"},
		lists: "AU AF BA BF BE CA GP C1 CR",
		fields: paper.Fields{
			ID: "UT", Title: "TI", DOI: "DI", Date: "PY EA", Journal: "SO",
			Authors: "AF AU CA GP", Keywords: "DE", Abstract: "AB",
		},
	}
	endnote = dialect{
		name: "EndNote's tagged text", cut: cutPercent, example: "%0", first: "%0", lists: "%K",
		fields: paper.Fields{
			ID: "%F", Title: "%T", Links: "%R %U", Date: "%D %8", Journal: "%J %B",
			Authors: "%A", Keywords: "%K", Abstract: "%X",
		},
	}
	refworks = dialect{
		name: "RefWorks' tagged text", cut: cutBare, example: "RT Journal Article", first: "RT",
		kinds: []string{"Journal", "Book", "Conference", "Dissertation", "Generic", "Report", "Web", "Newspaper"},
		fields: paper.Fields{
			ID: "ID", Title: "T1", DOI: "DO", Date: "YR FD", Journal: "JF JO",
			Authors: "A1", Keywords: "K1", Abstract: "AB",
		},
	}
)

// dialect is a format of tagged lines.
type dialect struct {
	name, example string // for messages; the example starts a record
	cut           cutter
	first, last   string   // the tags that start and end a record
	kinds         []string // the first word of the first tag's value, where the tag alone might be prose
	lists         string   // the tags that have a value on each of their lines
	fields        paper.Fields
	idName        string // under which the id is also in meta
	hasTables     bool   // it may also be a table with tabs, with the tags as its header
}

func (d dialect) format(name, summary, mediaType string, extensions ...string) format.Format {
	return format.Format{
		Name:       name,
		Summary:    summary,
		Extensions: extensions,
		MediaType:  mediaType,
		Sniff:      d.sniff,
		Reads:      format.Spans | format.Keywords,
		Read:       d.read,
		Flags:      paper.Flags,
	}
}
