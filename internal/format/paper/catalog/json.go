// Package catalog reads the JSON and XML in which bibliographic services and reference managers list papers. Each
// format is a row of a table, which says how to know a file, where its records are, and what their fields are called.
package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/table/jsonl"
)

// The formats in JSON. Each may be lines, an array, a single record, or pages of an API's results.
var (
	OpenAlex = jsonDialect{
		signature: `"(?:abstract_inverted_index|db_response_time_ms)"\s*:|"id"\s*:\s*"https:\\?/\\?/openalex\.org\\?/W`,
		not:       `"(?:text|abstract)"\s*:\s*"`,
		pages:     "results",
		fields: paper.Fields{
			ID: "id", Title: "title display_name", DOI: "doi", Date: "publication_year publication_date",
			Journal: "primary_location.source.display_name", Authors: "authorships.author.display_name",
			Abstract: "abstract",
		},
		finish: rebuildAbstract,
	}.format("openalex", "works from OpenAlex")

	Crossref = jsonDialect{
		signature: `"message-type"\s*:\s*"work|"(?:is-referenced-by|reference)-count"\s*:|` +
			`(?s:"DOI"\s*:.*"title"\s*:\s*\[|"title"\s*:\s*\[.*"DOI"\s*:)`,
		pages: "message.items items message",
		fields: paper.Fields{
			Title: "title", DOI: "DOI", Date: "issued.date-parts published.date-parts", Journal: "container-title",
			Authors: "author", Abstract: "abstract",
		},
	}.format("crossref", "works from Crossref")

	EuropePMC = jsonDialect{
		signature: `"resultList"\s*:|"(?:authorString|pubYear)"\s*:`,
		pages:     "resultList.result result",
		fields: paper.Fields{
			ID: "id", Title: "title", DOI: "doi", Date: "pubYear", Journal: "journalInfo.journal.title journalTitle",
			Authors: "authorList.author", Keywords: "keywordList.keyword", Abstract: "abstractText",
		},
		finish: func(p *paper.Paper) {
			if names, ok := p.Other.At("authorString"); ok && p.Authors == nil {
				p.Authors = format.SplitList(strings.TrimSuffix(names.Text(), "."))
			}
		},
	}.format("europepmc", "results from Europe PMC")

	CSL = withWriter(jsonDialect{
		signature: `"type"\s*:\s*"(?:article-(?:journal|magazine|newspaper)|paper-conference)"|` +
			`"(?:date-parts|citation-key|container-title)"\s*:|"(?:author|editor)"\s*:\s*\[\s*\{\s*"family"`,
		pages: "items references",
		fields: paper.Fields{
			ID: "id citation-key", Title: "title", DOI: "DOI", Journal: "container-title",
			Date: "issued.date-parts issued.raw issued.literal issued", Authors: "author", Keywords: "keyword",
			Abstract: "abstract",
		},
		finish: func(p *paper.Paper) {
			if len(p.Keywords) == 1 {
				p.Keywords = format.SplitKeywords(p.Keywords[0])
			}
		},
		original: cslOriginal,
	}.format("csl", "CSL JSON, as Zotero and pandoc write it"))
)

// jsonDialect is a format of papers in JSON. Its fields are paths with dots, which lead through lists.
type jsonDialect struct {
	signature string // a pattern that the head of a file matches
	not       string // and one that it does not; by default, a field of text
	pages     string // the paths at which a page of results may have its records
	fields    paper.Fields
	finish    func(*paper.Paper) // does what the table cannot say; may be nil

	original func(record json.RawMessage) *paper.Original // nil if the format is not written
}

func (d jsonDialect) format(name, summary string) format.Format {
	// Salient's results, and tables made from a service's records, keep their fields but have a text.
	not := format.LazyRegexp(cmp.Or(d.not, `"text"\s*:\s*"`))
	signature := format.LazyRegexp(d.signature)
	return format.Format{
		Name:       name,
		Summary:    summary,
		Extensions: []string{".json", ".jsonl", ".ndjson"},
		MediaType:  "application/json",
		Sniff: func(head []byte) bool {
			head = bytes.TrimSpace(head)
			return bytes.IndexAny(head, "{[") == 0 && signature().Match(head) && !not().Match(head)
		},
		Reads: format.Spans | format.Keywords,
		Read:  d.read,
		Flags: paper.Flags,
	}
}

