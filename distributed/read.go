package distributed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

func init() {
	beam.RegisterType(reflect.TypeFor[inputFile]())
	beam.RegisterFunction(listFiles)
	beam.RegisterDoFn(&readFn{})
}

// DefaultShardSize is the most records in a file of results, unless ReadOptions say otherwise.
const DefaultShardSize = 10_000

// ReadOptions settle what the files cannot say for themselves. The zero value finds everything out.
type ReadOptions struct {
	Job       text.Job // that the texts are read for; empty means keyphrases
	Format    string   // as the salient command's --from takes it
	TextField string
	IDField   string
	Encoding  string // of text files that are not UTF-8 and have no byte order mark, such as "windows-1252"
	// Labels also reads the phrases and relations that the files hold, as results do.
	Labels bool
	// ShardSize is the most records that go to one file of results.
	ShardSize int
}

// Validate reports the first option that is wrong.
func (o ReadOptions) Validate() error {
	if o.ShardSize < 0 {
		return fmt.Errorf("the shard size is %d; give 1 or more", o.ShardSize)
	}
	if _, err := format.ParseCharset(o.Encoding); err != nil {
		return err
	}
	if err := checkJob(o.job()); err != nil {
		return err
	}
	_, err := o.from()
	return err
}

func checkJob(job text.Job) error {
	if !slices.Contains(jobs.Names(), string(job)) {
		return fmt.Errorf("the job is %q; use %s", job, jobs.Choice())
	}
	return nil
}

func (o ReadOptions) job() text.Job { return cmp.Or(o.Job, text.Keyphrases) }

// from returns nil if each file is to tell its own format.
func (o ReadOptions) from() (*format.Format, error) {
	if o.Format == "" {
		return nil, nil
	}
	return registry.Reader(o.Format, jobs.Of(o.job()).Marks)
}

func (o ReadOptions) forFormats(ctx context.Context) (format.ReadOptions, error) {
	charset, err := format.ParseCharset(o.Encoding)
	return format.ReadOptions{
		Context:   ctx,
		Marks:     jobs.Of(o.job()).Marks,
		Labels:    o.Labels,
		TextField: o.TextField,
		IDField:   o.IDField,
		Charset:   charset,
		Warn:      func(message string) { log.Warn(ctx, message) },
	}, err
}

// Read reads the files that match a glob, in JSONL, Parquet or any other format of the salient command, gzipped
// or not. It returns two PCollection<Record>: those that have a text, and those that could not be read. A file
// that is damaged part of the way through gives its records so far, and one bad record for the rest.
//
// Each file is read by one worker, and its records are then spread over all. Their shards are named so that,
// sorted, they hold the records in the order of the sorted input.
func Read(s beam.Scope, glob string, opts ReadOptions) (records, bad beam.PCollection) {
	s = s.Scope("salient.Read")
	must(opts.Validate())
	filesystem.ValidateScheme(glob)
	records, bad = readFiles(s, glob, &readFn{Options: opts})
	return beam.Reshuffle(s, records), bad
}

func readFiles(s beam.Scope, glob string, fn *readFn) (records, bad beam.PCollection) {
	files := beam.Reshuffle(s, beam.ParDo(s, listFiles, beam.Create(s, glob)))
	return beam.ParDo2(s, fn, files)
}

// inputFile is one of Count files, in sorted order.
type inputFile struct {
	Path         string
	Index, Count int
}

func listFiles(ctx context.Context, glob string, emit func(inputFile)) error {
	paths, err := Match(ctx, glob)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return fmt.Errorf("no file matches %s on the workers", glob)
	}
	for i, path := range paths {
		emit(inputFile{Path: path, Index: i, Count: len(paths)})
	}
	return nil
}

type readFn struct {
	Options    ReadOptions
	Checkpoint checkpoint // zero if there is none
}

// ProcessElement fails only if the file cannot be had, which a runner's retry may mend, or has changed since the
// checkpoint was made.
func (fn *readFn) ProcessElement(ctx context.Context, file inputFile, emit, emitBad func(Record)) (err error) {
	local := file.Path
	if isRemote(file.Path) {
		if local, err = fetch(ctx, file.Path); err != nil {
			return err
		}
		defer os.Remove(local)
	}
	f, err := os.Open(local)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := fn.pin(ctx, file, f); err != nil {
		return err
	}
	from, err := fn.Options.from()
	if err != nil {
		return err
	}
	opts, err := fn.Options.forFormats(ctx)
	if err != nil {
		return err
	}

	src := registry.Stream(file.Path, f)
	src.OneOfMany = file.Count > 1
	shardSize := cmp.Or(fn.Options.ShardSize, DefaultShardSize)
	number := 0
	for rec := range registry.Records([]registry.Source{src}, from, opts) { // each error comes in a bad record too
		place := Record{Shard: fmt.Sprintf("part-%06d-%05d", file.Index, number/shardSize), Number: number}
		r := place.with(rec)
		countRecord(ctx, r, readCount)
		route(r, emit, emitBad)
		number++
	}
	return ctx.Err()
}

// pin refuses a file that has changed, which might now have fewer shards than an earlier run has written for it.
func (fn *readFn) pin(ctx context.Context, file inputFile, content io.ReaderAt) error {
	if fn.Checkpoint == (checkpoint{}) {
		return nil
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(content, 0, math.MaxInt64)); err != nil {
		return err
	}
	return fn.Checkpoint.pin(ctx, fmt.Sprintf("input-%06d", file.Index), file.Path, fmt.Sprintf("%x", hash.Sum(nil)))
}
