package server

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salient/salient"
)

// download stands for the loading of a lazy model, which stops at a quarter until it is sent its outcome.
type download struct {
	attempts atomic.Int64
	outcomes chan error
}

func newDownload(t *testing.T) *download {
	d := &download{outcomes: make(chan error)}
	t.Cleanup(func() { close(d.outcomes) })
	return d
}

func (d *download) offer(name string) []LazyModel {
	model := &fake{}
	info := model.Info()
	info.Name = name
	load := func(ctx context.Context, progress func(salient.Progress)) (Engine, error) {
		d.attempts.Add(1)
		progress(salient.Progress{Download: "model.safetensors", Done: 0.25, Size: 470e6})
		return model, errors.Join(<-d.outcomes, ctx.Err())
	}
	return []LazyModel{{Info: info, DownloadBytes: 470e6, Load: load}}
}

func TestALazyModelIsDownloadedOnceAndOnlyWhenItIsNamed(t *testing.T) {
	const path = emphasisPath + "?model=late"
	d := newDownload(t)
	s := start(t, Config{LazyModels: d.offer("late")})
	afterDownload := func() (got reply) {
		until(t, "the end of the download", func() bool {
			got = s.post(path, hello)
			return got.status != http.StatusServiceUnavailable
		})
		return got
	}

	s.get("/v1/info").want(http.StatusOK, `"name":"late"`, `"download_bytes":470000000`)
	s.post(emphasisPath, hello).want(http.StatusOK)
	s.post(path, `{"text":"**Hello**","marked":true}`).want(http.StatusOK)
	s.post(emphasisPath+"?model=other", hello).want(http.StatusBadRequest, "it has: fake, late")
	if d.attempts.Load() != 0 {
		t.Fatal("the model was loaded before a request needed it")
	}

	for range 2 {
		got := s.post(path, hello).want(http.StatusServiceUnavailable, "25% of 470 MB").wantHeader("Retry-After", "1")
		if code := decode[errorBody](got).Code; code != "model_downloading" {
			t.Errorf("the code is %q", code)
		}
	}
	d.outcomes <- errors.New("/secret/cache is full")
	failure := afterDownload().want(http.StatusInternalServerError, "its log says why")
	if strings.Contains(failure.body, "secret") || !strings.Contains(s.log.String(), "cache is full") {
		t.Errorf("the client got %s, and the log has %s", failure.body, s.log.String())
	}

	s.post(path, hello).want(http.StatusServiceUnavailable)
	d.outcomes <- nil
	afterDownload().want(http.StatusOK, `"emphasized":true`)
	if info := s.get("/v1/info").body; d.attempts.Load() != 2 || strings.Contains(info, "download_bytes") {
		t.Errorf("after %d attempts, the server offers %s", d.attempts.Load(), info)
	}
}

func TestALazyModelThatNeedsNoDownloadIsWaitedFor(t *testing.T) {
	lazy := newDownload(t).offer("late")
	lazy[0].Load = func(context.Context, func(salient.Progress)) (Engine, error) { return &fake{}, nil }
	start(t, Config{LazyModels: lazy}).post(emphasisPath+"?model=late", hello).want(http.StatusOK)
}
