// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write gives fill a File for path, and commits it if fill succeeds. Otherwise whatever was at path stays.
func Write(path string, fill func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := fill(f); err != nil {
		return err
	}
	return f.Commit()
}

// File is a temporary file that takes the place of another once it is whole.
type File struct {
	path   string // as the caller gave it
	file   *os.File
	buffer *bufio.Writer
	direct bool // file is the target itself
}

// Create starts a file beside path. A link is followed, and an existing file keeps its owner and permissions.
// A device or a pipe is written directly.
func Create(path string) (*File, error) {
	if err := Writable(path); err != nil {
		return nil, err
	}
	f := &File{path: path, direct: IsStream(path)}
	var err error
	if f.direct {
		f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	} else {
		f.file, err = createBeside(path)
	}
	if err != nil {
		return nil, CannotWrite(path, err)
	}
	f.buffer = bufio.NewWriterSize(f.file, 1<<16)
	return f, nil
}

func createBeside(path string) (*os.File, error) {
	temp := Sibling(path, "-"+rand.Text()[:10]+".tmp")
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	old, err := os.Stat(path)
	if err != nil {
		return os.OpenFile(temp, flags, 0o666)
	}
	file, err := os.OpenFile(temp, flags, 0o600) // whoever opened it now could read on after the change of mode
	if err != nil {
		return nil, err
	}
	copyOwner(file, old)
	if err := file.Chmod(old.Mode().Perm()); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(temp))
	}
	return file, nil
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	return n, f.writeError(err)
}

// writeError names the user's path, as the temporary one means nothing to them.
func (f *File) writeError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: pathErr.Op, Path: f.path, Err: pathErr.Err}
	}
	return err
}

// Commit puts the file in its place.
func (f *File) Commit() error { return f.CommitAs(f.path) }

// CommitAs puts the file at another path of the same file system.
func (f *File) CommitAs(path string) error {
	if err := f.buffer.Flush(); err != nil {
		return f.writeError(err)
	}
	if f.direct {
		return f.file.Close()
	}
	if err := errors.Join(f.file.Sync(), f.file.Close()); err != nil {
		return CannotWrite(path, err)
	}
	return CannotWrite(path, os.Rename(f.file.Name(), Resolve(path)))
}

// Discard drops the file, unless it has been committed.
func (f *File) Discard() {
	f.file.Close()
	if !f.direct {
		os.Remove(f.file.Name())
	}
}

// Writable refuses a file that is protected against writing. A rename would replace it all the same.
func Writable(path string) error {
	info, err := os.Stat(path)
	if err != nil || IsStream(path) {
		return nil //nolint:nilerr // what is not there protects nothing
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		f.Close()
	}
	if info.Mode().Perm()&0o222 == 0 || errors.Is(err, fs.ErrPermission) { // the superuser can open any file
		return fmt.Errorf("%s is read-only; give the output another name, or make the file writable", path)
	}
	return nil
}

// IsStream reports whether path is something to write into and not to replace, such as a device or a pipe.
func IsStream(path string) bool {
	if path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") {
		return true // even if the shell has sent it to a file
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// Resolve returns the file that path leads to, or path itself if there is none.
func Resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

// Sibling returns a hidden name beside path that belongs to it, and is short however long its own is.
func Sibling(path, suffix string) string {
	path = Resolve(path)
	sum := sha256.Sum256([]byte(filepath.Base(path)))
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".salient-%x%s", sum[:6], suffix))
}

// Sweep removes the temporary files that killed writers of path have left. No other may be at work.
func Sweep(path string) {
	dir, prefix := filepath.Split(Sibling(path, "-"))
	entries, _ := os.ReadDir(filepath.Clean(dir))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// CannotWrite says that path cannot be written, for a reason that may name some temporary file. It keeps nil.
func CannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
