package ris

import (
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// entry is the fields of one record.
type entry struct {
	line    int
	tags    []string // in order of first use
	values  map[string][]*strings.Builder
	current *strings.Builder
	size    int
	err     error
}

func newEntry(line int) *entry {
	return &entry{line: line, values: map[string][]*strings.Builder{}}
}

// add starts a field.
func (e *entry) add(tag, value string) {
	const overhead = 64 // about the bytes that a field takes besides its value
	e.size += overhead
	if e.err != nil {
		return
	}
	if e.values[tag] == nil {
		e.tags = append(e.tags, tag)
	}
	e.current = &strings.Builder{}
	e.values[tag] = append(e.values[tag], e.current)
	e.write(value)
}

// write goes on with the last field.
func (e *entry) write(s string) {
	e.size += len(s)
	if e.err == nil {
		e.current.WriteString(s)
		e.err = format.MaxText.Check("the record", e.size)
	}
}

// paper converts an entry. The fields that a paper has no place for follow under their tags, as a list where a tag
// has several values.
func (d dialect) paper(e *entry) paper.Paper {
	lists := strings.Fields(d.lists)
	get := func(tag string) (values []string) {
		for _, b := range e.values[tag] {
			if slices.Contains(lists, tag) {
				values = append(values, strings.Split(b.String(), "\n")...)
			} else {
				values = append(values, b.String())
			}
		}
		return slices.DeleteFunc(values, func(s string) bool { return paper.Squeeze(s) == "" })
	}
	p, used := d.fields.Paper(get)
	p.Line, p.Err = e.line, e.err
	if d.idName != "" {
		p.Other.AddText(d.idName, p.ID)
	}
	for _, tag := range e.tags {
		values := get(tag)
		for i, value := range values {
			values[i] = paper.Squeeze(value)
		}
		switch {
		case len(values) == 0 || slices.Contains(used, tag):
		case len(values) == 1:
			p.Other.Add(tag, values[0])
		default:
			p.Other.Add(tag, values)
		}
	}
	return p
}
