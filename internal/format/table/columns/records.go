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
				if !repeatsHeader && !yield(l.record(row), nil) {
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
			held = append(held, row)
			if (l != nil || len(held) == HeaderDepth || IsPlainHeader(row.Cells, opts.TextField)) && !release() {
				return
			}
		}
		release()
	}
}

func (l *layout) record(row Row) format.Record {
	rec := format.Record{Line: row.Line, Err: row.Err, Progress: row.Progress}
	var meta format.Meta
	for i, name := range distinctUpTo(l.names, row) {
		cell := ""
		if i < len(row.Cells) {
			cell = row.Cells[i]
		}
		if l.spaced && i > 0 {
			cell = strings.TrimPrefix(cell, " ")
		}
		if i == l.id {
			rec.ID = strings.TrimSpace(cell)
		}
		named := i < len(l.header) && strings.TrimSpace(l.header[i]) != ""
		if i == l.text {
			rec.Text = cell
		} else if i != l.id && (named || cell != "") {
			meta.Add(name, cell)
		}
	}
	rec.Meta = meta.JSON()
	switch width := len(l.names); {
	case rec.Err != nil || row.Sparse:
	case len(row.Cells) <= l.text:
		rec.Err = fmt.Errorf("the row ends after %d of the %d columns, before the text", len(row.Cells), width)
	case len(row.Cells) > width && filled(row.Cells[width:]) > 0:
		rec.Err = fmt.Errorf("the row has %d columns, and the header %d; a text that holds the delimiter needs double quotes around it", len(row.Cells), width)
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
