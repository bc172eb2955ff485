package output

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// Inputs is the set of files that a run reads, by whatever name or link they are reached.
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

// AddPath adds the file at a path, or the files of a folder such as an encoder's.
func (in *Inputs) AddPath(path string) {
	in.Add(os.Stat(path))
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		in.Add(os.Stat(filepath.Join(path, entry.Name())))
	}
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

// Check decides whether path may be written: not if it is one of the files, nor if it is read-only.
func (in *Inputs) Check(path string) error {
	if info, err := os.Stat(path); err == nil && in.Has(info) {
		return &OverwriteError{Path: path}
	}
	return atomicfile.Writable(path)
}

// CheckTree is Check for a file or folder that is to be removed with all that it holds.
func (in *Inputs) CheckTree(root string) error {
	return filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error { return in.Check(path) })
}

// OverwriteError says that an output would replace an input.
type OverwriteError struct{ Path string }

func (e *OverwriteError) Error() string {
	return fmt.Sprintf("%s is an input, and writing to it would lose it; give the output another name", e.Path)
}
