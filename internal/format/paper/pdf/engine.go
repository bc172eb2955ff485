package pdf

import (
	"context"
	"fmt"
	"io"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/salient/salient/internal/sys/env"
)

const (
	maxMemory = 1 << 30 // bytes, for PDFium's work on one file
	wasmPage  = 1 << 16
)

// engine is PDFium, compiled from WebAssembly.
type engine struct {
	ready chan struct{} // closed when the other fields are set
	pool  pdfium.Pool
	err   error
}

// sharedEngine starts the compilation on first use. That outlives the caller, who may give up waiting.
var sharedEngine = sync.OnceValue(func() *engine {
	e := &engine{ready: make(chan struct{})}
	go func() {
		defer close(e.ready)
		e.pool, e.err = compileCached(env.PDFium(), compile)
	}()
	return e
})

// sandbox returns a PDFium of the caller's own, which stops working when ctx ends. Release frees its memory.
func (e *engine) sandbox(ctx context.Context, note func(string)) (lib pdfium.Pdfium, release func(), err error) {
	if err := e.wait(ctx, note); err != nil {
		return nil, nil, err
	}
	if err = e.err; err == nil {
		lib, err = e.pool.GetInstanceWithContext(ctx)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the PDF reader could not start: %w", err)
	}
	kill := sync.OnceFunc(func() { _ = lib.Kill() }) // fails only if it is dead already
	stop := context.AfterFunc(ctx, kill)
	return lib, func() { stop(); kill() }, nil
}

// wait returns once the engine is ready or ctx ends, and says why if that takes long.
func (e *engine) wait(ctx context.Context, note func(string)) error {
	slow := time.After(3 * time.Second)
	for {
		select {
		case <-e.ready:
			return nil
		case <-slow:
			if note != nil {
				note("Preparing the PDF reader. This is slow only the first time.")
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// compileCached keeps the compiled code in dir. The cache only saves time, so no fault of it is an error.
func compileCached(dir string, compile func(wazero.CompilationCache) (pdfium.Pool, error)) (pdfium.Pool, error) {
	if dir == "" {
		return compile(nil)
	}
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	filled, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	if err != nil || len(filled) == 0 && !writable(dir) {
		return compile(nil)
	}
	if pool, err := compile(cache); err == nil {
		return pool, nil
	}
	for _, damaged := range filled {
		_ = os.Remove(damaged) // so that the next run fills the cache again
	}
	return compile(nil)
}

func writable(dir string) bool {
	probe, err := os.MkdirTemp(dir, "probe")
	return err == nil && os.Remove(probe) == nil
}

func compile(cache wazero.CompilationCache) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPage).
		WithDebugInfoEnabled(false).
		WithCloseOnContextDone(true) // also lets the garbage collector interrupt a long call
	if cache != nil {
		config = config.WithCompilationCache(cache)
	}
	cores := runtime.GOMAXPROCS(0)
	ctx := experimental.WithCompilationWorkers(context.Background(), cores)
	allocate := func(_, _ uint64) experimental.LinearMemory { return &memory{} }
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(allocate))
	return webassembly.Init(webassembly.Config{
		Context:       ctx,
		MaxTotal:      cores,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // no files at all; the default is the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

// memory is an instance's memory. It grows by doubling: the default's small steps leave garbage of several times
// its size.
type memory struct{ bytes []byte }

func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(cap(m.bytes)) {
		m.bytes = append(make([]byte, 0, min(1<<bits.Len64(size), maxMemory)), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

// Free leaves the bytes to the garbage collector, as a cancelled call may still be using them.
func (*memory) Free() {}
