// Package output puts results on disk: in a file that appears whole or not at all, or in a folder of such files.
// It never writes over the input that the results came from.
package output

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// File is atomicfile.Write, which also packs a file whose name ends in ".gz".
func File(path string, fill func(io.Writer) error) error {
	err := atomicfile.Write(path, func(w io.Writer) error {
		if !strings.EqualFold(filepath.Ext(path), ".gz") {
			return fill(w)
		}
		z := gzip.NewWriter(w)
		if err := fill(z); err != nil {
			return err
		}
		return z.Close()
	})
	if pathErr, ok := errors.AsType[*os.PathError](err); ok && pathErr.Op == "write" && filepath.Dir(pathErr.Path) == filepath.Dir(path) {
		return &os.PathError{Op: "write", Path: path, Err: pathErr.Err} // the temporary file's name means nothing to the user
	}
	return err
}

// Inputs is a set of files that must not be lost, by whatever name or link they are reached.
type Inputs struct {
	// Grouping the files keeps a look-up from comparing with each of a million.
	files map[stamp][]os.FileInfo
}

type stamp struct{ size, modified int64 }

func stampOf(info os.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// Add adds the file that a Stat described. It ignores a failed Stat and anything but a regular file.
func (in *Inputs) Add(info os.FileInfo, err error) {
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	if in.files == nil {
		in.files = map[stamp][]os.FileInfo{}
	}
	in.files[stampOf(info)] = append(in.files[stampOf(info)], info)
}

// Check returns an *OverwriteError if path is one of the files.
func (in *Inputs) Check(path string) error {
	if info, err := os.Stat(path); err == nil && in.Has(info) {
		return &OverwriteError{Path: path}
	}
	return nil
}

// Has reports whether info describes one of the files.
func (in *Inputs) Has(info os.FileInfo) bool {
	for _, input := range in.files[stampOf(info)] {
		if os.SameFile(input, info) {
			return true
		}
	}
	return false
}

// OverwriteError says that an output would replace an input.
type OverwriteError struct{ Path string }

func (e *OverwriteError) Error() string {
	return fmt.Sprintf("%s is an input, and writing to it would lose it; give the output another name", e.Path)
}
