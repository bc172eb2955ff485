package parallel

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func TestEachItemIsDoneOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		done := make([]int32, n)
		err := Each(t.Context(), n, func(i int) { atomic.AddInt32(&done[i], 1) })
		if err != nil || !slices.Equal(done, slices.Repeat([]int32{1}, n)) {
			t.Errorf("%d items: got %v and %v", n, done, err)
		}
	}
}

func TestWorkEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var done atomic.Int64
	err := Each(ctx, 100_000, func(int) {
		cancel()
		done.Add(1)
	})
	if !errors.Is(err, context.Canceled) || done.Load() > int64(runtime.GOMAXPROCS(0)) {
		t.Errorf("got %v after %d items", err, done.Load())
	}
}
