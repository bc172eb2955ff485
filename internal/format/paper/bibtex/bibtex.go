// Package bibtex reads BibTeX and BibLaTeX files, and writes them back with keywords. It expands macros and turns LaTeX
// into plain text, except that maths stays as it is written.
package bibtex

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// Format is BibTeX.
var Format = format.Format{
	Name:       "bibtex",
	Summary:    "BibTeX or BibLaTeX entries",
	Extensions: []string{".bib", ".bibtex"},
	MediaType:  "application/x-bibtex",
	Sniff:      sniff,
	Reads:      format.Spans | format.Keywords,
	Read:       read,
	Flags:      paper.Flags,
	Writes:     format.Keywords,
	NewWriter:  bibliography.NewWriter,
}

// firstEntry allows for the comments, or the few words such as a database's name and the date, that start an export.
var firstEntry = format.LazyRegexp(`^(?:\s*%.*\n)*(?:\s*[\w ,.:-]{0,60}\r?\n){0,3}\s*` +
	`@(?i:comment\s*\{|preamble\s*[{(]|\w+\s*[{(](?:[^\s,]*\s*,)?\s*[\w-]+\s*=)`)

// sniff reports whether head starts a BibTeX file.
func sniff(head []byte) bool { return firstEntry().Match(head) }

// read yields a record for each entry, with its citation key as the id. An entry that is broken gives a record
// with an error, and reading goes on at the next.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return paper.Records(in, opts, func(yield func(paper.Paper, error) bool) {
		data, err := in.ReadAll(format.MaxFile)
		if err != nil {
			yield(paper.Paper{}, err)
			return
		}
		file := string(data)
		p := newParser(file)
		for e, span := range p.entriesWithSpans {
			converted := convert(e)
			if paper.KeepsOriginals(opts) {
				converted.Original = original(file, e, span, in.Encoding)
			}
			if !yield(converted, nil) {
				return
			}
		}
		if !p.sawCommand && !onlyComments(p.s) {
			yield(paper.Paper{}, errors.New("this is not BibTeX, as it has no entry such as @article{key, ...}; "+
				"name its format with --from"))
		}
	})
}

func onlyComments(s string) bool {
	for line := range strings.Lines(s) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '%' {
			return false
		}
	}
	return true
}

func convert(e entry) paper.Paper {
	p := paper.Paper{ID: e.key, Line: e.line, Err: e.err}
	var year, date string
	for _, f := range e.fields {
		switch f.name {
		case "abstract":
			p.Abstract = append(p.Abstract, paper.Paragraphs(prose(f.value))...)
		case "title":
			p.Title = oneLine(f.value)
		case "doi":
			p.DOI = verbatim(f.value)
		case "journal", "journaltitle":
			p.Journal = oneLine(f.value)
		case "author":
			for _, name := range splitNames(f.value) {
				p.Authors = append(p.Authors, oneLine(name))
			}
		case "keywords", "author_keywords":
			if f.name == "keywords" && slices.ContainsFunc(e.fields, isAuthorKeywords) { // Scopus has its own there
				p.Other.AddText("index_keywords", oneLine(f.value))
			} else {
				p.Keywords = format.SplitKeywords(oneLine(f.value))
			}
		case "year":
			year = oneLine(f.value)
			p.Other.AddText(f.name, year) // shows if it is no number, as "in press" is not
		case "date":
			date = oneLine(f.value)
			p.Other.AddText(f.name, date)
		case "url", "file", "eprint", "pdf", "pages":
			p.Other.AddText(f.name, verbatim(f.value))
		default:
			p.Other.AddText(f.name, oneLine(f.value))
		}
	}
	p.Date = cmp.Or(year, date)
	p.Other.AddText("entrytype", e.kind)
	return p
}

func isAuthorKeywords(f field) bool { return f.name == "author_keywords" }

func prose(value string) string   { return paper.Plain(plainText(value)) }
func oneLine(value string) string { return paper.Squeeze(prose(value)) }

var verbatimEscapes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\_`, "_", `\%`, "%", `\&`, "&", `\#`, "#", "{", "", "}", "")
})

// verbatim is for identifiers, in which a tilde or two hyphens mean themselves.
func verbatim(value string) string { return paper.Squeeze(verbatimEscapes().Replace(value)) }

// splitNames splits at each "and" that no braces protect.
func splitNames(value string) []string {
	var names, words []string
	depth := 0
	for word := range strings.FieldsSeq(value) {
		if depth == 0 && strings.EqualFold(word, "and") {
			names = append(names, strings.Join(words, " "))
			words = nil
			continue
		}
		depth += strings.Count(word, "{") - strings.Count(word, "}")
		words = append(words, word)
	}
	return append(names, strings.Join(words, " "))
}
