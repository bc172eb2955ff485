package render

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/digest"
	safe "github.com/salient/salient/internal/format/table/csv"
)

// Table is one of the tables that a digest makes.
type Table struct {
	Name   string
	header []string
	rows   func(d *digest.Digest, row func(cells ...any))
}

// Tables holds every table of a digest. The mentions are streamed instead: see [MentionWriter].
var Tables = []Table{
	{"terms", []string{"term", "type", "documents", "share", "mentions", "trend", "abbreviation", "meanings", "variants"}, termRows},
	{"hyponyms", []string{"specific", "general", "documents", "in_tree"}, hyponymRows},
	{"pairs", []string{"task", "process", "documents", "lift"}, pairRows},
	{"trends", []string{"term", "type", "year", "documents", "year_documents", "share"}, trendRows},
}

// listSeparator joins the items of a list in one cell. Terms hold commas and semicolons far more often.
const listSeparator = " | "

func termRows(d *digest.Digest, row func(...any)) {
	for _, t := range d.Terms {
		variants := make([]string, len(t.Variants))
		for i, v := range t.Variants {
			variants[i] = v.Text
		}
		row(t.Name, t.Type, t.Documents, share(t.Documents, d.Documents), t.Mentions, t.Trend, t.Abbreviation,
			strings.Join(t.Meanings, listSeparator), strings.Join(variants, listSeparator))
	}
}

func hyponymRows(d *digest.Digest, row func(...any)) {
	for _, h := range d.Hyponyms {
		row(h.Specific, h.General, h.Documents, h.InTree)
	}
}

func pairRows(d *digest.Digest, row func(...any)) {
	for _, p := range d.Pairs {
		row(p.Task, p.Process, p.Documents, p.Lift)
	}
}

// trendRows has a row for every year of the corpus, so that a plot shows the years without the term as zeros.
func trendRows(d *digest.Digest, row func(...any)) {
	for _, t := range d.Terms {
		for _, y := range d.Years {
			n := t.In(y.Year)
			row(t.Name, t.Type, y.Year, n, y.Documents, share(n, y.Documents))
		}
	}
}

// share keeps four significant digits.
func share(part, whole int) float64 {
	s, _ := strconv.ParseFloat(strconv.FormatFloat(float64(part)/float64(whole), 'g', 4, 64), 64)
	return s
}

func writeCSV(w io.Writer, d *digest.Digest, opts Options) error {
	return cmp.Or(opts.Table, &Tables[0]).write(w, d, opts)
}

func (t *Table) write(w io.Writer, d *digest.Digest, opts Options) error {
	s := newSheet(w, t.header, opts)
	t.rows(opts.cut(d), s.row)
	return s.flush()
}

// MentionWriter writes the table that leads from each term to its documents and offsets.
type MentionWriter struct{ sheet *sheet }

// NewMentionWriter starts the table on w.
func NewMentionWriter(w io.Writer, opts Options) MentionWriter {
	return MentionWriter{newSheet(w, []string{"term", "type", "id", "start", "end", "text", "score", "year", "doi", "title"}, opts)}
}

// Write adds a row.
func (w MentionWriter) Write(m digest.Mention) error {
	year := ""
	if m.Source.Year != 0 {
		year = strconv.Itoa(m.Source.Year)
	}
	w.sheet.row(m.Term, m.Type, m.Source.ID, m.Start, m.End, m.Text, m.Score, year, m.Source.DOI, m.Source.Title)
	return w.sheet.err
}

// Close ends the table. It does not close the io.Writer beneath.
func (w MentionWriter) Close() error { return w.sheet.flush() }

// sheet writes rows in which no text is taken for a formula, and keeps the first error.
type sheet struct {
	out *csv.Writer
	err error
}

func newSheet(w io.Writer, header []string, opts Options) *sheet {
	if opts.BOM {
		header = append([]string{"\ufeff" + header[0]}, header[1:]...)
	}
	out := csv.NewWriter(w)
	return &sheet{out: out, err: out.Write(header)}
}

func (s *sheet) row(cells ...any) {
	record := make([]string, len(cells))
	for i, cell := range cells {
		switch v := cell.(type) {
		case string:
			record[i] = v
		case int:
			record[i] = strconv.Itoa(v)
		case float64:
			record[i] = strconv.FormatFloat(v, 'f', -1, 64)
		case bool:
			record[i] = strconv.FormatBool(v)
		}
	}
	s.err = cmp.Or(s.err, s.out.Write(safe.SafeRow(record)))
}

func (s *sheet) flush() error {
	s.out.Flush()
	return cmp.Or(s.err, s.out.Error())
}
