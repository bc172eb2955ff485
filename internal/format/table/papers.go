package table

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/bibtex"
	"github.com/salient/salient/internal/format/doccano"
	"github.com/salient/salient/internal/format/jats"
	"github.com/salient/salient/internal/format/labelstudio"
	"github.com/salient/salient/internal/format/openalex"
	"github.com/salient/salient/internal/format/pdf"
	"github.com/salient/salient/internal/format/pubmed"
	"github.com/salient/salient/internal/format/ris"
	"github.com/salient/salient/internal/format/tei"
	"github.com/salient/salient/text"
)

var keyphraseJob = []text.Job{text.Keyphrases}

// The XML formats are Binary because a file may declare an encoding that could not be detected.
var papers = []format.Format{
	{
		Name: "pdf", Summary: "a paper as PDF", Extensions: []string{".pdf"}, MediaType: "application/pdf",
		Binary: true, Sniff: pdf.Sniff, Reads: keyphraseJob, Read: pdf.Read,
	},
	{
		Name: "pubmed", Summary: "PubMed XML", Extensions: []string{".xml"}, MediaType: "application/xml",
		Binary: true, Sniff: pubmed.Sniff, Reads: keyphraseJob, Read: pubmed.Read,
	},
	{
		Name: "tei", Summary: "TEI XML from GROBID", Extensions: []string{".xml", ".tei"}, MediaType: "application/tei+xml",
		Binary: true, Sniff: tei.Sniff, Reads: keyphraseJob, Read: tei.Read,
	},
	{
		Name: "jats", Summary: "articles in JATS XML", Extensions: []string{".xml", ".nxml", ".jats"}, MediaType: "application/jats+xml",
		Binary: true, Sniff: jats.Sniff, Reads: keyphraseJob, Read: jats.Read,
	},
	{
		Name: "bibtex", Summary: "BibTeX or BibLaTeX entries", Extensions: []string{".bib", ".bibtex"}, MediaType: "application/x-bibtex",
		Sniff: bibtex.Sniff, Reads: keyphraseJob, Read: bibtex.Read,
	},
	{
		Name: "ris", Summary: "RIS references", Extensions: []string{".ris"}, MediaType: "application/x-research-info-systems",
		Sniff: ris.Sniff, Reads: keyphraseJob, Read: ris.Read,
	},
	{
		Name: "medline", Summary: "citations as PubMed saves them", Extensions: []string{".nbib", ".medline"}, MediaType: "application/nbib",
		Sniff: ris.SniffMEDLINE, Reads: keyphraseJob, Read: ris.ReadMEDLINE,
	},
	{
		Name: "openalex", Summary: "works from OpenAlex", Extensions: []string{".jsonl", ".ndjson", ".json"}, MediaType: "application/json",
		Sniff: openalex.Sniff, Reads: keyphraseJob, Read: openalex.Read,
	},
	{
		Name: "doccano", Summary: "pre-annotations for doccano", Extensions: []string{".jsonl"}, MediaType: "application/jsonl",
		Writes: keyphraseJob, NewWriter: doccano.NewWriter,
	},
	{
		Name: "labelstudio", Summary: "pre-annotations for Label Studio", Extensions: []string{".json"}, MediaType: "application/json",
		Writes: keyphraseJob, NewWriter: labelstudio.NewWriter,
	},
}
