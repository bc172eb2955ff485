package server

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/salient/salient/internal/server/batch"
)

// largeInput is the size from which a request is parsed, and written, in turn with the other such. For that moment, a
// file of tiny elements can take a hundred times its size, which no account shows.
const largeInput = 2 << 20

// turn is a request's hold on the lock for such work. Whoever has it must not wait at a gate.
type turn struct {
	lock  *semaphore.Weighted
	taken bool
}

// take waits for the turn, if the input is large.
func (t *turn) take(ctx context.Context, size int64) error {
	if t.taken || size < largeInput {
		return nil
	}
	err := t.lock.Acquire(ctx, 1)
	t.taken = err == nil
	return err
}

func (t *turn) end() {
	if t.taken {
		t.lock.Release(1)
		t.taken = false
	}
}

// inTurn does some work on the request's input, and ends any turn that it took.
func (req *request) inTurn(work func() error) error {
	defer req.turn.end()
	if err := req.turn.take(req.read.Context, req.size); err != nil {
		return err
	}
	return work()
}

// gate lets a few callers work at once, and a bounded number wait.
type gate struct {
	working, admitted chan struct{}
}

func newGate(working, waiting int) *gate {
	return &gate{working: make(chan struct{}, working), admitted: make(chan struct{}, working+waiting)}
}

func (g *gate) do(ctx context.Context, work func() error) error {
	select {
	case g.admitted <- struct{}{}:
		defer func() { <-g.admitted }()
	default:
		return &batch.FullError{Limit: cap(g.admitted) - cap(g.working)}
	}
	select {
	case g.working <- struct{}{}:
		defer func() { <-g.working }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
