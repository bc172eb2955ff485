package distributed

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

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
	files := beam.Reshuffle(s, beam.ParDo(s, listFiles, beam.Create(s, glob)))
	records, bad = beam.ParDo2(s, &readFn{Options: opts}, files)
	return beam.Reshuffle(s, records), bad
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

// Match returns the files that Read would read, sorted. It passes over folders, and over names that start with a
// dot or an underscore, such as the _SUCCESS that Spark leaves among its shards.
func Match(ctx context.Context, glob string) ([]string, error) {
	fs, err := filesystem.New(ctx, glob)
	if err != nil {
		return nil, err
	}
	defer fs.Close()
	paths, err := fs.List(ctx, glob)
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", glob, err)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path string) bool {
		if !isRemote(path) {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				return true
			}
		}
		name := path[strings.LastIndexAny(path, `/\`)+1:]
		return name == "" || path != glob && (name[0] == '.' || name[0] == '_')
	}), nil
}

type readFn struct {
	Options ReadOptions
}

// ProcessElement fails only if the file cannot be had, which a runner's retry may mend.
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
	from, err := fn.Options.from()
	if err != nil {
		return err
	}

	src := registry.Stream(file.Path, f)
	src.OneOfMany = file.Count > 1
	opts := format.ReadOptions{
		Context: ctx, Marks: jobs.Of(fn.Options.job()).Marks, Labels: fn.Options.Labels, TextField: fn.Options.TextField, IDField: fn.Options.IDField,
		Warn: func(message string) { log.Warn(ctx, message) },
	}
	if opts.Charset, err = format.ParseCharset(fn.Options.Encoding); err != nil {
		return err
	}
	n := 0
	for rec := range registry.Records([]registry.Source{src}, from, opts) { // an error comes with a bad record that holds it
		place := Record{Shard: fmt.Sprintf("part-%06d-%05d", file.Index, n/cmp.Or(fn.Options.ShardSize, DefaultShardSize)), Number: n}
		sortOut(ctx, place.with(rec), readCount, emit, emitBad)
		n++
	}
	return ctx.Err()
}
