package jsonl

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strconv"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
)

// withFrame replaces a file's only value by its rows, if it is a data frame. Among other values it is a record like
// them, whatever its shape.
func withFrame(values iter.Seq2[Value, error], opts format.ReadOptions) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		var held Value // the first value, while it may be the only one
		var rows []row
		count := 0
		for v, err := range values {
			count++
			if count == 1 && err == nil && v.Err == nil {
				if rows = frameRows(v.Data, opts); rows != nil {
					held = Value{Data: bytes.Clone(v.Data), Line: v.Line}
					continue
				}
			}
			if rows != nil && !yield(held, nil) {
				return
			}
			rows = nil
			if !yield(v, err) {
				return
			}
		}
		for i, r := range rows {
			if !yield(Value{Data: r.record(i), Line: held.Line}, nil) {
				return
			}
		}
	}
}

// row is one of a data frame.
type row struct {
	index  string
	fields format.Meta
}

// record keeps the index of the row at a position, unless it only counts the rows. It is the id if there is no other.
func (r row) record(position int) json.RawMessage {
	switch id, _ := columns.ID(r.fields.Names(), ""); {
	case r.index == strconv.Itoa(position):
	case id < 0:
		r.fields.Add("id", r.index)
	default:
		r.fields.Add("index", r.index)
	}
	return r.fields.JSON()
}

// frameRows returns the rows of an object in one of the layouts that pandas calls split, columns, list and index, or
// nil if it is in none or has no text.
func frameRows(value []byte, opts format.ReadOptions) []row {
	value, err := Valid(value)
	if err != nil {
		return nil
	}
	fields := format.FieldsOf(value)
	if len(fields) == 0 || slices.ContainsFunc(fields, func(f format.Field) bool { return !isContainer(f.Value) }) {
		return nil
	}
	if columns.HasText(fields.Names(), opts.TextField) {
		return byColumn(fields)
	}
	if rows := bySplit(fields, opts); rows != nil {
		return rows
	}
	return byIndex(fields, opts)
}

func isContainer(value json.RawMessage) bool { return value[0] == '{' || value[0] == '[' }

// byColumn reads {"text": {"0": "...", "1": "..."}} and {"text": ["...", "..."]}.
func byColumn(fields format.Meta) (rows []row) {
	places := map[string]int{}
	for n, column := range fields {
		cells := format.Members(column.Value)
		inRows := func(cell format.Field) bool {
			_, known := places[cell.Name]
			return known
		}
		hasOtherLength := column.Value[0] == '[' && len(cells) != len(rows)
		if n > 0 && (hasOtherLength || !slices.ContainsFunc(cells, inRows)) {
			return nil
		}
		for _, cell := range cells {
			i, known := places[cell.Name]
			if !known {
				i = len(rows)
				places[cell.Name] = i
				rows = append(rows, row{index: cell.Name})
			}
			rows[i].fields = append(rows[i].fields, format.Field{Name: column.Name, Value: cell.Value})
		}
	}
	return rows
}

// bySplit reads {"columns": ["text"], "index": [0, 1], "data": [["..."], ["..."]]}.
func bySplit(fields format.Meta, opts format.ReadOptions) (rows []row) {
	header, _ := fields.At("columns")
	data, _ := fields.At("data")
	index, _ := fields.At("index")
	columnNames := header.Texts()
	indexes := format.Members(index.Value)
	if !columns.HasText(columnNames, opts.TextField) {
		return nil
	}
	for i, list := range format.Members(data.Value) {
		r := row{index: list.Name, fields: format.Members(list.Value)}
		if list.Value[0] != '[' || len(r.fields) != len(columnNames) {
			return nil
		}
		for n := range r.fields {
			r.fields[n].Name = columnNames[n]
		}
		if i < len(indexes) {
			r.index = indexes[i].Text()
		}
		rows = append(rows, r)
	}
	return rows
}

// byIndex reads {"0": {"text": "..."}, "1": {"text": "..."}}.
func byIndex(fields format.Meta, opts format.ReadOptions) (rows []row) {
	if len(fields) == 1 && fields[0].Name != "0" { // a record with its text nested
		return nil
	}
	for _, f := range fields {
		r := row{index: f.Name, fields: format.Members(f.Value)}
		if f.Value[0] != '{' || !columns.HasText(r.fields.Names(), opts.TextField) {
			return nil
		}
		rows = append(rows, r)
	}
	return rows
}
