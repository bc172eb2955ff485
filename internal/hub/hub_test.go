package hub

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/hub/download"
	"github.com/salient/salient/internal/hub/hubtest"
)

const (
	model   = "org/tiny"
	weights = "the weights of a model"
)

var modelFiles = map[string]string{"config.json": "hello\n", "tokenizer.json": "{}", "model.safetensors": weights}

// setUp returns a hub with one model, that model's commit, and a client with an empty cache.
func setUp(t *testing.T) (*hubtest.Hub, string, *Client) {
	h := hubtest.New(t)
	c := &Client{
		Client:   download.Client{Pause: time.Microsecond},
		Endpoint: h.URL,
		Cache:    filepath.Join(t.TempDir(), "hub"),
		Symlinks: true,
	}
	return h, h.Push(model, "main", modelFiles), c
}

func changed(name, content string) map[string]string {
	files := maps.Clone(modelFiles)
	files[name] = content
	return files
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect asks for an encoder and compares its files.
func expect(t *testing.T, c *Client, name string, files map[string]string) (dir string) {
	t.Helper()
	dir, err := c.Encoder(t.Context(), name)
	if err != nil {
		t.Error(err)
	}
	for file, want := range files {
		if got, err := os.ReadFile(filepath.Join(dir, file)); string(got) != want {
			t.Errorf("%s holds %q, %v, want %q", file, got, err, want)
		}
	}
	return dir
}

func expectError(t *testing.T, c *Client, name string, parts ...string) {
	t.Helper()
	_, err := c.Encoder(t.Context(), name)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s: got %v, want an error with %q", name, err, part)
		}
	}
}

// downloads counts the requests for contents since the last look.
func downloads(h *hubtest.Hub) (n int) {
	for _, r := range h.Requests() {
		if r.Method == http.MethodGet && !r.ToStore {
			n++
		}
	}
	return n
}

// tree describes each file of the cache by its contents or its link.
func tree(t *testing.T, c *Client) map[string]string {
	files, cache := map[string]string{}, os.DirFS(c.Cache)
	check(t, fs.WalkDir(cache, ".", func(name string, _ fs.DirEntry, err error) error {
		if target, err := fs.ReadLink(cache, name); err == nil {
			files[name] = "-> " + target
		} else if data, err := fs.ReadFile(cache, name); err == nil {
			files[name] = string(data)
		}
		return err
	}))
	return files
}

func TestLayoutIsPythons(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows may refuse symbolic links")
	}
	_, commit, c := setUp(t)
	_, err := c.Fetch(t.Context(), model, "config.json", "model.safetensors")
	check(t, err)
	const repo, small = "models--org--tiny/", "ce013625030ba8dba906f756967f9e9ca394464a"
	large := fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))
	if diff := cmp.Diff(map[string]string{
		".locks/" + repo + small + ".lock":                  "",
		".locks/" + repo + large + ".lock":                  "",
		repo + "blobs/" + small:                             "hello\n",
		repo + "blobs/" + large:                             weights,
		repo + "refs/main":                                  commit,
		repo + "snapshots/" + commit + "/config.json":       "-> ../../blobs/" + small,
		repo + "snapshots/" + commit + "/model.safetensors": "-> ../../blobs/" + large,
	}, tree(t, c)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWarmCacheMakesNoRequestAndNoWrite(t *testing.T) {
	h, commit, c := setUp(t)
	dir := expect(t, c, model, modelFiles)
	// Permissions would not stop a test that runs as root, so a file stands where the locks go.
	locks := filepath.Join(c.Cache, ".locks")
	check(t, os.RemoveAll(locks))
	check(t, os.WriteFile(locks, nil, 0o444))
	before := tree(t, c)
	h.Requests()
	for _, name := range []string{model, model + "@main", model + "@" + commit} {
		if again := expect(t, c, name, modelFiles); again != dir {
			t.Errorf("%s is in %s, want %s", name, again, dir)
		}
	}
	if n, diff := len(h.Requests()), cmp.Diff(before, tree(t, c)); n > 0 || diff != "" {
		t.Errorf("%d requests, and changes: %s", n, diff)
	}

	h.Push("other", "main", modelFiles)
	expectError(t, c, "other", "config.json", "set HF_HUB_CACHE")
}

func TestOffline(t *testing.T) {
	h, _, c := setUp(t)
	_, err := c.Fetch(t.Context(), model, "config.json", "tokenizer.json")
	check(t, err)
	h.Requests()
	c.Offline = true
	expectError(t, c, model, "lacks model.safetensors of", "HF_HUB_OFFLINE", "'salient models pull org/tiny'")
	expectError(t, c, "other", "lacks config.json, tokenizer.json, model.safetensors of other")
	if n := len(h.Requests()); n > 0 {
		t.Errorf("%d requests", n)
	}
}

func TestCutOffDownloadResumesInTheNextRun(t *testing.T) {
	h, _, c := setUp(t)
	h.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet || !strings.HasSuffix(r.URL.Path, ".safetensors") {
			return false
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
		_, _ = io.WriteString(w, weights[:9])
		return true
	})
	expectError(t, c, model, "model.safetensors of org/tiny", "cut off", "'salient models pull org/tiny'")
	if listed, err := c.Snapshots(); len(listed) > 0 || err != nil {
		t.Errorf("half a model is listed: %v, %v", listed, err)
	}
	h.Intercept(nil)
	h.Requests()
	expect(t, c, model, modelFiles)
	requests := h.Requests()
	if last := requests[len(requests)-1]; !last.ToStore || last.Header.Get("Range") != "bytes=9-" {
		t.Errorf("the last request was for range %q of %s", last.Header.Get("Range"), last.URL)
	}
}

