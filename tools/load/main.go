// Load measures `salient serve` on loopback, for the figures in docs/guides/server.md. It starts its own server
// from the binary that it is given, and checks every answer against that binary's command line.
//
//	go build -o dist/salient ./cmd/salient
//	go run ./tools/load -binary dist/salient
//
// It exits with 1 if an answer is wrong or lost.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"time"
)

type settings struct {
	binary, run                       string
	texts, abstracts, clients, rounds int
	requests                          int
	burst, timeout                    time.Duration
}

func main() {
	var s settings
	flag.StringVar(&s.binary, "binary", "", "the salient program to measure")
	flag.StringVar(&s.run, "run", "all", "speed (throughput, latency and overload), memory or all")
	flag.IntVar(&s.texts, "texts", 3000, "short texts in each round of throughput, and for latency")
	flag.IntVar(&s.abstracts, "abstracts", 300, "abstracts in each round of throughput")
	flag.IntVar(&s.clients, "clients", 64, "clients at once, for throughput and memory")
	flag.IntVar(&s.rounds, "rounds", 3, "rounds of throughput, of which the median counts")
	flag.IntVar(&s.requests, "requests", 100_000, "requests of the memory run")
	flag.DurationVar(&s.burst, "burst", 5*time.Second, "how long the overload lasts")
	flag.DurationVar(&s.timeout, "timeout", 10*time.Minute, "the most that the whole run may take")
	flag.Parse()
	if !s.valid() {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(s); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func (s settings) valid() bool {
	knownRun := s.run == "speed" || s.run == "memory" || s.run == "all"
	enoughWork := min(s.texts, s.abstracts) >= 2 && min(s.clients, s.rounds) >= 1 && s.requests >= samples
	return s.binary != "" && knownRun && enoughWork
}

func run(s settings) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	fmt.Printf("%s/%s, %d cores, shared by the server and its clients\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if s.run != "memory" {
		err = withServer(ctx, s.binary, func(c *client) error { return speed(ctx, s, c) })
	}
	if s.run != "speed" && err == nil {
		err = withServer(ctx, s.binary, func(c *client) error { return memory(ctx, s, c) })
	}
	return errors.Join(err, ctx.Err())
}
