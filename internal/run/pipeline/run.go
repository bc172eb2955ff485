package pipeline

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/salient/salient/internal/format"
)

// What one core is given at a time: enough to keep it busy, and little enough to be done in about a second.
const (
	recordsPerCore = 128
	bytesPerCore   = 32 << 10
)

// Marker fills in a batch of records, as Task does.
type Marker interface {
	Mark(ctx context.Context, batch []format.Record) error
}

// Run marks the records and hands them to emit in order, batch by batch. Reading, marking and emit overlap, and
// only a few batches are held at a time. A batch is whatever has been read when the model is free, so a record
// that comes alone is answered at once. An error of the sequence becomes a bad record.
//
// Emit is called on the caller's goroutine. When Run ends early it does not wait for a read that is under way.
func Run(
	ctx context.Context, m Marker, records iter.Seq2[format.Record, error], emit func(batch []format.Record) error,
) error {
	cores := runtime.GOMAXPROCS(0)
	q := &queue{
		records:  make(chan format.Record, cores*recordsPerCore),
		maxBytes: int64(cores * bytesPerCore),
	}
	q.room = semaphore.NewWeighted(q.maxBytes)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go q.fill(ctx, records)

	marked := make(chan []format.Record)
	var markErr error
	go func() {
		defer close(marked)
		for {
			batch := q.take(ctx)
			markErr = ctx.Err()
			if markErr != nil || len(batch) == 0 {
				return
			}
			if markErr = m.Mark(ctx, batch); markErr != nil {
				return
			}
			marked <- batch
		}
	}()

	var emitErr error
	for batch := range marked {
		if emitErr != nil {
			continue // the marker is winding up
		}
		if emitErr = emit(batch); emitErr != nil {
			cancel()
		}
	}
	if emitErr != nil {
		return emitErr
	}
	return markErr
}

// queue holds the records that wait for the model, bounded in number and in size.
type queue struct {
	records  chan format.Record
	room     *semaphore.Weighted
	maxBytes int64
}

// weight is capped so that a record larger than the queue can pass through it, alone.
func (q *queue) weight(rec format.Record) int64 {
	return min(int64(len(rec.Text)+len(rec.Meta)/16), q.maxBytes)
}

func (q *queue) fill(ctx context.Context, records iter.Seq2[format.Record, error]) {
	defer close(q.records)
	for rec, err := range records {
		if err != nil {
			rec.Err = err
		}
		if q.room.Acquire(ctx, q.weight(rec)) != nil {
			return
		}
		select {
		case q.records <- rec:
		case <-ctx.Done():
			return
		}
	}
}

// take waits for a record, and returns it with all that are queued behind it. It returns none at the end.
func (q *queue) take(ctx context.Context) []format.Record {
	var batch []format.Record
	select {
	case rec, ok := <-q.records:
		if !ok {
			return nil
		}
		batch = append(batch, rec)
	case <-ctx.Done():
		return nil
	}
	for range len(q.records) {
		batch = append(batch, <-q.records)
	}
	for _, rec := range batch {
		q.room.Release(q.weight(rec))
	}
	return batch
}
