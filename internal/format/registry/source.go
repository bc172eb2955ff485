package registry

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// The two files of a brat document.
const (
	textExtension  = ".txt"
	labelExtension = ".ann"
)

// Source is a file or stream that has not been read yet.
type Source struct {
	Name   string
	Path   string // empty for a stream
	Size   int64  // 0 if unknown
	Folder string // the folder that it was found in or beneath; empty if it was named itself
	// OneOfMany says that other sources are read elsewhere, so that numbered ids need the file's name.
	OneOfMany bool

	stream   io.Reader
	standoff bool // the text of a brat document
}

// Stream returns the source that reads r. The name's extension, if it has one, tells the format.
func Stream(name string, r io.Reader) Source {
	src := Source{Name: name, stream: r}
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			src.Size = info.Size()
		}
	}
	return src
}

// Files returns the paths of the files that reading the source may touch. Not all of them need exist.
func (s Source) Files() []string {
	switch {
	case s.standoff:
		return []string{s.Path, withExtension(s.Path, labelExtension)}
	case s.Path != "":
		return []string{s.Path}
	}
	return nil
}

// List returns the file at a path, or the files of a folder and its subfolders in sorted order. Of a folder it
// takes those with the extension of a format that the job reads, or of from if that is not nil. It passes over
// hidden files, and warns about the others.
func List(path string, from *format.Format, opts format.ReadOptions) ([]Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, withoutOperation(err)
	}
	if !info.IsDir() {
		if txt := withExtension(path, textExtension); extension(path) == labelExtension && exists(txt) {
			return List(txt, from, opts)
		}
		src := Source{Name: path, Path: path, standoff: hasLabels(path)}
		if info.Mode().IsRegular() {
			src.Size = info.Size()
		}
		return []Source{src}, nil
	}

	wanted := Readers(opts.Marks)
	if from != nil {
		wanted = []*format.Format{from}
	}
	sources, skipped, err := walk(path, wanted)
	if err == nil && len(sources) == 0 && from != nil { // the user knows better than the extensions
		sources, skipped = skipped, nil
	}
	switch {
	case err != nil:
		return nil, withoutOperation(err)
	case len(sources) == 0 && len(skipped) > 0:
		return nil, fmt.Errorf("%s: no file here has the extension of a format that is read for %s; "+
			"name their format with --from", path, opts.Marks)
	case len(sources) == 0:
		return nil, fmt.Errorf("%s: the folder holds no files to read", path)
	case len(skipped) > 0:
		opts.Warn(fmt.Sprintf("%s: passed over files of other kinds: %d, such as %s",
			path, len(skipped), filepath.Base(skipped[0].Path)))
	}
	return sources, nil
}

func walk(root string, wanted []*format.Format) (sources, skipped []Source, err error) {
	wantsStandoff := len(byExtension(wanted, labelExtension)) > 0
	// The separator makes WalkDir enter a root that is a link.
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := isHidden(entry.Name()) && filepath.Clean(path) != filepath.Clean(root)
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		ext := extension(path)
		src := Source{Name: path, Path: path, Folder: root, standoff: ext == textExtension}
		info, err := os.Stat(path)
		if err == nil { // a broken link is reported when it is read
			src.Size = info.Size()
		}
		switch {
		case ext != textExtension && hasLabels(withExtension(path, textExtension)):
			// Part of a brat document, or what its text was taken from.
		case err == nil && !info.Mode().IsRegular(), ext == labelExtension:
			skipped = append(skipped, src)
		case len(byExtension(wanted, ext)) > 0, src.standoff && wantsStandoff, isPart(path):
			sources = append(sources, src)
		default:
			skipped = append(skipped, src)
		}
		return nil
	})
	if slices.ContainsFunc(sources, func(s Source) bool { return isPart(s.Path) }) {
		sources = slices.DeleteFunc(sources, isManifest)
	}
	return sources, skipped, err
}

// isPart knows the pieces of a database's snapshot, such as part_0000.gz, whose names do not say what they hold.
func isPart(path string) bool {
	return extension(path) == "" && strings.EqualFold(filepath.Ext(path), ".gz")
}

// isManifest knows the list of a snapshot's parts.
func isManifest(s Source) bool { return format.Input{Name: s.Path}.Stem() == "manifest" }

// isHidden also knows what Office, macOS and a run with --resume leave beside a user's own files.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" ||
		strings.HasSuffix(name, ".resume")
}

func hasLabels(path string) bool {
	return extension(path) == textExtension && exists(withExtension(path, labelExtension)) && exists(path)
}

func withExtension(path, ext string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + ext
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// withoutOperation turns "stat a.txt: no such file" into "a.txt: no such file".
func withoutOperation(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return format.At(pathErr.Path, 0, pathErr.Err)
	}
	return err
}
