package ris

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// dialect is a format of tagged lines.
type dialect struct {
	name        string
	first, last string // the tags that start and end a record
	convert     func(*entry) paper.Paper
}

// cutTag splits a line such as "AB  - text" or "PMID- 7". Some programs leave out the padding, which makes
// "UV - visible" at the start of a wrapped line look like a tag, so that form counts only if loose is set.
func cutTag(line string, loose bool) (tag, value string, ok bool) {
	const spaces, dashes = " \t\u00a0", "-–" // as they come from a web page or a word processor, too
	rest := strings.TrimLeft(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
	tag = line[:len(line)-len(rest)]
	value = strings.TrimLeft(rest, spaces)
	padding := utf8.RuneCountInString(rest[:len(rest)-len(value)])
	dash, size := utf8.DecodeRuneInString(value)
	rest = value[size:]
	value = strings.TrimLeft(rest, spaces)
	padded := len(tag)+padding >= 4 || loose && padding > 0
	return tag, value, padded && 2 <= len(tag) && len(tag) <= 4 && tag[0] >= 'A' &&
		strings.ContainsRune(dashes, dash) && (rest == "" || rest != value)
}

// sniff reports whether the first tag, and another, come within the few lines that databases put above a record.
func (d dialect) sniff(head []byte) bool {
	const preamble = 12
	lines := strings.FieldsFunc(string(head), func(r rune) bool { return r == '\n' || r == '\r' })
	for i := range min(preamble, len(lines)-1) {
		if tag, _, ok := cutTag(lines[i], true); ok && tag == d.first {
			_, _, ok = cutTag(lines[i+1], true)
			return ok
		}
	}
	return false
}

func (d dialect) read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return paper.Records(in, opts, func(yield func(paper.Paper, error) bool) {
		lines := format.NewLineReader(in, format.MaxText)
		var e *entry // nil between records
		loose, sawText, sawRecord := false, false, false
		finish := func() bool {
			if e == nil {
				return true
			}
			p := d.convert(e)
			p.Line, p.Err, p.Other = e.line, e.err, append(p.Other, e.rest()...)
			e = nil
			return yield(p, nil)
		}
		for {
			raw, err := lines.Next()
			switch {
			case errors.Is(err, io.EOF):
				if finish() && sawText && !sawRecord {
					yield(paper.Paper{}, fmt.Errorf("this is not %s, as no line starts with %q; name its format with --from", d.name, fmt.Sprintf("%-4s-", d.first)))
				}
				return
			case format.TooLarge(err) && e != nil:
				e.err = err
				continue
			case err != nil:
				yield(paper.Paper{}, in.Errorf(lines.Number, "%w", err))
				return
			}
			line := strings.TrimLeft(string(raw), "\ufeff") // files joined with cat keep their BOMs
			tag, value, tagged := cutTag(line, loose || e == nil)
			switch {
			case tagged && tag == d.last:
				if !finish() {
					return
				}
			case tagged:
				if tag == d.first && !finish() {
					return
				}
				if e == nil {
					_, _, padded := cutTag(line, false)
					e, loose, sawRecord = &entry{line: lines.Number, values: map[string][]*strings.Builder{}}, !padded, true
				}
				e.open(tag)
				e.write(value)
			case e != nil:
				e.write("\n" + line)
			default:
				sawText = sawText || strings.TrimSpace(line) != ""
			}
		}
	})
}

// entry is the fields of one record.
type entry struct {
	line    int
	tags    []string // in order of first use
	values  map[string][]*strings.Builder
	current *strings.Builder
	size    int
	err     error
}

func (e *entry) open(tag string) {
	const overhead = 64 // about the bytes that a field takes besides its value
	if e.size += overhead; e.err != nil {
		return
	}
	if e.values[tag] == nil {
		e.tags = append(e.tags, tag)
	}
	e.current = &strings.Builder{}
	e.values[tag] = append(e.values[tag], e.current)
}

func (e *entry) write(s string) {
	if e.size += len(s); e.err == nil {
		e.current.WriteString(s)
		e.err = format.MaxFile.Check("the record", e.size)
	}
}

// take removes and returns the values of the first of the tags that has any.
func (e *entry) take(tags ...string) (values []string) {
	for _, tag := range tags {
		for _, b := range e.values[tag] {
			if s := strings.TrimSpace(b.String()); s != "" {
				values = append(values, s)
			}
		}
		if delete(e.values, tag); len(values) > 0 {
			break
		}
	}
	return values
}

// takeLine is take for a field that has one value, without markup.
func (e *entry) takeLine(tags ...string) string {
	if values := e.take(tags...); len(values) > 0 {
		return paper.Squeeze(paper.Plain(strings.Join(slices.Compact(values), " ")))
	}
	return ""
}

// takeParagraphs is take for prose.
func (e *entry) takeParagraphs(tags ...string) []string {
	return paper.Paragraphs(paper.Plain(strings.Join(e.take(tags...), "\n\n")))
}

// rest returns the fields that were not taken, under their tags: a list where a tag is repeated.
func (e *entry) rest() (m format.Meta) {
	for _, tag := range e.tags {
		switch values := squeezeAll(e.take(tag)); len(values) {
		case 0:
		case 1:
			m.Add(tag, values[0])
		default:
			m.Add(tag, values)
		}
	}
	return m
}

func squeezeAll(values []string) []string {
	for i, v := range values {
		values[i] = paper.Squeeze(v)
	}
	return values
}
