package plain

import (
	"fmt"
	"strings"

	"github.com/salient/salient/internal/format"
)

// keywordRows is the form for pipes: a row for each keyword, with the columns id, score and keyword.
func keywordRows(rec format.Record) string {
	var b strings.Builder
	for _, k := range rec.Keywords {
		fmt.Fprintf(&b, "%s\t%.2f\t%s\n", oneLine(rec.ID), k.Score, oneLine(k.Text))
	}
	return b.String()
}

// keywordList is the form for terminals: the record's title, and its keywords beneath one another.
func (r *report) keywordList(rec format.Record) string {
	if rec.Err != nil {
		return ""
	}
	var b strings.Builder
	b.WriteString(r.heading(rec.ID))
	if title := oneLine(rec.Title); title != "" {
		b.WriteString(r.markedText(title, nil) + "\n\n")
	}
	for _, k := range rec.Keywords {
		fmt.Fprintf(&b, "  %s  %s\n", r.paint(faint, fmt.Sprintf("%.2f", k.Score)), oneLine(k.Text))
	}
	if len(rec.Keywords) == 0 {
		b.WriteString(r.paint(faint, "No keywords.") + "\n")
	}
	return b.String()
}
