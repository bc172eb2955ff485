// Package server offers the jobs over HTTP: the API that openapi.json describes, and the web page.
//
// A request passes observe (log, metrics) and guard (Host, Origin, token), is read into records, waits its turn
// in a batch.Queue, and is marked and written by the same pipeline and formats that the command line uses.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/server/batch"
)

// Config says what a server offers, and to whom.
type Config struct {
	Models     []Model // the first that does a job is that job's default
	LazyModels []LazyModel
	Version    string
	Limits     Limits
	Log        *slog.Logger // nil discards the log

	Token   string   // if not empty, requests must bear it
	Origins []string // other sites whose pages may call the API; "*" is any
	// Hosts are the names that a request may address, beside localhost and loopback addresses. A server that
	// listens beyond loopback checks them only if there are some.
	Hosts []string
}

// Limits bound what clients can ask of a server. A zero stands for the default.
type Limits struct {
	Body    format.Limit  // of a request, and of what it unpacks to; those on words, answers and memory follow
	Texts   int           // in a request
	Queue   int           // requests of one size class that may wait
	Timeout time.Duration // a client's time to send or to receive, before the allowance for size
	Grace   time.Duration // how long running requests have to finish when the server stops
}

// DefaultLimits are the limits of a server that is given none.
var DefaultLimits = Limits{Body: 32 << 20, Texts: 1000, Queue: 256, Timeout: 10 * time.Second, Grace: 30 * time.Second}

const (
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
)

// Server answers the API and serves the page.
type Server struct {
	config  Config
	models  []offer
	metrics *metrics
	queue   *batch.Queue[format.Record]
	memory  budget
	large   *semaphore.Weighted // see turn
	// Reading a PDF and drawing a card take a core and much memory each, outside the queue.
	reading, writing *gate
}

// New checks the configuration, and returns its server.
func New(c Config) (*Server, error) {
	c.Limits = Limits{
		Body:    cmp.Or(c.Limits.Body, DefaultLimits.Body),
		Texts:   cmp.Or(c.Limits.Texts, DefaultLimits.Texts),
		Queue:   cmp.Or(c.Limits.Queue, DefaultLimits.Queue),
		Timeout: cmp.Or(c.Limits.Timeout, DefaultLimits.Timeout),
		Grace:   cmp.Or(c.Limits.Grace, DefaultLimits.Grace),
	}
	if c.Log == nil {
		c.Log = slog.New(slog.DiscardHandler)
	}
	var err error
	if c.Origins, err = normalOrigins(c.Origins); err != nil {
		return nil, err
	}
	models, err := newOffers(c)
	if err != nil {
		return nil, err
	}
	slots := max(4, runtime.GOMAXPROCS(0))
	s := &Server{
		config:  c,
		models:  models,
		queue:   batch.NewQueue[format.Record](c.Limits.Queue),
		memory:  budget{limit: c.Limits.memory()},
		large:   semaphore.NewWeighted(1),
		reading: newGate(slots, c.Limits.Queue),
		writing: newGate(slots, c.Limits.Queue),
	}
	s.metrics = newMetrics(s.queue.Waiting)
	return s, nil
}

// Serve answers the listener's connections until ctx ends. It then takes no more, and returns once the running
// requests have finished, or with an error if they outlast the grace period.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	addr, _ := listener.Addr().(*net.TCPAddr)
	loopback := addr != nil && addr.IP.IsLoopback()
	if !loopback && s.config.Token == "" {
		s.config.Log.Warn("listening beyond this machine without a token, "+
			"so whoever reaches the address can use the server; set SALIENT_TOKEN",
			"address", listener.Addr().String())
	}
	web := &http.Server{
		Handler:        s.observe(s.guard(loopback, s.router())),
		ReadTimeout:    s.config.Limits.Timeout, // readBody and send extend these two
		WriteTimeout:   2 * s.config.Limits.Timeout,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}

	s.config.Log.Info("stopping once the running requests have finished")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.Limits.Grace)
	defer cancel()
	if web.Shutdown(grace) != nil {
		cutOff := fmt.Errorf("requests that were still running after %v were cut off; --grace gives them longer",
			s.config.Limits.Grace)
		return errors.Join(cutOff, web.Close())
	}
	return nil
}
