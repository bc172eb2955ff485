package vectors

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/salient/salient/internal/hub"
)

// Open reads the vectors that a user named: a file, ARCHIVE.zip#MEMBER, or one of [Sets], which it downloads unless
// the cache has it.
func Open(ctx context.Context, client *hub.Client, name string) (*Table, error) {
	path, member := name, ""
	if i := strings.LastIndexByte(name, '#'); i >= 0 && !isFile(name) {
		path, member = name[:i], name[i+1:]
	}
	if isFile(path) {
		return openFile(ctx, path, member)
	}
	if set, revision, ok := setNamed(name); ok {
		return set.open(ctx, client, revision)
	}
	var names []string
	for _, set := range Sets() {
		names = append(names, set.Name)
	}
	return nil, fmt.Errorf("there is no file %s; name a GloVe, word2vec or fastText .vec file, or one of %s",
		path, strings.Join(names, ", "))
}

// isFile is true too of what may not be looked at, so that opening it says why.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrPermission) || err == nil && !info.IsDir()
}

func openFile(ctx context.Context, path, member string) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, err := unzip(f, member)
	var table *Table
	if err == nil {
		table, err = Read(ctx, r)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the vectors in %s: %w", path, err)
	}
	return table, nil
}

// unzip returns the named member of a zip archive, or its only one. Any other file it returns as it is.
func unzip(f *os.File, member string) (io.Reader, error) {
	var magic [4]byte
	if _, err := f.ReadAt(magic[:], 0); err != nil || string(magic[:]) != "PK\x03\x04" {
		if member != "" {
			return nil, fmt.Errorf("it is no zip archive; leave out #%s", member)
		}
		return f, nil
	}
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(f, info.Size())
	if err != nil {
		return nil, fmt.Errorf("it is damaged or cut off (%w); download it again", err)
	}
	var names []string
	var chosen []*zip.File
	for _, file := range archive.File {
		if file.FileInfo().IsDir() || strings.HasPrefix(file.Name, "__MACOSX/") {
			continue
		}
		names = append(names, file.Name)
		if member == "" || member == file.Name {
			chosen = append(chosen, file)
		}
	}
	switch {
	case len(names) == 0:
		return nil, errEmpty
	case len(chosen) != 1:
		return nil, fmt.Errorf("it holds %s; choose one, as in %s#%s", strings.Join(names, ", "), f.Name(), names[0])
	}
	return chosen[0].Open() // closing f frees all that it holds
}
