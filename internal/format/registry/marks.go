package registry

import (
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
)

// unmark reads marks `like **this**` as labels, whatever holds the text. Salient's own tables have them in the column
// "marked", which counts unless they have been typed into the text instead.
func unmark(rec *format.Record) {
	if rec.Err != nil || rec.Words != nil || rec.Source != nil {
		return
	}
	fields := format.FieldsOf(rec.Meta)
	column, hasColumn := fields.At("marked")
	_, hasSpans := fields.At("spans")
	marked := rec.Text
	if hasColumn && hasSpans {
		ownStars := strings.Contains(column.Text(), `\*\*`)
		if ownStars || !strings.Contains(rec.Text, "**") {
			marked = column.Text()
		}
		rec.Meta = slices.DeleteFunc(fields, func(f format.Field) bool {
			return slices.Contains([]string{"marked", "emphasized", "spans"}, f.Name)
		}).JSON()
	} else if !strings.Contains(marked, "**") {
		return
	}
	rec.Text, rec.Words, rec.Err = plain.Unmark(marked)
}
