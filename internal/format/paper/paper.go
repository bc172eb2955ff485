// Package paper is the shape that the scholarly formats share, so that a paper gives the same record whichever of
// them it was saved in.
//
// A record's text is the abstract, followed by the body where the file has one. The title is not part of it: it
// goes in the record's meta, as the title column of a table does. ReadOptions.TextField chooses other parts.
package paper

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// Paper is what a file says about one publication. Any field may be empty.
type Paper struct {
	ID   string
	Line int
	Err  error // why the entry could not be read

	Title, DOI, Journal string
	Date                string // in any form that holds the year
	Authors, Keywords   []string
	Abstract, Body      []string    // paragraphs
	Other               format.Meta // the format's remaining fields

	Original *Original // only where the format can give the entry back, and KeepsOriginals
}

// Flags are those that Records heeds.
var Flags = []string{"text-field", "id-field"}

// Records turns the papers of one input into its records.
func Records(in format.Input, opts format.ReadOptions, papers iter.Seq2[Paper, error]) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		parts, err := parseParts(opts.TextField)
		if err != nil {
			yield(format.Record{}, format.At(in.Name, 0, err))
			return
		}
		total, empty := 0, 0
		for p, err := range papers {
			if err = cmp.Or(err, opts.Context.Err()); err != nil {
				yield(format.Record{}, format.At(in.Name, 0, err))
				return
			}
			rec := p.record(parts, opts.IDField)
			rec.File, rec.Err = in.Name, format.At(in.Name, p.Line, rec.Err)
			if KeepsOriginals(opts) {
				rec.Source = &p
			}
			total++
			if rec.Err == nil && rec.Text == "" {
				empty++
			}
			if !yield(rec, nil) {
				return
			}
		}
		if empty > 0 && opts.TextField == "" {
			advice := "--text-field title,abstract reads titles too"
			if opts.Marks == format.Keywords {
				advice = "only their titles are read"
			}
			opts.Warn(fmt.Sprintf("%s: no abstract in %d of %d records; %s", in.Name, empty, total, advice))
		}
	}
}

// HasParts reports whether a ReadOptions.TextField names only parts of a paper.
func HasParts(textField string) bool {
	_, err := parseParts(textField)
	return err == nil
}

// part gives the paragraphs of one part of a paper.
type part func(Paper) []string

func parseParts(names string) ([]part, error) {
	known := map[string]part{
		"title":    func(p Paper) []string { return []string{p.Title} },
		"abstract": func(p Paper) []string { return p.Abstract },
		"body":     func(p Paper) []string { return p.Body },
	}
	var parts []part
	for name := range strings.SplitSeq(cmp.Or(names, "abstract,body"), ",") {
		part, ok := known[strings.ToLower(strings.TrimSpace(name))]
		if !ok {
			return nil, fmt.Errorf("a paper has no text field %q; "+
				"give --text-field one or more of title, abstract and body, with commas between", name)
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func (p Paper) record(parts []part, idField string) format.Record {
	meta := p.meta()
	rec := format.Record{Line: p.Line, Meta: meta.JSON(), Err: p.Err}
	rec.ID, rec.Title = p.ID, p.Title
	isID := func(f format.Field) bool { return idField != "" && strings.EqualFold(f.Name, idField) }
	if i := slices.IndexFunc(meta, isID); i >= 0 {
		rec.ID = meta[i].Text()
	}
	var paragraphs []string
	for _, part := range parts {
		paragraphs = append(paragraphs, nonEmpty(part(p))...)
	}
	s := strings.Join(paragraphs, "\n\n")
	rec.Err = cmp.Or(rec.Err, format.MaxText.Check("the text", len(s)))
	if rec.Err == nil {
		rec.Text = s
	}
	return rec
}

// meta puts the common fields first. They hide a field of the format's own that has the same name.
func (p Paper) meta() format.Meta {
	var m format.Meta
	m.AddText("title", p.Title)
	m.AddText("doi", p.DOI)
	if year := format.FindYear(p.Date); year != 0 {
		m.Add("year", year)
	}
	if authors := nonEmpty(p.Authors); len(authors) > 0 {
		m.Add("authors", authors)
	}
	m.AddText("journal", p.Journal)
	if keywords := nonEmpty(p.Keywords); len(keywords) > 0 {
		m.Add("keywords", keywords)
	}
	common := len(m)
	for _, f := range p.Other {
		if m[:common].Index(f.Name) < 0 {
			m = append(m, f)
		}
	}
	return m
}

func nonEmpty(list []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return s == "" })
}
