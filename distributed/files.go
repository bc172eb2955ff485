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
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
)

// isRemote reports whether a path has a scheme, such as gs://.
func isRemote(name string) bool { return strings.Contains(name, "://") }

// join keeps the two slashes of a scheme, which path.Join would not.
func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// fetch copies a file of any of Beam's file systems into a new temporary file, which the caller removes. Those
// systems can only be read from the start, and Parquet and models are read from the end or mapped.
func fetch(ctx context.Context, name string) (local string, err error) {
	fs, err := filesystem.New(ctx, name)
	if err != nil {
		return "", err
	}
	defer fs.Close()
	src, err := fs.OpenRead(ctx, name)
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

// writeFile makes a file that appears whole or not at all, since a runner may kill a worker or run it twice at once.
// Where files can be renamed, it is written under a hidden name first. An object store shows nothing until Close,
// and drops an upload whose context has ended.
func writeFile(ctx context.Context, dir, name string, fill func(io.Writer) error) error {
	final := join(dir, name)
	fs, err := filesystem.New(ctx, final)
	if err != nil {
		return err
	}
	defer fs.Close()
	draft := final
	renamer, renames := fs.(filesystem.Renamer)
	if renames {
		draft = join(dir, "."+name+"-"+rand.Text())
	}

	upload, abandon := context.WithCancel(ctx)
	defer abandon()
	f, err := fs.OpenWrite(upload, draft)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", final, err)
	}
	w := bufio.NewWriterSize(f, 1<<20)
	if err = fill(w); err == nil {
		err = w.Flush()
	}
	if err != nil {
		abandon()
	}
	if err = errors.Join(err, f.Close()); err == nil && renames {
		err = renamer.Rename(ctx, draft, final)
	}
	if err == nil {
		return nil
	}
	if remover, ok := fs.(filesystem.Remover); ok && renames {
		_ = remover.Remove(ctx, draft) // the error that matters is the first
	}
	return fmt.Errorf("cannot write %s: %w", final, err)
}
