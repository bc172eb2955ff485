package catalog

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/xmltree"
)

// The formats in XML.
var (
	ArXiv = xmlDialect{
		schema: xmltree.Schema{Name: "an Atom feed", Records: []string{"entry"}, Wrappers: []string{"feed"}},
		fields: paper.Fields{
			ID: "id", Title: "title", DOI: "doi", Date: "published updated", Journal: "journal_ref",
			Authors: "author/name", Abstract: "summary content",
		},
		finish: func(p *paper.Paper) {
			if strings.Contains(p.ID, "arxiv.org/api/errors") {
				p.Err = errors.New("arXiv refused the query: " + strings.Join(p.Abstract, " "))
			}
		},
	}.format("arxiv", "an Atom feed from arXiv's API", "application/atom+xml", ".atom", ".xml")

	EndNoteXML = xmlDialect{
		schema: xmltree.Schema{Name: "EndNote XML", Records: []string{"record"}, Wrappers: []string{"xml"}},
		fields: paper.Fields{
			ID: "rec-number", Title: "titles/title", Links: "electronic-resource-num urls/related-urls/url",
			Date: "dates/year dates/pub-dates/date", Journal: "periodical/full-title titles/secondary-title",
			Authors: "contributors/authors/author", Keywords: "keywords/keyword", Abstract: "abstract",
		},
	}.format("endnote-xml", "a library in EndNote XML", "application/x-endnote+xml", ".xml")

	Zotero = xmlDialect{
		schema:    xmltree.Schema{Name: "Zotero RDF", Wrappers: []string{"RDF"}},
		signature: "zotero.org/namespaces/export",
		pick:      zoteroItems,
		fields: paper.Fields{
			ID: "citationKey @about", Title: "title", Links: "identifier isPartOf/Journal/identifier @about",
			Date: "date", Journal: "isPartOf/Journal/title isPartOf/Book/title isPartOf/Periodical/title",
			Authors: "authors/Seq/li/Person", Keywords: "subject", Abstract: "abstract",
		},
	}.format("zotero", "a library in Zotero RDF", "application/rdf+xml", ".rdf")
)

type trees = iter.Seq2[*xmltree.Node, error]

// xmlDialect is a format of papers in XML. Its fields are paths of package xmltree, or "@" and a record's attribute.
type xmlDialect struct {
	schema    xmltree.Schema
	signature string            // what the head of a file must hold, where other formats have the same root
	pick      func(trees) trees // leaves out what is no paper; may be nil
	fields    paper.Fields
	finish    func(*paper.Paper) // does what the table cannot say; may be nil
}

// format is Binary because a file may declare its encoding.
func (d xmlDialect) format(name, summary, mediaType string, extensions ...string) format.Format {
	return format.Format{
		Name:       name,
		Summary:    summary,
		Extensions: extensions,
		MediaType:  mediaType,
		Binary:     true,
		Sniff: func(head []byte) bool {
			narrow := strings.ReplaceAll(string(head), "\x00", "") // ASCII, even from UTF-16
			return d.schema.Sniff(head) && strings.Contains(narrow, d.signature)
		},
		Reads: format.Spans | format.Keywords,
		Read:  d.read,
		Flags: paper.Flags,
	}
}

func (d xmlDialect) read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	records := d.schema.Trees(in, opts)
	if d.pick != nil {
		records = d.pick(records)
	}
	return xmltree.Records(in, opts, records, d.convert)
}

func (d xmlDialect) convert(record *xmltree.Node) paper.Paper {
	p, _ := d.fields.Paper(func(path string) (values []string) {
		if attribute, ok := strings.CutPrefix(path, "@"); ok {
			return []string{record.Attr(attribute)}
		}
		for _, n := range record.All(path) {
			if family := n.First("surname"); family != nil {
				values = append(values, paper.Name(family.Characters(), n.First("givenName", "givenname").Characters()))
			} else {
				values = append(values, n.Characters())
			}
		}
		return values
	})
	if d.finish != nil {
		d.finish(&p)
	}
	return p
}

// zoteroItems passes over notes, attachments and collections. A journal that has an ISSN stands after its article,
// not inside it, and has the article's DOI, so it is put back.
func zoteroItems(all trees) trees {
	return func(yield func(*xmltree.Node, error) bool) {
		var item *xmltree.Node
		for n, err := range all {
			kind := strings.TrimSpace(n.First("itemType").Characters())
			if err == nil && slices.Contains([]string{"", "attachment", "note", "annotation"}, kind) {
				if link := item.First("isPartOf"); n.Attr("about") != "" && link.Attr("resource") == n.Attr("about") {
					link.Children = []*xmltree.Node{n}
				}
				continue
			}
			if item != nil && !yield(item, nil) {
				return
			}
			item = n
			if err != nil {
				yield(nil, err)
				return
			}
		}
		if item != nil {
			yield(item, nil)
		}
	}
}