func (d jsonDialect) read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return paper.Records(in, opts, func(yield func(paper.Paper, error) bool) {
		for v, err := range jsonl.Values(in) {
			if err != nil {
				yield(paper.Paper{}, format.At(in.Name, v.Line, err))
				return
			}
			for p := range d.papers(v, opts) {
				if !yield(p, nil) {
					return
				}
			}
		}
	})
}

// papers yields the paper that v is, or those of the page that it is.
func (d jsonDialect) papers(v jsonl.Value, opts format.ReadOptions) iter.Seq[paper.Paper] {
	return func(yield func(paper.Paper) bool) {
		original := func(record json.RawMessage) *paper.Original {
			if d.original == nil || !paper.KeepsOriginals(opts) || len(record) == 0 {
				return nil
			}
			return d.original(record)
		}
		data, err := jsonl.Valid(v.Data)
		if err = cmp.Or(v.Err, err); err != nil {
			yield(paper.Paper{Line: v.Line, Err: err, Original: original(v.Data)})
			return
		}
		rest, line := data, v.Line
		for _, record := range d.records(data) {
			above, below, _ := bytes.Cut(rest, record)
			rest = below
			line += bytes.Count(above, []byte("\n"))
			p := d.convert(record)
			p.Line, p.Original = line, original(record)
			if !yield(p) {
				return
			}
			line += bytes.Count(record, []byte("\n"))
		}
	}
}

// records returns the records of a page, or else the value itself.
func (d jsonDialect) records(value json.RawMessage) []json.RawMessage {
	page := format.FieldsOf(value)
	if _, isRecord := page.At("title"); !isRecord {
		for path := range strings.FieldsSeq(d.pages) {
			if found, ok := page.At(path); ok && bytes.IndexAny(found.Value, "[{") == 0 {
				return elements(found.Value)
			}
		}
	}
	return []json.RawMessage{value}
}

func (d jsonDialect) convert(record json.RawMessage) paper.Paper {
	fields, err := format.ParseMeta(record)
	if err != nil {
		return paper.Paper{Err: errors.New("the work is not a JSON object; mend or remove it")}
	}
	p, _ := d.fields.Paper(func(path string) []string { return texts(fields, path) })
	p.Other = slices.DeleteFunc(fields, func(f format.Field) bool {
		return f.Name == "id" || f.Name == d.fields.Abstract
	})
	if d.finish != nil {
		d.finish(&p)
	}
	return p
}

// elements returns those of a list, or else the value itself.
func elements(value json.RawMessage) []json.RawMessage {
	var list []json.RawMessage
	if !bytes.HasPrefix(value, []byte("[")) || json.Unmarshal(value, &list) != nil {
		return []json.RawMessage{value}
	}
	return list
}

// texts returns the strings, numbers and people's names at a path.
func texts(object format.Meta, path string) []string {
	name, rest, goesOn := strings.Cut(path, ".")
	field, _ := object.At(name)
	var found []string
	for _, element := range elements(field.Value) {
		inner := format.FieldsOf(element)
		switch {
		case goesOn:
			found = append(found, texts(inner, rest)...)
		case inner != nil:
			found = append(found, personName(inner))
		default:
			found = append(found, format.Field{Value: element}.Texts()...)
		}
	}
	return found
}

func personName(person format.Meta) string {
	first := func(names ...string) string {
		for _, name := range names {
			if field, _ := person.At(name); len(field.Texts()) > 0 {
				return field.Texts()[0]
			}
		}
		return ""
	}
	family := first("family", "lastName", "literal", "name", "fullName", "collectiveName")
	if particle := first("non-dropping-particle"); particle != "" {
		family = particle + " " + family
	}
	return paper.Name(family, first("given", "firstName"))
}
