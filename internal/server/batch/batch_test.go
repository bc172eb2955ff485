package batch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

// bench is a queue whose work is to put words in capitals. A batch takes one second of synctest's clock, or an
// hour if it holds the word "slow".
type bench struct {
	*Queue[string]
	mu      sync.Mutex
	batches []string
	stopped int // batches that were cancelled
}

type outcome struct {
	items []string
	err   error
	took  time.Duration
}

func (b *bench) shout(ctx context.Context, items []string) error {
	b.mu.Lock()
	b.batches = append(b.batches, strings.Join(items, " "))
	b.mu.Unlock()
	takes := time.Second
	if slices.Contains(items, "slow") {
		takes = time.Hour
	}
	select {
	case <-time.After(takes):
	case <-ctx.Done():
		b.mu.Lock()
		defer b.mu.Unlock()
		b.stopped++
		return ctx.Err()
	}
	for i, item := range items {
		switch item {
		case "fail":
			return errors.New("failed")
		case "panic":
			panic("broken")
		}
		items[i] = strings.ToUpper(item)
	}
	return nil
}

// send returns once the call is waiting, running or refused.
func (b *bench) send(ctx context.Context, key string, size int, items ...string) <-chan outcome {
	out, began := make(chan outcome, 1), time.Now()
	go func() {
		items, err := b.Do(ctx, Call[string]{Key: key, Size: size, Items: items, Run: b.shout})
		out <- outcome{items, err, time.Since(began)}
	}()
	synctest.Wait()
	return out
}

func (b *bench) wantBatches(t *testing.T, want ...string) {
	t.Helper()
	time.Sleep(24 * time.Hour)
	synctest.Wait()
	if diff := cmp.Diff(want, b.batches); diff != "" {
		t.Errorf("batches (-want +got):\n%s", diff)
	}
}

func withBench(t *testing.T, limit int, test func(*testing.T, context.Context, *bench)) {
	synctest.Test(t, func(t *testing.T) { test(t, t.Context(), &bench{Queue: NewQueue[string](limit)}) })
}

func TestAnIdleQueueAddsNoDelay(t *testing.T) {
	withBench(t, 1, func(t *testing.T, ctx context.Context, b *bench) {
		if got := <-b.send(ctx, "", 1, "a"); got.took != time.Second || !slices.Equal(got.items, []string{"A"}) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestEqualKeysShareABatchAndGetTheirOwnItemsBack(t *testing.T) {
	withBench(t, 9, func(t *testing.T, ctx context.Context, b *bench) {
		b.send(ctx, "x", 1, "a")
		first := b.send(ctx, "x", 1, "b", "c")
		b.send(ctx, "y", 1, "d")
		second := b.send(ctx, "x", 1, "e")
		b.wantBatches(t, "a", "b c e", "d")
		if diff := cmp.Diff([][]string{{"B", "C"}, {"E"}}, [][]string{(<-first).items, (<-second).items}); diff != "" {
			t.Error(diff)
		}
	})
}

func TestABatchIsBounded(t *testing.T) {
	withBench(t, 9, func(t *testing.T, ctx context.Context, b *bench) {
		b.batchBytes = 100
		b.send(ctx, "", 200, "a")
		for _, item := range []string{"b", "c", "d"} {
			b.send(ctx, "", 50, item)
		}
		b.wantBatches(t, "a", "b c", "d")
	})
}

func TestEnoughWorkStartsBesideABatchThatIsNotFull(t *testing.T) {
	withBench(t, 9, func(t *testing.T, ctx context.Context, b *bench) {
		const size = overlapBytes / 2
		b.batchBytes = 3 * size
		b.send(ctx, "", size, "slow")
		for i, waiting := range []int{1, 0, 1, 2, 3} {
			if b.send(ctx, "", size, string(rune('a'+i))); b.Waiting() != waiting {
				t.Errorf("after %d more calls %d wait, want %d", i+1, b.Waiting(), waiting)
			}
		}
		b.wantBatches(t, "slow", "a b", "c d e")
	})
}

func TestLongCallsNeitherDelayNorCrowdOutShorterOnes(t *testing.T) {
	withBench(t, 1, func(t *testing.T, ctx context.Context, b *bench) {
		for _, size := range []int{20 << 20, 60 << 10, 1500, 40} {
			if got := <-b.send(ctx, "", size, "a"); got.err != nil || got.took != time.Second {
				t.Errorf("a call of %d bytes behind longer ones: %+v", size, got)
			}
			b.send(ctx, "", size, "slow")
			b.send(ctx, "", size, "slow")
		}
	})
}

func TestAFullLaneRefusesAndSaysForHowLong(t *testing.T) {
	withBench(t, 2, func(t *testing.T, ctx context.Context, b *bench) {
		<-b.send(ctx, "", 1, "a")
		for _, item := range []string{"b", "c", "d"} {
			b.send(ctx, "", 1, item)
		}
		err := (<-b.send(ctx, "", 1, "e")).err
		if full, ok := errors.AsType[*FullError](err); !ok || *full != (FullError{Limit: 2, Wait: 2 * time.Second}) {
			t.Errorf("got %#v", err)
		}
		b.wantBatches(t, "a", "b", "c d")
	})
}

func TestAWaitingCallWhoseCallerLeftNeverRuns(t *testing.T) {
	withBench(t, 1, func(t *testing.T, ctx context.Context, b *bench) {
		b.send(ctx, "", 1, "a")
		short, leave := context.WithCancel(ctx)
		left := b.send(short, "", 1, "b")
		leave()
		if err := (<-left).err; !errors.Is(err, context.Canceled) || b.Waiting() != 0 {
			t.Errorf("got %v with %d waiting", err, b.Waiting())
		}
		b.send(ctx, "", 1, "c")
		b.wantBatches(t, "a", "c")
	})
}

func TestABatchStopsWhenItsLastCallerLeaves(t *testing.T) {
	withBench(t, 9, func(t *testing.T, ctx context.Context, b *bench) {
		first := b.send(ctx, "", 1, "a")
		var leavers []func()
		for range 2 {
			short, leave := context.WithCancel(ctx)
			b.send(short, "", 1, "slow")
			leavers = append(leavers, leave)
		}
		<-first
		for want, leave := range leavers {
			leave()
			synctest.Wait()
			if b.stopped != want {
				t.Errorf("%d of 2 callers left, and %d batches stopped", want+1, b.stopped)
			}
		}
	})
}

func TestOneCallsFaultSparesItsNeighbours(t *testing.T) {
	for fault, message := range map[string]string{"fail": "failed", "panic": "broken"} {
		withBench(t, 9, func(t *testing.T, ctx context.Context, b *bench) {
			b.send(ctx, "", 1, "a")
			good, bad := b.send(ctx, "", 1, "b"), b.send(ctx, "", 1, fault)
			if got := <-good; got.err != nil || !slices.Equal(got.items, []string{"B"}) {
				t.Errorf("beside %q: %+v", fault, got)
			}
			if err := (<-bad).err; err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("%q gave %v", fault, err)
			}
		})
	}
}
