package parquet

import (
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/text"
)

// A column has one type, and later records may bring any id and any fields. So ids are strings, and meta is JSON.
type (
	emphasisRow struct {
		ID    string       `parquet:"id"`
		Text  *string      `parquet:"text,optional"`
		Words []jsonl.Word `parquet:"words,list"`
		Meta  string       `parquet:"meta,optional,json"`
		Error string       `parquet:"error,optional"`
	}
	keyphraseRow struct {
		ID        string           `parquet:"id"`
		Text      *string          `parquet:"text,optional"`
		Phrases   []jsonl.Phrase   `parquet:"phrases,list"`
		Relations []jsonl.Relation `parquet:"relations,list"`
		Summary   []jsonl.Term     `parquet:"summary,list"`
		Meta      string           `parquet:"meta,optional,json"`
		Error     string           `parquet:"error,optional"`
		Keywords  []jsonl.Keyword  `parquet:"keywords,list,optional"` // null if the model gives none
	}
	keywordRow struct {
		ID       string          `parquet:"id"`
		Text     *string         `parquet:"text,optional"`
		Keywords []jsonl.Keyword `parquet:"keywords,list"`
		Meta     string          `parquet:"meta,optional,json"`
		Error    string          `parquet:"error,optional"`
	}
)

// groupSize bounds the memory of a run: a row group is held until it has about this many bytes of records.
const groupSize = 8 << 20

type writer[Row any] struct {
	file  *parquet.GenericWriter[Row]
	row   func(id string, r jsonl.Result) Row
	marks format.Marks
	unit  text.Unit
	held  int
}

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	switch opts.Marks {
	case format.Words:
		return writerOf(w, opts, func(id string, r jsonl.Result) emphasisRow {
			for i := range r.Words {
				toValidUTF8(&r.Words[i].Text)
			}
			return emphasisRow{id, r.Text, r.Words, string(r.Meta), r.Error}
		})
	case format.Keywords:
		return writerOf(w, opts, func(id string, r jsonl.Result) keywordRow {
			return keywordRow{id, r.Text, r.Keywords, string(r.Meta), r.Error}
		})
	}
	return writerOf(w, opts, func(id string, r jsonl.Result) keyphraseRow {
		for i := range r.Phrases {
			toValidUTF8(&r.Phrases[i].Text)
		}
		return keyphraseRow{id, r.Text, r.Phrases, r.Relations, r.Summary, string(r.Meta), r.Error, r.Keywords}
	})
}

func writerOf[Row any](
	w io.Writer, opts format.WriteOptions, row func(string, jsonl.Result) Row,
) (format.Writer, error) {
	unit, err := text.ParseUnit(opts.Offsets)
	file := parquet.NewGenericWriter[Row](w,
		parquet.Compression(&parquet.Snappy),
		parquet.KeyValueMetadata("salient.offsets", unit.String()),
		// Statistics would copy whole texts into the footer, which stays in memory to the end.
		parquet.DataPageStatistics(false), parquet.SkipPageBounds("text"), parquet.SkipPageBounds("meta"))
	return &writer[Row]{file: file, row: row, marks: opts.Marks, unit: unit}, err
}

func (w *writer[Row]) Write(rec format.Record) error {
	r := jsonl.NewResult(rec, w.marks, w.unit)
	toValidUTF8(r.Text)
	toValidUTF8(&r.Error)
	toValidUTF8(&rec.ID)
	for i := range r.Keywords {
		toValidUTF8(&r.Keywords[i].Text)
	}
	if _, err := w.file.Write([]Row{w.row(rec.ID, r)}); err != nil {
		return err
	}
	const perItem = 32 // offsets, score and levels
	w.held += len(rec.Text) + len(rec.Meta) + perItem*(1+len(r.Words)+len(r.Phrases)+len(r.Keywords))
	if w.held < groupSize {
		return nil
	}
	w.held = 0
	return w.file.Flush()
}

func (w *writer[Row]) Close() error { return w.file.Close() }

// toValidUTF8 replaces each byte that is not UTF-8 with U+FFFD, as encoding/json does. Arrow refuses such bytes.
func toValidUTF8(s *string) {
	if s != nil {
		*s = strings.Map(func(r rune) rune { return r }, *s)
	}
}
