package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// EncoderFiles are the files that make an encoder.
var EncoderFiles = []string{"config.json", "tokenizer.json", weightsFile}

const (
	weightsFile       = "model.safetensors"
	shardIndex        = weightsFile + ".index.json"
	tokenizerSettings = "tokenizer_config.json"
)

var errSharded = errors.New("its weights are split into shards, and Salient reads only one " + weightsFile +
	`; load it in Python, write a folder with save_pretrained(folder, max_shard_size="100GB"), and name that folder`)

// Encoder returns a folder with config.json, tokenizer.json and model.safetensors. An existing folder is used as it
// is, and anything else is a name for Fetch.
func (c *Client) Encoder(ctx context.Context, nameOrFolder string) (dir string, err error) {
	info, err := os.Stat(nameOrFolder)
	_, _, isName := splitName(nameOrFolder)
	switch {
	case err != nil && isName:
		return c.fetch(ctx, nameOrFolder, EncoderFiles, c.Supported)
	case err != nil:
		return "", fmt.Errorf("%q is neither a folder nor a model's name on the hub, which looks like org/model",
			nameOrFolder)
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file; an encoder is a folder with %s",
			nameOrFolder, strings.Join(EncoderFiles, ", "))
	}
	if isFile(filepath.Join(nameOrFolder, shardIndex)) && !isFile(filepath.Join(nameOrFolder, weightsFile)) {
		return "", fmt.Errorf("%s: %w", nameOrFolder, errSharded)
	}
	if missing := absent(nameOrFolder, EncoderFiles); len(missing) > 0 {
		return "", fmt.Errorf("the folder %s lacks %s; "+
			"Python's save_pretrained, of the model and of its tokenizer, writes what an encoder needs",
			nameOrFolder, strings.Join(missing, ", "))
	}
	return nameOrFolder, nil
}

// Snapshot is one commit of a model in the cache.
type Snapshot struct {
	Name   string // what Encoder takes to return Dir
	Commit string
	Dir    string
	Size   int64 // bytes of the files that Encoder needs
}

// Snapshots lists, by name, the snapshots that have all the files that Encoder needs. It makes no request.
func (c *Client) Snapshots() ([]Snapshot, error) {
	folders, err := os.ReadDir(c.Cache)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the cache: %w", err)
	}
	var all []Snapshot
	for _, folder := range folders {
		id, isModel := strings.CutPrefix(folder.Name(), folderPrefix)
		if r, err := c.repo(strings.ReplaceAll(id, "--", "/")); isModel && err == nil {
			all = append(all, r.snapshots()...)
		}
	}
	all = slices.DeleteFunc(all, func(s Snapshot) bool { return c.Supported != nil && c.Supported(s.Dir) != nil })
	slices.SortFunc(all, func(a, b Snapshot) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func (r repo) snapshots() []Snapshot {
	var complete []Snapshot
	current, _ := r.cachedCommit()
	commits, _ := os.ReadDir(r.snapshot("")) // a failed first download leaves none
	for _, commit := range commits {
		s := Snapshot{Name: r.id, Commit: commit.Name(), Dir: r.snapshot(commit.Name())}
		if !isCommit(s.Commit) || len(absent(s.Dir, EncoderFiles)) > 0 {
			continue
		}
		if s.Commit != current {
			s.Name += "@" + s.Commit
		}
		for _, file := range EncoderFiles {
			if info, err := os.Stat(filepath.Join(s.Dir, file)); err == nil {
				s.Size += info.Size()
			}
		}
		complete = append(complete, s)
	}
	return complete
}
