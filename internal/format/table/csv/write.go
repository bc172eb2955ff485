package csv

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/text"
)

// layout is how one kind of marks is set out: the columns between a row's id and the record's own fields, and the rows.
type layout struct {
	own   []string
	cells func(rec format.Record, result jsonl.Result) [][]string
}

var layouts = map[format.Marks]layout{
	format.Words: {own: []string{"text", "marked", "emphasized", "spans"}, cells: wordRows},
	format.Spans: {
		own:   []string{"text", "type", "score", "start", "end", "page", "term", "rank", "relations"},
		cells: phraseRows,
	},
	format.Keywords: {own: []string{"text", "keywords", "keyword_scores"}, cells: keywordRows},
}

// maxHeld is how many bad records may wait for a good one, whose fields decide the columns.
const maxHeld = 1000

type writer struct {
	layout
	csv  *csv.Writer
	opts format.WriteOptions
	unit text.Unit

	fields  *fieldColumns // for those of the first good record
	started bool
	held    []format.Record
}

func writerWith(delimiter rune) func(io.Writer, format.WriteOptions) (format.Writer, error) {
	return func(out io.Writer, opts format.WriteOptions) (format.Writer, error) {
		unit, err := text.ParseUnit(opts.Offsets)
		w := &writer{csv: csv.NewWriter(out), opts: opts, unit: unit, layout: layouts[opts.Marks]}
		w.csv.Comma = delimiter
		return w, err
	}
}

func (w *writer) Write(rec format.Record) error {
	w.held = append(w.held, rec)
	if !w.started && rec.Err != nil && len(w.held) < maxHeld {
		return nil
	}
	return w.release(rec)
}

func (w *writer) Close() error { return w.release(format.Record{}) }

// release writes the records that are held, after a header that suits the latest.
func (w *writer) release(latest format.Record) error {
	if !w.started {
		w.started = true
		w.writeHeader(latest)
	}
	for _, rec := range w.held {
		rows, tail := w.rows(rec), SafeRow(w.tail(rec))
		if len(rows) == 0 { // no record goes missing
			rows = [][]string{make([]string, len(w.own))}
		}
		for _, row := range rows {
			own := SafeRow(slices.Concat([]string{rec.ID}, row))
			if err := w.csv.Write(append(own, tail...)); err != nil {
				return err
			}
		}
	}
	w.held = w.held[:0]
	w.csv.Flush()
	return w.csv.Error()
}

func (w *writer) writeHeader(first format.Record) {
	before, after := slices.Concat([]string{"id"}, w.own), []string{"meta", "error"}
	meta := format.FieldsOf(first.Meta)
	arePapers := first.Format != nil && first.Format.HoldsPapers() ||
		w.opts.SeveralInputs && first.Title != "" && len(meta) > 0
	w.fields = newFieldColumns(meta, slices.Concat(before, after), arePapers)
	header := SafeRow(slices.Concat(before, w.fields.names, after))
	if w.opts.BOM {
		header[0] = "\ufeff" + header[0]
	}
	_ = w.csv.Write(header) // it keeps its error
}

// tail returns a record's cells for its own fields, for those that have no column, and for its error.
func (w *writer) tail(rec format.Record) []string {
	cells, others := w.fields.cells(rec)
	fault := ""
	if rec.Err != nil {
		fault = rec.Err.Error()
	}
	return append(cells, string(others.JSON()), fault)
}

func (w *writer) rows(rec format.Record) [][]string {
	if rec.Err != nil {
		return nil
	}
	return w.cells(rec, jsonl.NewResult(rec, w.opts.Marks, w.unit))
}

// keywordRows returns one row, with semicolons between the keywords as the databases' own tables have them.
func keywordRows(rec format.Record, result jsonl.Result) [][]string {
	var keywords, scores []string
	for _, k := range result.Keywords {
		keywords = append(keywords, k.Text)
		scores = append(scores, strconv.FormatFloat(k.Score, 'f', -1, 64))
	}
	return [][]string{{rec.Text, strings.Join(keywords, "; "), strings.Join(scores, "; ")}}
}

// wordRows returns one row, whose spans point into its cell of text as that is written.
func wordRows(rec format.Record, result jsonl.Result) [][]string {
	words, spans := []string{}, [][2]int{}
	shift := 0
	if needsGuard(rec.Text) {
		shift = len(guard)
	}
	for _, word := range result.Words {
		if word.Emphasized {
			words = append(words, word.Text)
			spans = append(spans, [2]int{shift + word.Start, shift + word.End})
		}
	}
	return [][]string{{rec.Text, plain.Mark(rec.Document), strings.Join(words, " "), string(format.Marshal(spans))}}
}

// phraseRows returns a row for each mention of a term of the summary, in the order of the text.
func phraseRows(_ format.Record, r jsonl.Result) (rows [][]string) {
	rank := make([]int, len(r.Phrases))
	for i, term := range r.Summary {
		for _, mention := range term.Mentions {
			rank[mention] = i + 1
		}
	}
	relations := make([][]string, len(r.Phrases))
	for _, l := range r.Relations {
		relations[l.From] = append(relations[l.From], l.Type+" "+text.Tidy(r.Phrases[l.To].Text))
	}
	for i, p := range r.Phrases {
		term := ""
		if rank[i] > 0 {
			term = r.Summary[rank[i]-1].Text
		} else if len(r.Summary) > 0 {
			continue // --top has cut it
		}
		score := strconv.FormatFloat(p.Score, 'f', -1, 64)
		rows = append(rows, []string{
			p.Text, p.Type, score, strconv.Itoa(p.Start), strconv.Itoa(p.End), unlessZero(p.Page),
			term, unlessZero(rank[i]), strings.Join(relations[i], "; "),
		})
	}
	return rows
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
