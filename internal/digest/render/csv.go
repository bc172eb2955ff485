package render

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/trend"
	safe "github.com/salient/salient/internal/format/table/csv"
)

// Table is one of the tables that are made from a digest. Those with a row for each paper or mention are [Streams].
type Table struct {
	Name   string
	header func(d *digest.Digest) []string
	rows   func(d *digest.Digest, row func(cells ...any))
}

// Tables holds them all.
var Tables = []Table{
	{"terms", columns("term type documents share mentions trend abbreviation meanings variants " +
		"marked_documents marked_mentions keyword_documents author_keyword_documents direction q"), termRows},
	{"hyponyms", columns("specific general documents in_tree"), hyponymRows},
	{"pairs", pairColumns, pairRows},
	{"trends", columns("term type year documents year_documents share period period_share"), trendRows},
	{"sources", columns("source records failed duplicates excluded documents"), sourceRows},
	{"duplicates", columns("status reason id source record title year doi " +
		"other_id other_source other_record other_title other_year other_doi"), duplicateRows},
}

func columns(names string) func(*digest.Digest) []string {
	return func(*digest.Digest) []string { return strings.Fields(names) }
}

// listSeparator joins the items of a list in one cell. Terms hold commas and semicolons far more often.
const listSeparator = " | "

func termRows(d *digest.Digest, row func(...any)) {
	for _, t := range d.Terms {
		row(t.Name, t.Type, t.Documents, digest.Share(t.Documents, d.Documents), t.Mentions, t.Trend,
			t.Abbreviation, t.Meanings, spellings(t),
			t.MarkedDocuments, t.MarkedMentions, t.KeywordDocuments, t.AuthorKeywordDocuments, t.Direction, t.Q)
	}
}

func spellings(t digest.Term) []string {
	return each(t.Variants, func(v digest.Count) string { return v.Text })
}

func hyponymRows(d *digest.Digest, row func(...any)) {
	for _, h := range d.Hyponyms {
		row(h.Specific, h.General, h.Documents, h.InTree)
	}
}

func pairColumns(d *digest.Digest) []string {
	counts := []string{"documents", "lift"}
	types := []string{strings.ToLower(d.PairTypes[0]), strings.ToLower(d.PairTypes[1])}
	return append(typeColumns(types, counts), counts...)
}

// typeColumns names a column after each type, such that no two columns of the table have one name.
func typeColumns(types, others []string) []string {
	taken := slices.Clone(others)
	for _, kind := range types {
		name := cmp.Or(kind, "untyped")
		for slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) }) {
			name = "other_" + name
		}
		taken = append(taken, name)
	}
	return taken[len(others):]
}

func pairRows(d *digest.Digest, row func(...any)) {
	for _, p := range d.Pairs {
		row(p.First, p.Second, p.Documents, p.Lift)
	}
}

// trendRows has a row for every year of the corpus, so that a plot shows the years without the term as zeros.
func trendRows(d *digest.Digest, row func(...any)) {
	for _, t := range d.Terms {
		byPeriod := t.ByPeriod(d.Periods)
		for _, y := range d.Years {
			n := t.In(y.Year)
			i := slices.IndexFunc(d.Periods, func(p trend.Period) bool { return y.Year <= p.To })
			row(t.Name, t.Type, y.Year, n, y.Documents, digest.Share(n, y.Documents),
				d.Periods[i].String(), digest.Share(byPeriod[i], d.Periods[i].Documents))
		}
	}
}

func sourceRows(d *digest.Digest, row func(...any)) {
	for _, s := range d.Sources {
		row(s.Name, s.Records, s.Failed, s.Duplicates, s.Excluded, s.Documents)
	}
}

func duplicateRows(d *digest.Digest, row func(...any)) {
	cells := func(c digest.Citation) []any { return []any{c.ID, c.Source, c.Record, c.Title, year(c), c.DOI} }
	for _, pair := range d.Duplicates {
		row(slices.Concat([]any{status(pair), pair.Reason}, cells(pair.Paper), cells(pair.Other))...)
	}
}

func status(pair digest.Duplicate) string {
	if pair.Merged {
		return "merged"
	}
	return "doubtful"
}

func year(c digest.Citation) string {
	if c.Year == 0 {
		return ""
	}
	return strconv.Itoa(c.Year)
}

func writeCSV(w io.Writer, d *digest.Digest, opts Options) error {
	return cmp.Or(opts.Table, &Tables[0]).write(w, d, opts)
}

func (t *Table) write(w io.Writer, d *digest.Digest, opts Options) error {
	s := newSheet(w, ',', t.header(d), opts)
	t.rows(opts.cut(d), s.row)
	return s.flush()
}

// sheet writes rows in which no text is taken for a formula, and keeps the first error.
type sheet struct {
	out *csv.Writer
	err error
}

func newSheet(w io.Writer, delimiter rune, header []string, opts Options) *sheet {
	s := &sheet{out: csv.NewWriter(w)}
	s.out.Comma = delimiter
	if opts.BOM {
		_, s.err = io.WriteString(w, "\ufeff")
	}
	s.row(each(header, func(name string) any { return name })...)
	return s
}

// row leaves the cell of a nil value empty.
func (s *sheet) row(cells ...any) {
	record := make([]string, len(cells))
	for i, cell := range cells {
		switch v := cell.(type) {
		case string:
			record[i] = v
		case []string:
			record[i] = strings.Join(v, listSeparator)
		case int:
			record[i] = strconv.Itoa(v)
		case float64:
			record[i] = strconv.FormatFloat(v, 'f', -1, 64)
		case *float64:
			if v != nil {
				record[i] = strconv.FormatFloat(*v, 'g', -1, 64)
			}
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
