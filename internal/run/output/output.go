// Package output puts results on disk: in a file that appears whole or not at all, or in a folder of such files.
//
// It also decides what may be written. No output replaces a file that the run reads or a read-only file (Inputs),
// a file that another run is writing (Lock), or a file in a folder that is somebody else's work (Folder).
package output

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// File is atomicfile.Write, which also packs a file whose name ends in ".gz".
func File(path string, fill func(io.Writer) error) error {
	_, err := FileOrPartial(path, func(w io.Writer) (whole bool, err error) { return true, fill(w) })
	return err
}

// FileOrPartial is File for results that may turn out to be only a part of what was asked for. Such results replace
// no others, but get a name of their own, which it returns.
func FileOrPartial(path string, fill func(io.Writer) (whole bool, err error)) (partial string, err error) {
	f, err := atomicfile.Create(path)
	if err != nil {
		return "", err
	}
	defer f.Discard()
	var whole bool
	if isPacked(path) {
		z := gzip.NewWriter(f)
		if whole, err = fill(z); err == nil {
			err = z.Close()
		}
	} else {
		whole, err = fill(f)
	}
	if err != nil {
		return "", err
	}
	return commit(f, path, whole)
}

func commit(f *atomicfile.File, path string, whole bool) (partial string, err error) {
	if whole || !HoldsResults(path) {
		return "", f.Commit()
	}
	partial = partialName(path)
	return partial, f.CommitAs(partial)
}

// HoldsResults reports whether path is a file with something to lose.
func HoldsResults(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0 && !atomicfile.IsStream(path)
}

func isPacked(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// partialName returns a free name such as results.partial.jsonl.gz, beside the file that path leads to.
func partialName(path string) string {
	name := filepath.Base(path)
	ext := filepath.Ext(name)
	if isPacked(name) {
		ext = filepath.Ext(strings.TrimSuffix(name, ext)) + ext
	}
	dir := filepath.Dir(path)
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		dir = filepath.Dir(atomicfile.Resolve(path))
	}
	stem := filepath.Join(dir, strings.TrimSuffix(name, ext)) + ".partial"
	partial := stem + ext
	for n := 2; exists(partial); n++ {
		partial = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
	return partial
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
