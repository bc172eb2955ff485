// Package parquet reads and writes Apache Parquet. A row is the JSON record of package jsonl, so that fields are
// found, and results laid out, by the same rules.
package parquet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
	"github.com/salient/salient/internal/format/table/jsonl"
)

// Format is Parquet.
var Format = format.Format{
	Name:       "parquet",
	Summary:    "Apache Parquet",
	Extensions: []string{".parquet", ".pq"},
	MediaType:  "application/vnd.apache.parquet",
	Binary:     true,
	// The byte after the magic is Thrift's, which tells the file from a text about the protein PAR1.
	Sniff:     func(head []byte) bool { return bytes.HasPrefix(head, []byte("PAR1\x15")) },
	Reads:     format.Text,
	Read:      columns.Joining(read),
	Flags:     []string{"text-field", "id-field"},
	Writes:    format.Text,
	NewWriter: newWriter,
}

func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		if err := readRows(in, opts, yield); err != nil {
			yield(format.Record{}, err)
		}
	}
}

func readRows(in format.Input, opts format.ReadOptions, yield func(format.Record, error) bool) error {
	r, ok := in.Reader.(*io.SectionReader)
	if !ok { // the index of a Parquet file is at its end, so a stream has to go to disk first
		spool, err := os.CreateTemp("", "salient-*.parquet")
		if err != nil {
			return err
		}
		if os.Remove(spool.Name()) != nil { // where an open file can lose its name, not even a kill leaves it behind
			defer os.Remove(spool.Name())
		}
		defer spool.Close()
		size, err := io.Copy(spool, io.LimitReader(in, int64(format.MaxUnpacked)+1))
		tooLarge := format.MaxUnpacked.Check("a Parquet file that is piped or gzipped", int(size))
		if err := errors.Join(err, tooLarge); err != nil {
			return err
		}
		r = io.NewSectionReader(spool, 0, size)
	}

	var file *parquet.File
	var root *node
	var rows parquet.Rows
	err := format.CatchPanic(func() (err error) {
		file, err = parquet.OpenFile(r, r.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true),
			lenientCodecs)
		if err == nil {
			root = newNode("", file.Schema(), 0, 0)
			rows = parquet.NewReader(file)
		}
		return err
	})
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	if err := cmp.Or(checkSize(file, opts), checkColumns(root, opts)); err != nil {
		return err
	}

	d := jsonl.Decoder{Options: opts, File: in.Name}
	defer d.Close()
	row := make([]parquet.Row, 1)
	var total int64 // some writers leave the footer's own count at 0
	for _, group := range file.RowGroups() {
		total += group.NumRows()
	}
	for number := 1; number <= int(total); number++ {
		var record []byte
		err := format.CatchPanic(func() error {
			if n, err := rows.ReadRows(row); n == 0 {
				return errors.Join(err, errors.New("rows are missing"))
			}
			record = root.record(row[0])
			return nil
		})
		if err != nil {
			return format.At(in.Name, number, damaged(err))
		}
		rec := d.Decode(record, number)
		rec.Progress = float64(number) / float64(total)
		if !yield(rec, nil) {
			break
		}
	}
	return nil
}

var lenientCodecs = parquet.FileCompressionCodecs(lenient{&parquet.Snappy}, lenient{&parquet.Gzip},
	lenient{&parquet.Brotli}, lenient{&parquet.Zstd}, lenient{&parquet.Lz4Raw})

// lenient takes no bytes as no values. A version 2 page of nulls may have none, although even an empty stream of its
// codec has some.
type lenient struct{ compress.Codec }

func (c lenient) Decode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 {
		return dst[:0], nil
	}
	return c.Codec.Decode(dst, src)
}

// checkSize refuses, from the footer, what would unpack past a limit. A run of equal values packs to nothing, so each
// value counts for a byte.
func checkSize(file *parquet.File, opts format.ReadOptions) error {
	var unpacked int64
	for _, group := range file.Metadata().RowGroups {
		var size, values int64
		for _, column := range group.Columns {
			size += column.MetaData.TotalUncompressedSize
			values += column.MetaData.NumValues
		}
		rows := max(1, group.NumRows)
		if err := format.MaxFile.Check("a row", int(size/rows)); err != nil {
			return err
		}
		if err := format.CheckCount("a row", int(values/rows), format.MaxValues, "values"); err != nil {
			return err
		}
		unpacked += max(size, values)
	}
	return opts.Unpacking(unpacked)
}

// checkColumns says once what would otherwise be said of every row.
func checkColumns(root *node, opts format.ReadOptions) error {
	var names []string
	for _, column := range root.children {
		names = append(names, column.name)
	}
	outer, _, isPath := strings.Cut(opts.TextField, ".")
	if _, err := columns.Text(names, opts.TextField); err != nil && (!isPath || !slices.Contains(names, outer)) {
		return err
	}
	_, err := columns.ID(names, opts.IDField)
	return err
}

func damaged(err error) error {
	return fmt.Errorf("the Parquet file is damaged or cut off (%s)", err.Error())
}
