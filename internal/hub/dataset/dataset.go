// Package dataset downloads the public corpora that the models are trained and scored on, and says where they are.
//
//	emphasis/   train.txt  dev.txt  test_data.txt
//	scienceie/  train/  dev/  test/                   a .txt and an .ann file for each paragraph
//	ud-ewt/     en_ewt-ud-{train,dev,test}.conllu.gz
//	uner-ewt/   en_ewt-ud-{train,dev,test}.iob2.gz
//
// Each of these files and folders appears whole or not at all. One that exists is never checked or replaced, so
// users may put their own copies there.
package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/salient/salient/internal/hub/download"
	"github.com/salient/salient/internal/sys/env"
)

// Store is a folder of corpora.
type Store struct {
	download.Client // has Progress

	Dir      string
	Endpoint string // serves OWNER/REPOSITORY/COMMIT/FILE
}

// Open returns the store in dir, or if that is "", the one that the environment names. It need not exist yet.
func Open(dir string) (*Store, error) {
	dir = cmp.Or(dir, env.Data())
	if dir == "" {
		return nil, errors.New("there is no home folder to keep the corpora in; set SALIENT_DATA to a folder")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; the corpora need a folder", dir)
	}
	return &Store{Dir: dir, Endpoint: env.DataEndpoint()}, nil
}

// Missing returns the files and folders of c that the store lacks.
func (s *Store) Missing(c Corpus) []string {
	var missing []string
	for _, p := range c.parts {
		if !s.has(c, p) {
			missing = append(missing, p.target)
		}
	}
	return missing
}

// Path returns the folder of c, or an error that says how to get it. It makes no request.
func (s *Store) Path(c Corpus) (string, error) {
	dir := filepath.Join(s.Dir, c.Name)
	if missing := s.Missing(c); len(missing) > 0 {
		command := "salient data pull " + c.Name
		if s.Dir != env.Data() {
			command += fmt.Sprintf(` --data "%s"`, s.Dir)
		}
		return "", fmt.Errorf("%s lacks %s; run '%s'", dir, strings.Join(missing, ", "), command)
	}
	return dir, nil
}

// Pull downloads what the store lacks of c, and returns its folder.
func (s *Store) Pull(ctx context.Context, c Corpus) (string, error) {
	for _, p := range c.parts {
		if s.has(c, p) {
			continue
		}
		if err := s.pull(ctx, c, p); errors.Is(err, context.Canceled) {
			return "", err
		} else if err != nil {
			return "", fmt.Errorf("cannot get %s from github.com/%s: %w; try again, or put your own copy at %s",
				p.source, c.Repo, err, s.target(c, p))
		}
	}
	return s.Path(c)
}

func (s *Store) target(c Corpus, p part) string {
	return filepath.Join(s.Dir, c.Name, p.target)
}

func (s *Store) has(c Corpus, p part) bool {
	info, err := os.Stat(s.target(c, p))
	if err != nil || !info.IsDir() {
		return err == nil
	}
	files, _ := os.ReadDir(s.target(c, p))
	return len(files) > 0
}

func (s *Store) pull(ctx context.Context, c Corpus, p part) error {
	staged := filepath.Join(s.Dir, ".downloads", string(p.checksum))
	unlock, err := download.Lock(ctx, staged+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if s.has(c, p) {
		return nil // whoever held the lock has done it
	}
	err = s.Get(ctx, download.File{
		Name:     path.Base(p.source),
		URL:      s.Endpoint + "/" + path.Join(c.Repo, p.commit, p.source),
		Checksum: p.checksum,
		Size:     p.size,
	}, staged)
	if err != nil {
		return err
	}
	defer os.Remove(staged)

	target := s.target(c, p)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	switch {
	case path.Ext(p.source) == ".zip":
		return unpackBrat(target, staged)
	case path.Ext(p.target) == ".gz":
		return compress(target, staged)
	default:
		return os.Rename(staged, target)
	}
}
