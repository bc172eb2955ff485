package distributed

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

func init() {
	beam.RegisterDoFn(&markFn{})
}

// Extract finds, types and links the keyphrases of a PCollection<Record>. It returns the records that have a
// result, and those that have an Err instead. The model is a built-in one's name, or a path on the workers or
// on one of Beam's file systems.
func Extract(
	s beam.Scope, records beam.PCollection, model string, opts salient.KeyphraseOptions,
) (results, bad beam.PCollection) {
	return mark(s.Scope("salient.Extract"), records, model, text.Keyphrases, jobs.Options{Keyphrases: opts})
}

// Emphasize is like [Extract], but scores the words and picks the ones to stress.
func Emphasize(
	s beam.Scope, records beam.PCollection, model string, opts salient.EmphasisOptions,
) (results, bad beam.PCollection) {
	return mark(s.Scope("salient.Emphasize"), records, model, text.Emphasis, jobs.Options{Emphasis: opts})
}

// Keywords is like [Extract], but says what each record is about, in a short ranked list.
func Keywords(
	s beam.Scope, records beam.PCollection, model string, opts salient.KeywordOptions,
) (results, bad beam.PCollection) {
	return mark(s.Scope("salient.Keywords"), records, model, text.Keywords, jobs.Options{Keywords: opts})
}

func mark(
	s beam.Scope, records beam.PCollection, model string, job text.Job, opts jobs.Options,
) (results, bad beam.PCollection) {
	must(opts.Validate())
	return beam.ParDo2(s, &markFn{Model: model, Job: job, Options: opts}, records)
}

// A batch ends at whichever of these it reaches first: about a second's work for each core.
const recordsPerCore, bytesPerCore = 128, 32 << 10

type markFn struct {
	Model   string
	Job     text.Job
	Options jobs.Options

	batch []Record
	bytes int
}

// StartBundle drops whatever a failed bundle left behind.
func (fn *markFn) StartBundle(context.Context, func(Record), func(Record)) {
	fn.batch, fn.bytes = nil, 0
}

func (fn *markFn) ProcessElement(ctx context.Context, r Record, emit, emitBad func(Record)) error {
	fn.batch = append(fn.batch, r)
	fn.bytes += len(r.Text)
	if cores := runtime.GOMAXPROCS(0); len(fn.batch) < cores*recordsPerCore && fn.bytes < cores*bytesPerCore {
		return nil
	}
	return fn.FinishBundle(ctx, emit, emitBad)
}

// FinishBundle marks the records that are waiting.
func (fn *markFn) FinishBundle(ctx context.Context, emit, emitBad func(Record)) error {
	waiting := fn.batch
	fn.batch, fn.bytes = nil, 0
	if len(waiting) == 0 {
		return nil
	}
	model, err := loadModel(ctx, fn.Model)
	if err != nil {
		return err
	}
	batch := make([]format.Record, len(waiting))
	for i, r := range waiting {
		batch[i] = r.inner()
	}
	task := pipeline.Task{Model: model, Job: fn.Job, Options: fn.Options}
	if err := task.Mark(ctx, batch); err != nil {
		return err
	}
	batchCount.Inc(ctx, 1)
	for i, rec := range batch {
		r := waiting[i].with(rec)
		countRecord(ctx, r, markedCount)
		route(r, emit, emitBad)
	}
	return nil
}

// markAll marks some records as one bundle, and returns the good and the bad together.
func (fn *markFn) markAll(ctx context.Context, records []Record) ([]Record, error) {
	var marked []Record
	collect := func(r Record) { marked = append(marked, r) }
	for _, r := range records {
		if err := fn.ProcessElement(ctx, r, collect, collect); err != nil {
			return nil, err
		}
	}
	err := fn.FinishBundle(ctx, collect, collect)
	return marked, err
}

// models holds each model once for the worker's process. Beam makes a markFn for every thread, and they share it.
var models = struct {
	sync.Mutex
	byName map[string]*salient.Model
}{byName: map[string]*salient.Model{}}

// loadModel does not remember a failure, so that the runner's retry tries again.
func loadModel(ctx context.Context, name string) (model *salient.Model, err error) {
	models.Lock()
	defer models.Unlock()
	if model, ok := models.byName[name]; ok {
		return model, nil
	}
	local := name
	if isRemote(name) {
		if local, err = fetch(ctx, name); err != nil {
			return nil, err
		}
		defer os.Remove(local) // a file that is mapped outlives its name
	}
	if model, err = salient.Load(ctx, local); err != nil {
		return nil, fmt.Errorf("cannot load the model %s: %w", name, err)
	}
	loadCount.Inc(ctx, 1)
	models.byName[name] = model
	return model, nil
}