func TestFirstRunsAtOnceDownloadEachFileOnce(t *testing.T) {
	for _, symlinks := range []bool{true, false} {
		h, _, c := setUp(t)
		c.Symlinks = symlinks
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() { expect(t, c, model, modelFiles) })
		}
		group.Wait()
		if n := downloads(h); n != 3 {
			t.Errorf("with symlinks %v: %d downloads of 3 files", symlinks, n)
		}
	}
}

func TestWithoutSymlinksOtherSnapshotsSurvive(t *testing.T) {
	h, old, c := setUp(t)
	expect(t, c, model, modelFiles)
	files := changed("config.json", "new")
	commit := h.Push(model, "refs/pr/1", files)
	c.Symlinks = false
	expect(t, c, model+"@refs/pr/1", files)
	for name, content := range tree(t, c) {
		if strings.Contains(name, commit) && strings.HasPrefix(content, "->") {
			t.Errorf("%s is a link", name)
		}
	}
	c.Offline = true
	expect(t, c, model+"@refs/pr/1", files)
	expect(t, c, model+"@"+old, modelFiles)
}

func TestFilesComeFromOneCommit(t *testing.T) {
	h, _, c := setUp(t)
	h.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "tokenizer.json") {
			h.Push(model, "main", changed("model.safetensors", "newer"))
		}
		return false
	})
	expect(t, c, model, modelFiles)
}

func TestRefreshUpdatesAndRepairs(t *testing.T) {
	h, old, c := setUp(t)
	oldDir := expect(t, c, model, modelFiles)
	files := changed("config.json", "new")
	commit := h.Push(model, "main", files)
	expect(t, c, model, modelFiles)

	c.Refresh = true
	dir := expect(t, c, model, files)
	check(t, os.WriteFile(filepath.Join(dir, "model.safetensors"), []byte("rot"), 0o666))
	h.Requests()
	expect(t, c, model, files)
	if n := downloads(h); n != 1 {
		t.Errorf("%d downloads to repair one file", n)
	}

	listed, err := c.Snapshots()
	check(t, err)
	if diff := cmp.Diff(
		[]Snapshot{{model, commit, dir, 27}, {model + "@" + old, old, oldDir, 30}},
		listed,
	); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDeletedBlobsComeBack(t *testing.T) {
	_, _, c := setUp(t)
	expect(t, c, model, modelFiles)
	check(t, os.RemoveAll(filepath.Join(c.Cache, "models--org--tiny", "blobs")))
	expect(t, c, model, modelFiles)
}

func TestRenamedModel(t *testing.T) {
	h, _, c := setUp(t)
	h.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		moved := strings.HasPrefix(r.URL.Path, "/tiny/")
		if moved {
			http.Redirect(w, r, "/org"+r.URL.Path, http.StatusTemporaryRedirect)
		}
		return moved
	})
	c.Token = "secret"
	expect(t, c, "tiny", modelFiles)
	for _, r := range h.Requests() {
		if hasToken := r.Header.Get("Authorization") == "Bearer secret"; hasToken == r.ToStore {
			t.Errorf("%s %s: to the store %v, with the token %v", r.Method, r.URL, r.ToStore, hasToken)
		}
	}
}

