package dataset

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/hub/download"
)

// source is a mock of the host of the corpora.
type source struct {
	files    map[string]string // by URL path
	requests atomic.Int32
}

func (s *source) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	if content, ok := s.files[r.URL.Path]; ok {
		_, _ = io.WriteString(w, content)
	} else {
		http.NotFound(w, r)
	}
}

func (s *source) store(t *testing.T) *Store {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return &Store{
		Client:   download.Client{Pause: time.Microsecond},
		Dir:      filepath.Join(t.TempDir(), "data"),
		Endpoint: server.URL,
	}
}

type file struct{ target, source, content string }

func toy(files ...file) (Corpus, *source) {
	c, s := Corpus{Name: "toy", Repo: "owner/repo"}, &source{files: map[string]string{}}
	for _, f := range files {
		sum := download.Checksum(fmt.Sprintf("%x", sha256.Sum256([]byte(f.content))))
		c.parts = append(c.parts, part{f.target, "abc", f.source, sum, 0})
		s.files["/owner/repo/abc/"+f.source] = f.content
	}
	return c, s
}

// archive zips empty entries of the given headers, and then files that hold their own names.
func archive(t *testing.T, raw []zip.FileHeader, names ...string) string {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for _, h := range raw {
		if _, err := z.CreateRaw(&h); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range names {
		w, err := z.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(w, name)
	}
	z.Close()
	return b.String()
}

// read returns a file's contents, gunzipped if its name says so.
func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	if err == nil && path.Ext(name) == ".gz" {
		var z *gzip.Reader
		if z, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(z)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// tree returns all files in and beside the store, but for its locks.
func tree(t *testing.T, s *Store) map[string]string {
	root, files := filepath.Dir(s.Dir), map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && path.Ext(name) != ".lock" {
			files[name] = read(t, filepath.Join(root, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestPullLaysOutTheFolderOnce(t *testing.T) {
	link := zip.FileHeader{Name: "x/link.ann"}
	link.SetMode(fs.ModeSymlink)
	c, src := toy(
		file{"dev.txt", "deep/dev.txt", "plain"},
		file{"trees.conllu.gz", "trees.conllu", "compressed"},
		file{"train", "train.zip", archive(t, []zip.FileHeader{link}, "x/link.txt",
			"any name/a.txt", "any name/a.ann", "any name/a.xml", "any name/README.txt",
			"__MACOSX/any name/._a.txt", "__MACOSX/any name/._a.ann",
			"../../../b.txt", "../../../b.ann", `..\c.txt`, `..\c.ann`)},
	)
	s := src.store(t)
	if _, err := s.Path(
		c,
	); err == nil ||
		!strings.Contains(err.Error(), "dev.txt, trees.conllu.gz, train; run 'salient data pull toy --data") {
		t.Errorf("Path before Pull: %v", err)
	}
	if err := os.MkdirAll(filepath.Join(s.Dir, "toy", "train"), 0o777); err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			if dir, err := s.Pull(t.Context(), c); err != nil || dir != filepath.Join(s.Dir, "toy") {
				t.Errorf("Pull = %q, %v", dir, err)
			}
		})
	}
	group.Wait()
	if diff := cmp.Diff(map[string]string{
		"data/toy/dev.txt":         "plain",
		"data/toy/trees.conllu.gz": "compressed",
		"data/toy/train/a.txt":     "any name/a.txt",
		"data/toy/train/a.ann":     "any name/a.ann",
		"data/toy/train/b.txt":     "../../../b.txt",
		"data/toy/train/b.ann":     "../../../b.ann",
		"data/toy/train/c.txt":     `..\c.txt`,
		"data/toy/train/c.ann":     `..\c.ann`,
	}, tree(t, s)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if n := src.requests.Load(); n != 3 {
		t.Errorf("%d requests for 3 files", n)
	}
}

func TestFailedPullLeavesNothing(t *testing.T) {
	huge := []zip.FileHeader{{Name: "a.ann", UncompressedSize64: 1 << 40}}
	short := []zip.FileHeader{{Name: "a.ann", UncompressedSize64: 9}}
	for want, tc := range map[string]struct {
		content string
		change  func(served map[string]string)
	}{
		"wrong checksum":   {"a", func(served map[string]string) { served["/owner/repo/abc/a.zip"] = "b" }},
		"404":              {"a", func(served map[string]string) { clear(served) }},
		"not a valid zip":  {content: "a"},
		"no pair":          {content: archive(t, nil, "a.txt", "b.ann")},
		"twice":            {content: archive(t, nil, "x/a.txt", "x/a.ann", "y/a.txt", "y/a.ann")},
		"more than 100 MB": {content: archive(t, huge, "a.txt")},
		"unpacking":        {content: archive(t, short, "a.txt")},
	} {
		c, src := toy(file{"train", "a.zip", tc.content})
		if tc.change != nil {
			tc.change(src.files)
		}
		s := src.store(t)
		if _, err := s.Pull(
			t.Context(),
			c,
		); err == nil || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), "a.zip") {
			t.Errorf("got %v, want an error about a.zip with %q", err, want)
		}
		if files := tree(t, s); len(files) > 0 {
			t.Errorf("%s: left %v", want, files)
		}
	}
}

func TestTable(t *testing.T) {
	for _, name := range Names() {
		c, err := Named(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range c.parts {
			if !p.checksum.Valid() || len(p.commit) != 40 {
				t.Errorf("%s/%s has a malformed checksum or commit", name, p.target)
			}
		}
	}
	if _, err := Named("emphases"); err == nil || !strings.Contains(err.Error(), "emphasis, scienceie") {
		t.Errorf("an unknown name gives %v", err)
	}
}

// TestChecksumsOfTheRealFiles serves the user's corpora as their sources would. Archives cannot be rebuilt that way.
func TestChecksumsOfTheRealFiles(t *testing.T) {
	dir := os.Getenv("SALIENT_DATA")
	if dir == "" {
		t.Skip("SALIENT_DATA does not name a folder with the corpora")
	}
	for _, c := range All() {
		if _, err := (&Store{Dir: dir}).Path(c); err != nil {
			t.Fatal(err)
		}
		if path.Ext(c.parts[0].source) == ".zip" {
			continue
		}
		src := &source{files: map[string]string{}}
		for _, p := range c.parts {
			src.files["/"+path.Join(c.Repo, p.commit, p.source)] = read(t, filepath.Join(dir, c.Name, p.target))
		}
		if _, err := src.store(t).Pull(t.Context(), c); err != nil {
			t.Error(err)
		}
	}
}

func TestTheSumOfAnArchivesFilesIsBounded(t *testing.T) {
	var entries []*zip.File
	for _, name := range []string{"a.txt", "a.ann"} {
		header := zip.FileHeader{Name: name, UncompressedSize64: maxUnpacked/2 + 1}
		entries = append(entries, &zip.File{FileHeader: header})
	}
	if _, err := bratFiles(entries); err == nil || !strings.Contains(err.Error(), "unpacks to more than") {
		t.Errorf("got %v", err)
	}
}
