// Package batch merges concurrent calls into batches, for work that is cheaper in bulk.
//
// There is no timer. A call that finds its lane idle runs at once, and the calls that arrive meanwhile form the
// next batch, so batches grow with the load. Calls are sorted by size into lanes that run side by side: a call
// waits only behind calls of about its own size, and no size is ever passed over.
package batch

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// laneLimits holds the largest call, in bytes, of each lane but the last: a slogan, an abstract, a paper.
var laneLimits = [...]int{512, 8 << 10, 128 << 10}

const (
	// bytesPerCore bounds a batch. It is enough to keep the cores busy; more would only delay the first answers.
	bytesPerCore = 8 << 10
	// overlapBytes of waiting calls start beside a batch that is not full. A model hands each core some hundred words
	// at a time, so a small batch leaves cores idle, and clients that wait for their answers never fill a large one.
	overlapBytes = 2 << 10
)

// Call is one caller's work.
type Call[T any] struct {
	Key   string // calls share a batch only if their keys are equal, and the first one's Run then serves all
	Size  int    // the cost of the items, in bytes
	Items []T
	Run   func(ctx context.Context, items []T) error // changes the items in place
}

// FullError says that a call was refused because its lane is full.
type FullError struct {
	Limit int           // how many calls may wait
	Wait  time.Duration // how long those will take, at the speed of the last batch
}

func (e *FullError) Error() string {
	return fmt.Sprintf("%d requests are waiting already, which is the limit", e.Limit)
}

// Queue runs calls in batches. It holds no goroutine while it is idle.
type Queue[T any] struct {
	limit      int
	batchBytes int

	mu    sync.Mutex
	lanes [len(laneLimits) + 1]lane[T]
}

type lane[T any] struct {
	waiting []*ticket[T]
	batches int           // that are running
	bytes   int           // in those
	perCall time.Duration // in the last batch
}

// ticket is a call that has been admitted.
type ticket[T any] struct {
	Call[T]
	done  chan struct{} // closed once Items and err hold the outcome
	err   error
	leave func() // tells its batch that the caller has gone; nil until the batch starts
}

// NewQueue returns a queue in each of whose lanes at most limit calls wait.
func NewQueue[T any](limit int) *Queue[T] {
	return &Queue[T]{limit: limit, batchBytes: bytesPerCore * runtime.GOMAXPROCS(0)}
}

// Waiting returns the number of calls that have not started.
func (q *Queue[T]) Waiting() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := 0
	for i := range q.lanes {
		n += len(q.lanes[i].waiting)
	}
	return n
}

// Do runs the call and returns its items as Run left them. If ctx ends first, a call that is waiting never runs,
// and a batch is cancelled once all of its callers have gone.
func (q *Queue[T]) Do(ctx context.Context, call Call[T]) ([]T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	at, _ := slices.BinarySearch(laneLimits[:], call.Size)
	l := &q.lanes[at]
	t := &ticket[T]{Call: call, done: make(chan struct{})}
	if err := q.admit(l, t); err != nil {
		return nil, err
	}
	select {
	case <-t.done:
		return t.Items, t.err
	case <-ctx.Done():
		q.withdraw(l, t)
		return nil, ctx.Err()
	}
}

func (q *Queue[T]) admit(l *lane[T], t *ticket[T]) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(l.waiting) >= q.limit {
		return &FullError{Limit: q.limit, Wait: time.Duration(len(l.waiting)) * l.perCall}
	}
	l.waiting = append(l.waiting, t)
	q.advance(l)
	return nil
}

func (q *Queue[T]) withdraw(l *lane[T], t *ticket[T]) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.leave != nil {
		t.leave()
		return
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(other *ticket[T]) bool { return other == t })
}

// advance starts the lane's batches that are due. The caller holds q.mu.
func (q *Queue[T]) advance(l *lane[T]) {
	for q.isDue(l) {
		q.start(l)
	}
}

func (q *Queue[T]) isDue(l *lane[T]) bool {
	if len(l.waiting) == 0 {
		return false
	}
	if l.batches == 0 {
		return true
	}
	return l.bytes < q.batchBytes && l.nextBytes() >= overlapBytes
}

func (q *Queue[T]) start(l *lane[T]) {
	batch, bytes := l.take(q.batchBytes)
	l.batches++
	l.bytes += bytes
	ctx, cancel := context.WithCancel(context.Background())
	callers := len(batch)
	leave := func() {
		callers--
		if callers == 0 {
			cancel()
		}
	}
	for _, t := range batch {
		t.leave = leave
	}
	go func() {
		defer cancel()
		began := time.Now()
		run(ctx, batch)
		q.mu.Lock()
		defer q.mu.Unlock()
		l.perCall = time.Since(began) / time.Duration(len(batch)*l.batches)
		l.batches--
		l.bytes -= bytes
		for _, t := range batch {
			close(t.done)
		}
		q.advance(l)
	}()
}

// nextBytes returns the size of the waiting calls that have the oldest one's key.
func (l *lane[T]) nextBytes() (bytes int) {
	for _, t := range l.waiting {
		if t.Key == l.waiting[0].Key {
			bytes += t.Size
		}
	}
	return bytes
}

// take removes the oldest call, and as many others with its key as fit in room bytes.
func (l *lane[T]) take(room int) (batch []*ticket[T], bytes int) {
	key := l.waiting[0].Key
	l.waiting = slices.DeleteFunc(l.waiting, func(t *ticket[T]) bool {
		fits := len(batch) == 0 || bytes+t.Size <= room
		if t.Key != key || !fits {
			return false
		}
		batch = append(batch, t)
		bytes += t.Size
		return true
	})
	return batch, bytes
}

// run gives each ticket its outcome. A batch that fails is run again call by call, so that no caller gets
// another's error.
func run[T any](ctx context.Context, batch []*ticket[T]) {
	var items []T
	for _, t := range batch {
		items = append(items, t.Items...)
	}
	err := safely(func() error { return batch[0].Run(ctx, items) })
	for i, t := range batch {
		switch n := len(t.Items); {
		case err == nil:
			t.Items, items = items[:n:n], items[n:]
		case len(batch) > 1 && ctx.Err() == nil:
			run(ctx, batch[i:i+1])
		default:
			t.Items, t.err = nil, err
		}
	}
}

// safely turns a panic into an error. Batches run outside any handler, where a panic would end the process.
func safely(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return f()
}
