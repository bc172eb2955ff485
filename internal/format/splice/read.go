package splice

import (
	"iter"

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
			rec, err = parse(string(data), in, opts)
		}
		if err != nil {
			rec = format.Record{File: in.Name, Err: err}
			rec.ID = in.Stem()
		}
		yield(rec, nil)
	}
}
