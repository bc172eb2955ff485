package hub

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/salient/salient/internal/hub/download"
)

// python prepares a script that uses huggingface_hub, as hf, with the client's hub and cache.
func python(t *testing.T, c *Client, script string, args ...string) *exec.Cmd {
	program := os.Getenv("SALIENT_TEST_PYTHON")
	if program == "" {
		t.Skip("SALIENT_TEST_PYTHON does not name a Python that has huggingface_hub")
	}
	cmd := exec.CommandContext(
		t.Context(),
		program,
		append([]string{"-c", "import sys, huggingface_hub as hf\n" + script}, args...)...)
	cmd.Env = append(os.Environ(), "HF_HOME="+t.TempDir(), "HF_HUB_CACHE="+c.Cache, "HF_ENDPOINT="+c.Endpoint,
		"HF_TOKEN=", "HF_HUB_OFFLINE=", "HF_HUB_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_PROGRESS_BARS=1")
	cmd.Stderr = t.Output()
	return cmd
}

func TestPythonReadsOurCache(t *testing.T) {
	for _, symlinks := range []bool{true, false} {
		h, _, c := setUp(t)
		c.Symlinks = symlinks
		cmd := python(t, c, `
print(open(hf.hf_hub_download("org/tiny", "model.safetensors", local_files_only=True)).read())
print(open(hf.hf_hub_download("org/tiny", "config.json")).read())
cache = hf.scan_cache_dir()
print(cache.warnings, [(r.repo_id, r.size_on_disk, list(r.refs)) for r in cache.repos])`)
		expect(t, c, model, modelFiles)
		h.Requests()
		out, err := cmd.Output()
		check(t, err)
		got, want := strings.Join(strings.Fields(string(out)), " "), weights+" hello [] [('org/tiny', 30, ['main'])]"
		if n := downloads(h); got != want || n > 0 {
			t.Errorf("with symlinks %v: got %q after %d downloads, want %q", symlinks, got, n, want)
		}
	}
}

func TestWeReadPythonsCache(t *testing.T) {
	h, _, c := setUp(t)
	check(t, python(t, c, `for file in sys.argv[1:]: hf.hf_hub_download("org/tiny", file)`, EncoderFiles...).Run())
	h.Requests()
	expect(t, c, model, modelFiles)
	if n := len(h.Requests()); n > 0 {
		t.Errorf("%d requests", n)
	}
}

func TestWeWaitForPythonsLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "blob.lock")
	cmd := python(t, new(Client), `
from huggingface_hub.utils import WeakFileLock
with WeakFileLock(sys.argv[1]):
    print(flush=True)
    sys.stdin.read()`, path)
	release, err := cmd.StdinPipe()
	check(t, err)
	locked, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	_, err = locked.Read(make([]byte, 1))
	check(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := download.Lock(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want to be still waiting", err)
	}
	release.Close()
	check(t, cmd.Wait())
}
