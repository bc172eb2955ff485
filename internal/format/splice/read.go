package splice

import (
	"bytes"
	"iter"
	"strings"

	"github.com/salient/salient/internal/format"
)

// Parser turns a whole file, in UTF-8, into its record.
type Parser func(original string, in format.Input, opts format.ReadOptions) (format.Record, error)

// Read is format.Format.Read for a format in which a file is one record. A file that cannot be parsed is a bad record.
func (parse Parser) Read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		var rec format.Record
		data, err := in.ReadAll(format.MaxFile)
		if err == nil {
			tags := bytes.Count(data, []byte("<")) + bytes.Count(data, []byte("{"))
			err = format.CheckCount("the file", tags, format.MaxNodes, "tags and braces")
		}
		if err == nil {
			rec, err = parse(string(data), in, opts)
		}
		if err != nil {
			rec = format.Record{File: in.Name, Err: err}
			rec.ID = in.Stem()
		}
		yield(rec, nil)
	}
}

// ReadLines is Read for a parser that keeps something for each line.
func (parse Parser) ReadLines(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return Parser(func(original string, in format.Input, opts format.ReadOptions) (format.Record, error) {
		lines := strings.Count(original, "\n") + strings.Count(original, "\r") - strings.Count(original, "\r\n")
		if err := format.CheckCount("the file", lines, format.MaxLines, "lines"); err != nil {
			return format.Record{}, err
		}
		return parse(original, in, opts)
	}).Read(in, opts)
}
