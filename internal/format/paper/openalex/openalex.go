// Package openalex reads works from OpenAlex: a snapshot's JSON lines, an array, a single work, or pages of the
// API's results. It rebuilds each abstract from the inverted index in which OpenAlex gives it.
package openalex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/table/jsonl"
)

// Format is OpenAlex's JSON.
var Format = format.Format{
	Name: "openalex", Summary: "works from OpenAlex", Extensions: []string{".jsonl", ".ndjson", ".json"}, MediaType: "application/json",
	Sniff: sniff, Reads: format.Spans | format.Keywords, Read: read, Flags: paper.Flags,
}

var (
	workSign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:abstract_inverted_index|db_response_time_ms)"\s*:|"id"\s*:\s*"https:\\?/\\?/openalex\.org\\?/W`)
	})
	// Salient's results, and tables made from OpenAlex, keep its ids but have a text.
	textField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:text|abstract)"\s*:\s*"`) })
)

// sniff reports whether head starts JSON from OpenAlex.
func sniff(head []byte) bool {
	head = bytes.TrimSpace(head)
	return bytes.IndexAny(head, "{[") == 0 && workSign().Match(head) && !textField().Match(head)
}

// read yields a record for each work.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return paper.Records(in, opts, func(yield func(paper.Paper, error) bool) {
		for v, err := range jsonl.Values(in) {
			if err != nil {
				yield(paper.Paper{}, format.At(in.Name, v.Line, err))
				return
			}
			for p := range works(v) {
				if !yield(p, nil) {
					return
				}
			}
		}
	})
}

// works yields the work that v is, or those of the API's page that it is.
func works(v jsonl.Value) iter.Seq[paper.Paper] {
	return func(yield func(paper.Paper) bool) {
		data, err := jsonl.Valid(v.Data)
		fields, notObject := parse(data)
		var results []json.RawMessage
		if err = cmp.Or(v.Err, err, notObject); err != nil || json.Unmarshal(member(fields, "results"), &results) != nil {
			yield(convert(fields, v.Line, err))
			return
		}
		rest, line := data, v.Line
		for _, work := range results {
			above, below, _ := bytes.Cut(rest, work)
			rest, line = below, line+bytes.Count(above, []byte("\n"))
			if fields, err := parse(work); !yield(convert(fields, line, err)) {
				return
			}
			line += bytes.Count(work, []byte("\n"))
		}
	}
}

func parse(work []byte) (format.Meta, error) {
	fields, err := format.ParseMeta(work)
	if err != nil {
		return nil, errors.New("the work is not a JSON object; mend or remove it")
	}
	return fields, nil
}

func member(fields format.Meta, name string) json.RawMessage {
	if i := slices.IndexFunc(fields, func(f format.Field) bool { return f.Name == name }); i >= 0 {
		return fields[i].Value
	}
	return nil
}

func convert(fields format.Meta, line int, err error) paper.Paper {
	get := func(name string) string { return format.Field{Value: member(fields, name)}.Text() }
	p := paper.Paper{
		ID: get("id"), Line: line, DOI: get("doi"), Date: cmp.Or(get("publication_year"), get("publication_date")),
		Title: paper.Squeeze(paper.Plain(cmp.Or(get("title"), get("display_name")))),
	}
	// Where these have another shape they give nothing, and still come back under their own names.
	type named struct {
		Name string `json:"display_name"`
	}
	var authorships []struct{ Author named }
	var location struct{ Source named }
	_ = json.Unmarshal(member(fields, "authorships"), &authorships)
	_ = json.Unmarshal(member(fields, "primary_location"), &location)
	for _, a := range authorships {
		p.Authors = append(p.Authors, a.Author.Name)
	}
	p.Journal = location.Source.Name

	abstract, indexErr := uninvert(member(fields, "abstract_inverted_index"))
	p.Abstract, p.Err = paper.Paragraphs(paper.Plain(cmp.Or(abstract, get("abstract")))), cmp.Or(err, indexErr)
	p.Other = slices.DeleteFunc(fields, func(f format.Field) bool {
		return f.Name == "id" || f.Name == "abstract" || f.Name == "abstract_inverted_index"
	})
	return p
}

// uninvert returns the text of an index that maps each word to its positions. Sorting them, and not filling an
// array, keeps every word where positions are missing or shared, and makes a huge position harmless.
func uninvert(index json.RawMessage) (string, error) {
	var quoted string
	if json.Unmarshal(index, &quoted) == nil { // null, or the JSON text that exports from a database have
		index = json.RawMessage(quoted)
	}
	if len(index) == 0 {
		return "", nil
	}
	var positions map[string][]json.Number // data frames write 3.0 or "3"
	if json.Unmarshal(index, &positions) != nil {
		return "", errors.New("abstract_inverted_index is not an object of words and lists of positions; fetch the work again")
	}
	type word struct {
		text string
		at   float64
	}
	var words []word
	size := 0
	for text, list := range positions {
		size += (len(text) + 1) * len(list)
		if err := format.MaxText.Check("the text", size-1); err != nil {
			return "", err
		}
		for _, number := range list {
			at, _ := number.Float64() // out of range, it is infinite, and still sorts
			words = append(words, word{text, at})
		}
	}
	slices.SortFunc(words, func(a, b word) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return strings.Compare(a.text, b.text)
	})
	var s strings.Builder
	for _, w := range words {
		s.WriteString(w.text + " ")
	}
	return s.String(), nil
}
