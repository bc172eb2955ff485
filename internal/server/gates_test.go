package server

import (
	"context"
	"testing"

	"golang.org/x/sync/semaphore"
)

func cancelled(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func TestOnlyLargeInputsTakeTurns(t *testing.T) {
	lock := semaphore.NewWeighted(1)
	large, small := turn{lock: lock}, turn{lock: lock}
	check(t, large.take(t.Context(), largeInput))
	check(t, small.take(cancelled(t), largeInput-1)) // it would fail if it had to wait
	small.end()
	if lock.TryAcquire(1) {
		t.Fatal("a large input does not hold the lock")
	}
	large.end()
	if !lock.TryAcquire(1) {
		t.Error("the lock is held after the turn has ended")
	}
}
