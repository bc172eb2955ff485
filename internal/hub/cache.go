package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/internal/hub/download"
	"github.com/salient/salient/internal/sys/atomicfile"
)

// repo is a model at some revision, and its place in the cache:
//
//	models--ORG--MODEL/blobs/CHECKSUM            a file's contents
//	models--ORG--MODEL/snapshots/COMMIT/FILE     a relative link to its blob, or the file itself
//	models--ORG--MODEL/refs/REVISION             the commit that a branch or tag last stood for
//	.locks/models--ORG--MODEL/CHECKSUM.lock      held while that blob is written
type repo struct {
	id, revision string
	dir          string
}

const (
	folderPrefix    = "models--"
	defaultRevision = "main"
)

var idPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w([\w.-]*\w)?/)?\w([\w.-]*\w)?$`)
})

// splitName returns the parts of "id@revision", and whether the hub allows them.
func splitName(name string) (id, revision string, ok bool) {
	id, revision, hasRevision := strings.Cut(name, "@")
	if !hasRevision {
		revision = defaultRevision
	}
	return id, revision, idPattern().MatchString(id) && !strings.Contains(id, "--") && isRelative(revision)
}

// isRelative reports whether a slash-separated path names something inside its folder, on every system.
func isRelative(path string) bool {
	return fs.ValidPath(path) && path != "." && !strings.ContainsAny(path, `\:`)
}

func isCommit(revision string) bool {
	return len(revision) == 40 && download.Checksum(revision).Valid()
}

func (c *Client) repo(name string) (repo, error) {
	id, revision, ok := splitName(name)
	if !ok {
		return repo{}, fmt.Errorf("%q is not a model's name on the hub, which looks like org/model or "+
			"org/model@revision", name)
	}
	if c.Cache == "" {
		return repo{}, errors.New("there is no home folder to keep models in; set HF_HUB_CACHE to a folder")
	}
	return repo{id, revision, filepath.Join(c.Cache, folderPrefix+strings.ReplaceAll(id, "/", "--"))}, nil
}

func (r repo) snapshot(commit string) string {
	return filepath.Join(r.dir, "snapshots", commit)
}

func (r repo) ref() string {
	return filepath.Join(r.dir, "refs", r.revision)
}

func (r repo) cachedCommit() (commit string, ok bool) {
	if isCommit(r.revision) {
		return r.revision, true
	}
	data, _ := os.ReadFile(r.ref()) // an unreadable ref is a cache miss
	commit = strings.TrimSpace(string(data))
	return commit, isCommit(commit)
}

func (r repo) setRef(commit string) error {
	if cached, _ := r.cachedCommit(); cached == commit {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(r.ref()), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(r.ref(), func(w io.Writer) error {
		_, err := io.WriteString(w, commit) // Python would take a newline as part of it
		return err
	})
}

// absent returns those of files that dir lacks. A link whose blob is gone counts as absent.
func absent(dir string, files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return isFile(filepath.Join(dir, file)) })
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// store makes f appear at path, in a snapshot.
func (c *Client) store(ctx context.Context, r repo, f download.File, path string) error {
	if isFile(path) && (!c.Refresh || f.Checksum.Verify(path) == nil) {
		return nil
	}
	lockPath := filepath.Join(c.Cache, ".locks", filepath.Base(r.dir), string(f.Checksum)+".lock")
	unlock, err := download.Lock(ctx, lockPath)
	if err != nil {
		return err
	}
	defer unlock()
	if f.Checksum.Verify(path) == nil {
		return nil // whoever held the lock has done it
	}

	blob := filepath.Join(r.dir, "blobs", string(f.Checksum))
	shared := isFile(blob) // other snapshots may link to it
	if f.Checksum.Verify(blob) != nil {
		if err := c.Get(ctx, f, blob); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target, err := filepath.Rel(filepath.Dir(path), blob)
	if err == nil && c.Symlinks && os.Symlink(target, path) == nil {
		return nil
	}
	// Windows allows links only to some users, and some file systems have none.
	if !shared {
		return os.Rename(blob, path)
	}
	return copyFile(path, blob)
}

func copyFile(dst, src string) error {
	in, err := os.Open(src)
	if err != nil {
		return err
	}
	defer in.Close()
	return atomicfile.Write(dst, func(w io.Writer) error {
		_, err := io.Copy(w, in)
		return err
	})
}
