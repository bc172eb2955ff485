package distributed

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
)

// isRemote reports whether a path has a scheme, such as gs://.
func isRemote(name string) bool { return strings.Contains(name, "://") }

// join keeps the two slashes of a scheme, which path.Join would not.
func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

var urlEscaper = strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23")

// escaped returns a path as Beam's file systems take it. Those of the object stores list a name as it is, but parse
// it as a URL when they open it, so they would read "a b" for "a%20b", and "a" for "a#1".
func escaped(name string) string {
	if strings.HasPrefix(name, "s3://") || strings.HasPrefix(name, "gs://") {
		return urlEscaper.Replace(name)
	}
	return name
}

// Match returns the files that Read would read, sorted. It passes over folders, and over names that start with a
// dot or an underscore, such as the _SUCCESS that Spark leaves among its shards.
func Match(ctx context.Context, glob string) ([]string, error) {
	fs, err := filesystem.New(ctx, glob)
	if err != nil {
		return nil, err
	}
	defer fs.Close()
	paths, err := list(ctx, fs, glob)
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path string) bool {
		name := path[strings.LastIndexAny(path, `/\`)+1:]
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
		return name == "" || isLocalFolder(path) || hidden && path != glob
	}), err
}

func list(ctx context.Context, fs filesystem.Interface, glob string) ([]string, error) {
	paths, err := fs.List(ctx, escaped(glob))
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", glob, err)
	}
	return paths, nil
}

func isLocalFolder(path string) bool {
	if isRemote(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readFile returns [os.ErrNotExist] if there is no such file. Only a listing tells that alike on every file system.
func readFile(ctx context.Context, name string) ([]byte, error) {
	fs, err := filesystem.New(ctx, name)
	if err != nil {
		return nil, err
	}
	defer fs.Close()
	found, err := list(ctx, fs, name)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, os.ErrNotExist
	}
	return filesystem.Read(ctx, fs, escaped(name))
}

// fetch copies a file of any of Beam's file systems into a new temporary file, which the caller removes. Those
// systems can only be read from the start, and Parquet and models are read from the end or mapped.
func fetch(ctx context.Context, name string) (local string, err error) {
	fs, err := filesystem.New(ctx, name)
	if err != nil {
		return "", err
	}
	defer fs.Close()
	src, err := fs.OpenRead(ctx, escaped(name))
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	}
	defer src.Close()
	dst, err := os.CreateTemp("", "salient-*"+path.Ext(name))
	if err != nil {
		return "", err
	}
	_, err = io.Copy(dst, src)
	if err := errors.Join(err, dst.Close()); err != nil {
		os.Remove(dst.Name())
		return "", fmt.Errorf("cannot copy %s to the worker: %w", name, err)
	}
	return dst.Name(), nil
}

// A draft is a file that is still being written, or whose worker was killed.
const (
	draftSuffix = ".draft"
	anyDraft    = ".*" + draftSuffix
)

// writeFile makes a file that appears whole or not at all, since a runner may kill a worker or run it twice at once.
// Where files can be renamed, it is written as a hidden draft first.
func writeFile(ctx context.Context, dir, name string, fill func(io.Writer) error) error {
	final := join(dir, name)
	fs, err := filesystem.New(ctx, final)
	if err != nil {
		return err
	}
	defer fs.Close()
	if renamer, ok := fs.(filesystem.Renamer); ok {
		draft := escaped(join(dir, "."+name+"-"+rand.Text()+draftSuffix))
		if err = upload(ctx, fs, draft, fill); err == nil {
			err = renamer.Rename(ctx, draft, escaped(final))
		}
		if remover, ok := fs.(filesystem.Remover); ok && err != nil {
			_ = remover.Remove(ctx, draft) // the error that matters is the first
		}
	} else {
		err = upload(ctx, fs, escaped(final), fill)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", final, err)
	}
	return nil
}

// upload leaves nothing in an object store if fill fails. A store shows an object only on Close, and not even then if
// the context has ended.
func upload(ctx context.Context, fs filesystem.Interface, name string, fill func(io.Writer) error) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	f, err := fs.OpenWrite(ctx, name)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 1<<20)
	if err = fill(w); err == nil {
		err = w.Flush()
	}
	if err != nil {
		abandon()
	}
	return errors.Join(err, f.Close())
}

// removeFiles removes what each glob matches in a folder, hidden files too.
func removeFiles(ctx context.Context, dir string, globs ...string) error {
	fs, err := filesystem.New(ctx, dir)
	if err != nil {
		return err
	}
	defer fs.Close()
	remover, removes := fs.(filesystem.Remover)
	for _, glob := range globs {
		paths, err := list(ctx, fs, join(dir, glob))
		if err != nil {
			return err
		}
		for _, path := range paths {
			if !removes {
				return fmt.Errorf("cannot remove %s: %w", path, errors.ErrUnsupported)
			}
			if err := remover.Remove(ctx, escaped(path)); err != nil {
				return fmt.Errorf("cannot remove %s: %w", path, err)
			}
		}
	}
	return nil
}
