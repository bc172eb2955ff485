package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	overloadFactor = 5
	maxOffered     = 200_000 // requests in the overload
	maxInFlight    = 4000    // of those
	samples        = 10      // of memory
)

// tally counts outcomes.
type tally [lost + 1]atomic.Int64

func (t *tally) String() string {
	return fmt.Sprintf("%d right, %d refused with Retry-After, %d wrong, %d lost",
		t[right].Load(), t[refused].Load(), t[wrong].Load(), t[lost].Load())
}

// check returns an error if any outcome is as bad as the one given, or worse.
func (t *tally) check(bad outcome) error {
	for o := bad; o <= lost; o++ {
		if t[o].Load() > 0 {
			return fmt.Errorf("bad answers: %v", t)
		}
	}
	return nil
}

// closedLoop sends n requests from clients that each wait for an answer before they send the next. All must be right.
func closedLoop(ctx context.Context, clients, n int, ask func(i int) outcome) error {
	var (
		outcomes tally
		next     atomic.Int64
		wg       sync.WaitGroup
	)
	for range clients {
		wg.Go(func() {
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				outcomes[ask(i)].Add(1)
			}
		})
	}
	wg.Wait()
	return cmp.Or(ctx.Err(), outcomes.check(refused))
}

func speed(ctx context.Context, s settings, c *client) error {
	short := newWorkload("emphasis", "emphasize", "texts of 10 words", everyday, s.texts, 1, 10)
	long := newWorkload("keyphrases", "keyphrases", "abstracts of 180 words", scientific, s.abstracts, 9, 20)
	capacity, err := throughput(ctx, s, c, short)
	if err != nil {
		return err
	}
	if _, err := throughput(ctx, s, c, long); err != nil {
		return err
	}
	if err := latency(ctx, c, short); err != nil {
		return err
	}
	return overload(ctx, s.burst, c, short, overloadFactor*capacity)
}

// throughput has the command line and the server take turns, and returns the server's texts a second.
func throughput(ctx context.Context, s settings, c *client, w *workload) (float64, error) {
	var alone, served []float64
	for range s.rounds {
		rate, err := w.commandLineRate(ctx, s.binary)
		if err != nil {
			return 0, err
		}
		began := time.Now()
		if err := closedLoop(ctx, s.clients, len(w.records), func(i int) outcome { return w.ask(c, i) }); err != nil {
			return 0, err
		}
		alone = append(alone, rate)
		served = append(served, float64(len(w.records))/time.Since(began).Seconds())
	}
	cli, capacity := quantile(alone, 0.5), quantile(served, 0.5)
	fmt.Printf("throughput  %s, %d %s: command line %.1f a second, server with %d clients %.1f a second (%.0f%%)\n",
		w.job, len(w.records), w.noun, cli, s.clients, capacity, 100*capacity/cli)
	return capacity, nil
}

func latency(ctx context.Context, c *client, w *workload) error {
	var ms []float64
	err := closedLoop(ctx, 1, len(w.records), func(i int) outcome {
		defer func(began time.Time) { ms = append(ms, time.Since(began).Seconds()*1000) }(time.Now())
		return w.ask(c, i)
	})
	if err == nil {
		fmt.Printf("latency     one client, %d %s: p50 %.2f ms, p99 %.2f ms\n",
			len(ms), w.noun, quantile(ms, 0.5), quantile(ms, 0.99))
	}
	return err
}

// overload sends requests on a schedule, however slowly they are answered.
func overload(ctx context.Context, burst time.Duration, c *client, w *workload, rate float64) error {
	var (
		outcomes tally
		wg       sync.WaitGroup
	)
	n := min(int(rate*burst.Seconds()), maxOffered)
	room := make(chan struct{}, maxInFlight)
	began := time.Now()
	for i := range n {
		if err := ctx.Err(); err != nil {
			wg.Wait()
			return err
		}
		time.Sleep(time.Until(began.Add(time.Duration(float64(i) / rate * float64(time.Second)))))
		room <- struct{}{}
		wg.Go(func() {
			outcomes[w.ask(c, i)].Add(1)
			<-room
		})
	}
	offered := float64(n) / time.Since(began).Seconds()
	wg.Wait()
	fmt.Printf("overload    %d requests at %.0f a second (%.1f times capacity): %v\n",
		n, offered, overloadFactor*offered/rate, &outcomes)
	return outcomes.check(wrong)
}

// memory sends texts that each hold a hashtag that was never seen before.
func memory(ctx context.Context, s settings, c *client) error {
	step := s.requests / samples
	for sample := range samples {
		sent := sample * step
		err := closedLoop(ctx, s.clients, step, func(i int) outcome {
			text := fmt.Appendf(nil, `"text":"Go #x%x"`, sent+i)
			holdsText := func(answer []byte) bool { return bytes.Contains(answer, text) }
			return c.ask("emphasis", fmt.Appendf(nil, "{%s}", text), holdsText)
		})
		if err != nil {
			return err
		}
		gauges, err := c.gauges()
		if err != nil {
			return err
		}
		fmt.Printf("memory      after %6d requests: resident %.1f MB, heap goal %.1f MB, %.0f goroutines\n",
			sent+step, gauges["process_resident_memory_bytes"]/1e6,
			gauges["go_memstats_next_gc_bytes"]/1e6, gauges["go_goroutines"])
	}
	return nil
}

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)))]
}
