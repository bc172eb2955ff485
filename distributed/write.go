package distributed

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/ssml"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

func init() {
	beam.RegisterDoFn(&writeFn{})
}

// WriteOptions shape the files of results. The zero value writes keyphrases as JSONL, with offsets in code points.
type WriteOptions struct {
	Job     text.Job
	Format  string // as the salient command's --to takes it, such as "parquet"
	Offsets string // "codepoints", "bytes" or "utf16"
}

// Validate reports the first option that is wrong.
func (o WriteOptions) Validate() error {
	_, unitErr := text.ParseUnit(o.Offsets)
	if err := cmp.Or(unitErr, checkJob(o.job())); err != nil {
		return err
	}
	to, err := o.to()
	switch {
	case err != nil:
		return err
	case to.Name == ssml.Format.Name: // it comes back as it was read, but also holds many records
	case to.OnePerFile || to.RoundTrip || to.Files != nil:
		return fmt.Errorf("a shard cannot be written as %s, which holds one document; use jsonl or parquet", to.Name)
	case to.Writes == format.Keywords:
		return fmt.Errorf("a shard cannot be written as %s, which only gives a file back; "+
			"use jsonl or parquet", to.Name)
	}
	return nil
}

func (o WriteOptions) job() text.Job { return cmp.Or(o.Job, text.Keyphrases) }

func (o WriteOptions) to() (*format.Format, error) {
	return registry.Writer(cmp.Or(o.Format, jsonl.Lines.Name), jobs.Of(o.job()).Marks)
}

// Write writes a PCollection<Record> into a folder, one file for each [Record.Shard]. A retry writes the same
// bytes under the same name.
func Write(s beam.Scope, dir string, records beam.PCollection, opts WriteOptions) {
	must(opts.Validate())
	filesystem.ValidateScheme(dir)
	writeShards(s.Scope("salient.Write"), dir, records, opts)
}

// writeShards returns the names of the shards that are written.
func writeShards(s beam.Scope, dir string, records beam.PCollection, opts WriteOptions) beam.PCollection {
	return beam.ParDo(s, &writeFn{Dir: dir, Options: opts}, byShard(s, records))
}

// WriteBad writes records that have an Err as lines of {"id", "error"}, with "code" if they have one. The error names
// the file and the line.
func WriteBad(s beam.Scope, dir string, bad beam.PCollection) {
	Write(s.Scope("salient.WriteBad"), dir, bad, WriteOptions{})
}

type writeFn struct {
	Dir     string
	Options WriteOptions
}

func (fn *writeFn) ProcessElement(ctx context.Context, shard string, next func(*Record) bool) (string, error) {
	return shard, writeShard(ctx, fn.Dir, shard, inOrder(next), fn.Options)
}

// writeShard makes no file for no records.
func writeShard(ctx context.Context, dir, shard string, records []Record, opts WriteOptions) error {
	to, err := opts.to()
	if err != nil || len(records) == 0 {
		return err
	}
	return writeFile(ctx, dir, shard+to.Extensions[0], func(file io.Writer) error {
		w, err := to.NewWriter(file, format.WriteOptions{
			Marks:   jobs.Of(opts.job()).Marks,
			Offsets: opts.Offsets,
			Warn:    func(message string) { log.Warn(ctx, message) },
		})
		if err != nil {
			return err
		}
		for _, r := range records {
			if err := w.Write(r.inner()); err != nil {
				return err
			}
		}
		return w.Close()
	})
}