func TestRefusals(t *testing.T) {
	h, _, c := setUp(t)
	h.Push("org/pickled", "main", map[string]string{"config.json": "{}", "tokenizer.json": "{}"})
	expectError(t, c, "org/pickled", "model.safetensors", "no such file")
	expectError(t, c, "org/typo", "check the model's name", "HF_TOKEN")
	expectError(t, c, model+"@v9", "no such branch")
	if n := downloads(h); n > 0 {
		t.Errorf("%d needless downloads", n)
	}
	for _, name := range []string{"", "./nothing", "a/b/c", "a--b", "org/../model", "a b", "a@", "a@../../b", `a@..\b`} {
		expectError(t, c, name, "neither a folder nor a model's name")
	}
	if _, err := c.Fetch(t.Context(), model, "../config.json"); err == nil || len(h.Requests()) > 0 {
		t.Errorf("a bad name was sent, or gave %v", err)
	}
}

func TestUnsupportedEncoderIsRefusedEarly(t *testing.T) {
	h, _, c := setUp(t)
	picky := *c
	picky.Supported = func(dir string) error {
		config, _ := os.ReadFile(filepath.Join(dir, "config.json"))
		return fmt.Errorf("%q is no encoder", config)
	}
	expectError(t, &picky, model, `org/tiny: "hello\n" is no encoder`)
	if n := downloads(h); n != 2 {
		t.Errorf("%d downloads, want only config.json and tokenizer.json", n)
	}
	expect(t, c, model, modelFiles)
	if listed, err := picky.Snapshots(); len(listed) > 0 || err != nil {
		t.Errorf("listed %v, %v", listed, err)
	}
}

func TestShardedWeightsAreNamedAsTheCause(t *testing.T) {
	h, _, c := setUp(t)
	h.Push("org/large", "main", map[string]string{"config.json": "{}", "tokenizer.json": "{}", shardIndex: "{}"})
	expectError(t, c, "org/large", "split into shards")
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, shardIndex), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	expectError(t, c, dir, "split into shards")
}

func TestTheTokenizersSettingsArriveBeforeTheEncoderIsJudged(t *testing.T) {
	h, _, c := setUp(t)
	h.Push(
		"org/cased",
		"main",
		map[string]string{"config.json": "{}", "tokenizer.json": "{}", weightsFile: "w", tokenizerSettings: "cased"},
	)
	c.Supported = func(dir string) error {
		settings, _ := os.ReadFile(filepath.Join(dir, tokenizerSettings))
		return fmt.Errorf("it is %s", settings)
	}
	expectError(t, c, "org/cased", "it is cased")
}

func TestHeadersCannotNameAPath(t *testing.T) {
	h, commit, c := setUp(t)
	for _, headers := range [][2]string{{"", ""}, {"../../x", commit}, {commit, "../../x"}} {
		h.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("X-Repo-Commit", headers[0])
			w.Header().Set("Etag", headers[1])
			return true
		})
		expectError(t, c, model, "HF_ENDPOINT")
	}
}

func TestLocalFolder(t *testing.T) {
	h, _, c := setUp(t)
	dir := t.TempDir()
	for _, file := range EncoderFiles {
		expectError(t, c, dir, "lacks "+file)
		check(t, os.WriteFile(filepath.Join(dir, file), []byte(modelFiles[file]), 0o666))
	}
	if got := expect(t, c, dir, modelFiles); got != dir || len(h.Requests()) > 0 {
		t.Errorf("got %s, or made a request", got)
	}
	expectError(t, c, filepath.Join(dir, "config.json"), "is a file")
}
