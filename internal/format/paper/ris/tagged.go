package ris

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// sniff reports whether the first tag, and another, come within the few lines that databases put above a record.
func (d dialect) sniff(head []byte) bool {
	const preamble = 12
	lines := strings.FieldsFunc(string(head), func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines[:min(preamble, len(lines))] {
		if d.hasTables && tableHeader(line) != nil {
			return true
		}
		tag, value, ok := d.cut(line, true)
		kind, _, _ := strings.Cut(strings.NewReplacer(",", " ", "/", " ").Replace(paper.Squeeze(value)), " ")
		if ok && tag == d.first && i+1 < len(lines) && (d.kinds == nil || slices.Contains(d.kinds, kind)) {
			_, _, ok = d.cut(lines[i+1], true)
			return ok
		}
	}
	return false
}

func (d dialect) read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return paper.Records(in, opts, d.papers(in, nil))
}

// papers yields those of the input. If kept is not nil, it is given every line.
func (d dialect) papers(in format.Input, kept *keptLines) iter.Seq2[paper.Paper, error] {
	return func(yield func(paper.Paper, error) bool) {
		lines := format.NewLineReader(in, format.MaxText)
		p := parser{dialect: d}
		for {
			raw, err := lines.Next()
			if err == nil && kept != nil {
				if err := kept.add(lines.Number, string(raw)+lines.Ending); err != nil {
					yield(paper.Paper{}, format.At(in.Name, lines.Number, err))
					return
				}
			}
			var done *paper.Paper
			switch {
			case errors.Is(err, io.EOF):
				if done, err = p.end(); done != nil {
					yield(*done, nil)
				} else if err != nil {
					yield(paper.Paper{}, err)
				}
				return
			case format.TooLarge(err) && p.entry != nil:
				p.entry.err = err
			case err != nil:
				yield(paper.Paper{}, format.At(in.Name, lines.Number, err))
				return
			default:
				line := strings.TrimLeft(string(raw), "\ufeff") // files joined with cat keep their BOMs
				done = p.take(strings.TrimSuffix(line, "\x1a"), lines.Number)
			}
			if done != nil && !yield(*done, nil) {
				return
			}
		}
	}
}

// parser gathers lines into records.
type parser struct {
	dialect
	entry  *entry   // nil between records
	opened bool     // the entry began with the first tag
	loose  bool     // the entry's tags have their loose form
	header []string // the tags of the columns, once the file has shown itself to be a table

	sawText, sawRecord bool
	sawUnclosed        bool // a record gave way to the next without the last tag, so this file may do without it
}

// take reads a line, and returns the paper that it completes, if any.
func (p *parser) take(line string, number int) (done *paper.Paper) {
	blank := paper.Squeeze(line) == ""
	p.sawText = p.sawText || !blank
	if p.hasTables && (p.entry == nil || !p.opened) {
		if header := tableHeader(line); header != nil {
			p.header = header
			p.entry = nil
			p.sawRecord = true
			return nil
		}
	}
	if p.header != nil && !blank {
		p.entry, p.opened = tableRow(p.header, line, number), true
		return p.finish()
	}

	tag, value, tagged := p.cut(line, p.loose || p.entry == nil || !p.opened)
	switch {
	case tagged && tag == p.last:
		p.opened = true // whatever is closed is a record
		return p.finish()
	case tagged:
		if tag == p.first {
			done = p.finish()
			p.sawUnclosed = p.sawUnclosed || done != nil
		}
		if p.entry == nil {
			_, _, strict := p.cut(line, false)
			p.entry = newEntry(number)
			p.opened = tag == p.first
			p.loose = !strict
		}
		p.entry.add(tag, value)
	case blank && !p.opened && p.last == "":
		return p.finish()
	case p.entry != nil:
		p.entry.write("\n" + line)
	}
	return done
}

// finish ends the entry. Databases put tagged lines between records too, such as the search that found them, so an
// entry that lacks the first tag must have a title or an abstract.
func (p *parser) finish() *paper.Paper {
	if p.entry == nil {
		return nil
	}
	done := p.paper(p.entry)
	p.entry = nil
	if !p.opened && done.Title == "" && len(done.Abstract) == 0 && done.Err == nil {
		return nil
	}
	p.sawRecord = true
	return &done
}

// end returns the last paper, if one is still open, or else why the file has none.
func (p *parser) end() (*paper.Paper, error) {
	done := p.finish()
	if done != nil && done.Err == nil && p.last != "" && !p.sawUnclosed {
		done.Err = fmt.Errorf("the file is cut short: its last record has no %s line; export it again", p.last)
	}
	if p.sawText && !p.sawRecord {
		return nil, fmt.Errorf("this is not %s, as no line starts with %q; name its format with --from",
			p.name, p.example)
	}
	return done, nil
}
