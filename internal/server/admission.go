package server

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/salient/salient/internal/server/batch"
)

// budget bounds the bytes of input that all requests together hold.
type budget struct {
	limit int64
	held  atomic.Int64
}

// account is one request's share of a budget.
type account struct {
	budget *budget
	held   int64
}

// raiseTo notes that the request now holds at least this many bytes.
func (a *account) raiseTo(bytes int) error {
	more := int64(bytes) - freeBytes - a.held
	if more <= 0 {
		return nil
	}
	if a.budget.held.Add(more) > a.budget.limit {
		a.budget.held.Add(-more)
		a.close() // at once, so that the requests it competed with can finish
		return problemf(http.StatusServiceUnavailable, "the server is busy: it holds as many large requests as it has room for; try again soon")
	}
	a.held += more
	return nil
}

func (a *account) close() {
	a.budget.held.Add(-a.held)
	a.held = 0
}

// gate lets a few callers work at once, and a bounded number wait.
type gate struct {
	working, admitted chan struct{}
}

func newGate(working, waiting int) *gate {
	return &gate{make(chan struct{}, working), make(chan struct{}, working+waiting)}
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
