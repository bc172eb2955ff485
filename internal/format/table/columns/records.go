package columns

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// Row is a row of a table.
type Row struct {
	Cells []string
	Line  int
	Err   error // spoils this row only
	// Sparse says that empty cells at the end are left out, as in a workbook, and so are not missed.
	Sparse   bool
	Progress float64 // see format.Record
}

// IsEmpty reports whether a row holds nothing but white space.
func (r Row) IsEmpty() bool { return r.Err == nil && filled(r.Cells) == 0 }

// Records finds a table's header and yields a record for each row beneath it that is not empty.
func Records(rows iter.Seq2[Row, error], in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		var l *layout
		var held []Row
		release := func() bool {
			if l == nil && len(held) > 0 {
				found, data, err := newLayout(held, in, opts)
				if err != nil {
					yield(format.Record{}, err)
					return false
				}
				l, held = &found, data
			}
			for _, row := range held {
				repeatsHeader := len(l.header) > 1 && slices.Equal(row.Cells, l.header) // in files joined with cat
				if !repeatsHeader && !yield(l.record(row, in, opts), nil) {
					return false
				}
			}
			held = held[:0]
			return true
		}
		for row, err := range rows {
			if err != nil {
				if release() {
					yield(format.Record{Line: row.Line}, err)
				}
				return
			}
			if row.IsEmpty() {
				continue
			}
			if opts.TextField == "" && opts.IDField == "" {
				row.Cells = spelledOut(row.Cells)
			}
			held = append(held, row)
			knowsHeader := l != nil || len(held) == HeaderDepth || IsPlainHeader(row.Cells, opts.TextField)
			if knowsHeader && !release() {
				return
			}
		}
		release()
	}
}

// cell returns what a row has in a column.
func (l *layout) cell(row Row, i int) string {
	switch {
	case i >= len(row.Cells):
		return ""
	case l.spaced && i > 0:
		return strings.TrimPrefix(row.Cells[i], " ")
	}
	return row.Cells[i]
}

// textOf returns the column that holds a row's text.
func (l *layout) textOf(row Row, in format.Input, opts format.ReadOptions) int {
	if opts.TextField != "" || row.Err != nil {
		return l.text
	}
	picked, warning := l.standIn.Pick(l.names, l.text, func(i int) string { return l.cell(row, i) })
	if warning != nil {
		opts.Warn(format.At(in.Name, row.Line, warning).Error())
	}
	return picked
}

func (l *layout) record(row Row, in format.Input, opts format.ReadOptions) format.Record {
	rec := format.Record{Line: row.Line, Err: row.Err, Progress: row.Progress}
	text := l.textOf(row, in, opts)
	var meta format.Meta
	for i, name := range distinctUpTo(l.names, row) {
		cell := l.cell(row, i)
		if i == l.id {
			rec.ID = strings.TrimSpace(cell)
		}
		named := i < len(l.header) && strings.TrimSpace(l.header[i]) != ""
		if i == text {
			rec.Text = Prose(name, cell, opts)
		} else if i != l.id && i != l.text && (named || cell != "") {
			meta.Add(name, cell)
		}
	}
	rec.Meta = meta.JSON()
	switch width := len(l.names); {
	case rec.Err != nil || row.Sparse:
	case len(row.Cells) <= text:
		rec.Err = fmt.Errorf("the row ends after %d of the %d columns, before the text", len(row.Cells), width)
	case len(row.Cells) > width && filled(row.Cells[width:]) > 0:
		rec.Err = fmt.Errorf("the row has %d columns, and the header %d; "+
			"a text that holds the delimiter needs double quotes around it", len(row.Cells), width)
	}
	return rec
}

// distinctUpTo names the cells of a workbook's row that lie beyond the header, too.
func distinctUpTo(names []string, row Row) []string {
	if !row.Sparse || len(row.Cells) <= len(names) {
		return names
	}
	return distinct(slices.Concat(names, make([]string, len(row.Cells)-len(names))))
}
