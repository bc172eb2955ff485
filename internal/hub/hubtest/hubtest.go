// Package hubtest runs a mock of the Hugging Face hub on the loopback interface, for tests.
package hubtest

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Hub answers as the real one does: it serves small files itself, and for .safetensors files it redirects to a
// store on another host.
type Hub struct {
	URL string

	store    string // its URL
	mu       sync.Mutex
	commits  map[string]string // by "MODEL@REVISION"
	files    map[string]string // by "COMMIT/FILE"
	requests []Request
	fault    func(http.ResponseWriter, *http.Request) bool
}

// Request is one that the hub or its store received.
type Request struct {
	*http.Request
	ToStore bool
}

// New starts an empty hub, which stops with the test.
func New(t testing.TB) *Hub {
	h := &Hub{commits: map[string]string{}, files: map[string]string{}}
	start := func(toStore bool) string {
		serve := func(w http.ResponseWriter, r *http.Request) { h.serve(w, Request{r, toStore}) }
		server := httptest.NewServer(http.HandlerFunc(serve))
		t.Cleanup(server.Close)
		return server.URL
	}
	h.URL, h.store = start(false), start(true)
	return h
}

// Push makes a commit of these files, by name, and moves the model's branch to it. A branch as long as a commit is
// that commit.
func (h *Hub) Push(model, branch string, files map[string]string) (commit string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	commit = fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, model, files)))
	if len(branch) == len(commit) {
		commit = branch
	}
	h.commits[model+"@"+branch], h.commits[model+"@"+commit] = commit, commit
	for name, content := range files {
		h.files[commit+"/"+name] = content
	}
	return commit
}

// Intercept shows each later request to fault, which reports whether it has answered. nil ends that.
func (h *Hub) Intercept(fault func(http.ResponseWriter, *http.Request) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.fault = fault
}

// Requests returns those received since the last call.
func (h *Hub) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	requests := h.requests
	h.requests = nil
	return requests
}

func (h *Hub) serve(w http.ResponseWriter, r Request) {
	model, rest, _ := strings.Cut(r.URL.EscapedPath()[1:], "/resolve/")
	revision, name, _ := strings.Cut(rest, "/")
	h.mu.Lock()
	h.requests = append(h.requests, r)
	commit := h.commits[model+"@"+strings.ReplaceAll(revision, "%2F", "/")]
	content, hasFile := h.files[commit+"/"+name]
	_, hasModel := h.commits[model+"@main"]
	fault := h.fault
	h.mu.Unlock()

	refuse := func(status int, code string) {
		w.Header().Set("X-Error-Code", code)
		w.WriteHeader(status)
	}
	switch {
	case fault != nil && fault(w, r.Request):
	case !hasModel:
		refuse(http.StatusUnauthorized, "RepoNotFound")
	case commit == "":
		refuse(http.StatusNotFound, "RevisionNotFound")
	case !hasFile:
		refuse(http.StatusNotFound, "EntryNotFound")
	case r.ToStore:
		w.Header().Set("Etag", `"not-a-checksum"`)
		http.ServeContent(w, r.Request, "", time.Time{}, strings.NewReader(content))
	case path.Ext(name) == ".safetensors":
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		http.Redirect(w, r.Request, h.store+r.URL.EscapedPath(), http.StatusFound)
	default:
		w.Header().Set("X-Repo-Commit", commit)
		blobID := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))
		w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, blobID))
		http.ServeContent(w, r.Request, "", time.Time{}, strings.NewReader(content))
	}
}
