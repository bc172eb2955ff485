package distributed

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/salient/salient/internal/run/jobs"
)

func init() {
	beam.RegisterDoFn(&shardFn{})
}

// shardFn marks, saves and writes a whole shard in one step. A shuffle between marking and writing would hold back
// every shard until the last record was marked, and so leave a job that failed nothing to go on from.
type shardFn struct {
	Checkpoint checkpoint
	Model      string
	Options    jobs.Options
	Write      WriteOptions
	Emits      bool // a later step needs the records
}

func (fn *shardFn) ProcessElement(
	ctx context.Context, shard string, next func(*Record) bool, emit func(Record), written func(string),
) error {
	readable, unreadable := splitBad(inOrder(next))
	marked, err := fn.loadOrMark(ctx, shard, readable)
	if err != nil {
		return err
	}
	records := slices.Concat(marked, unreadable)
	slices.SortFunc(records, compareRecords)

	good, bad := splitBad(records)
	if err := writeShard(ctx, join(fn.Checkpoint.Output, badDir), shard, bad, WriteOptions{}); err != nil {
		return err
	}
	if err := writeShard(ctx, join(fn.Checkpoint.Output, resultsDir), shard, good, fn.Write); err != nil {
		return err
	}
	if fn.Emits {
		for _, r := range records {
			emit(r)
		}
	}
	written(shard)
	return nil
}

// loadOrMark returns the records with their results, and asks the model only if the checkpoint lacks them.
func (fn *shardFn) loadOrMark(ctx context.Context, shard string, records []Record) ([]Record, error) {
	if len(records) == 0 {
		return nil, nil
	}
	model, err := loadModel(ctx, fn.Model)
	if err != nil {
		return nil, err
	}
	checksum := model.Info().Checksum
	if err := fn.Checkpoint.pin(ctx, "model", "the model "+fn.Model, checksum); err != nil {
		return nil, err
	}

	name := shard + "-" + fn.fingerprint(checksum, records)
	if saved, err := fn.Checkpoint.load(ctx, name); err == nil { // one that is missing or damaged is made again
		for _, r := range saved {
			countRecord(ctx, r, resumedCount)
		}
		return saved, nil
	}
	marker := markFn{Model: fn.Model, Job: fn.Write.Job, Options: fn.Options}
	marked, err := marker.markAll(ctx, records)
	if err != nil {
		return nil, err
	}
	return marked, fn.Checkpoint.save(ctx, name, marked)
}

// fingerprint hashes all that the results depend on. It is part of a saved shard's name, so a stale one is never found.
func (fn *shardFn) fingerprint(modelChecksum string, records []Record) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %s %#v", modelChecksum, fn.Write.Job, fn.Options)
	for _, r := range records {
		fmt.Fprintf(hash, "%#v", r)
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

func splitBad(records []Record) (good, bad []Record) {
	for _, r := range records {
		if r.Err == "" {
			good = append(good, r)
		} else {
			bad = append(bad, r)
		}
	}
	return good, bad
}
