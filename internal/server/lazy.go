package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
)

// LazyModel is offered from the start, but costs no download and no memory until a request names it.
type LazyModel struct {
	Info          salient.Info // its Name is the one that requests use
	DownloadBytes int64        // about how much Load has to fetch; 0 if nothing
	Load          func(ctx context.Context, progress func(salient.Progress)) (Engine, error)
}

// loader loads a lazy model once, however many requests ask for it.
type loader struct {
	LazyModel
	log    *slog.Logger
	loaded atomic.Bool

	mu      sync.Mutex
	current *attempt // nil before the first request, and once a failure has been reported
}

// attempt is one call of Load.
type attempt struct {
	progress    atomic.Pointer[salient.Progress]
	downloading chan struct{} // closed once there is progress
	done        chan struct{} // closed once engine and err are set
	engine      Engine
	err         error
}

// open waits for a model that is only being read from the disk. A download takes longer than clients and proxies
// wait, so the client is told how far it has come, and to ask again.
func (l *loader) open(ctx context.Context) (Model, error) {
	a := l.start(ctx)
	select {
	case <-a.done:
	case <-a.downloading:
	case <-ctx.Done():
		return Model{}, ctx.Err()
	}
	select {
	case <-a.done:
		return l.outcome(a)
	default:
		return Model{}, l.stillDownloading(*a.progress.Load())
	}
}

// start returns the current attempt, and begins one if there is none. It outlasts the request that began it.
func (l *loader) start(ctx context.Context) *attempt {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current == nil {
		l.current = &attempt{downloading: make(chan struct{}), done: make(chan struct{})}
		go l.run(context.WithoutCancel(ctx), l.current)
	}
	return l.current
}

func (l *loader) run(ctx context.Context, a *attempt) {
	defer close(a.done)
	l.log.Info("loading a model for its first request", "model", l.Info.Name)
	a.engine, a.err = l.Load(ctx, func(p salient.Progress) {
		if a.progress.Swap(&p) == nil {
			close(a.downloading)
		}
	})
	if a.err != nil {
		l.log.Error("a model could not be loaded", "model", l.Info.Name, "error", a.err)
	}
	l.loaded.Store(a.err == nil)
}

// outcome reports a failure without its cause, which may name the server's folders. The next request tries anew.
func (l *loader) outcome(a *attempt) (Model, error) {
	if a.err == nil {
		return Model{Name: l.Info.Name, Engine: a.engine}, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current == a {
		l.current = nil
	}
	return Model{}, problemf(http.StatusInternalServerError,
		"the server could not download or load the model %s; its log says why", l.Info.Name)
}

func (l *loader) stillDownloading(p salient.Progress) error {
	message := "the server is downloading the model " + l.Info.Name
	if p.Size > 0 {
		message += fmt.Sprintf(" (%.0f%% of %s)", 100*p.Done, humanize.Bytes(uint64(p.Size)))
	}
	coded := &format.CodedError{Code: "model_downloading", Message: message + "; try again soon"}
	return &problem{http.StatusServiceUnavailable, coded}
}

func (l *loader) describe() modelInfo {
	info := describeModel(l.Info.Name, l.Info)
	if !l.loaded.Load() {
		info.DownloadBytes = l.DownloadBytes
	}
	return info
}
