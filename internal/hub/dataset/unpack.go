package dataset

import (
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// maxUnpacked bounds the bytes taken from one archive. The largest split has about one million.
const maxUnpacked = 100 << 20

func compress(dst, src string) error {
	data, err := os.ReadFile(src)
	if err != nil {
		return err
	}
	return atomicfile.Write(dst, func(w io.Writer) error {
		z := gzip.NewWriter(w)
		_, err := z.Write(data)
		return errors.Join(err, z.Close())
	})
}

// unpackBrat makes dst a folder of the archive's brat documents. It is built beside the archive and then renamed.
func unpackBrat(dst, archive string) error {
	z, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer z.Close()
	files, err := bratFiles(z.File)
	if err != nil {
		return err
	}
	temp := archive + ".unpacking"
	if err := errors.Join(os.RemoveAll(temp), os.Mkdir(temp, 0o777)); err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	for name, f := range files {
		if err := extract(filepath.Join(temp, name), f); err != nil {
			return fmt.Errorf("unpacking %q: %w", f.Name, err)
		}
	}
	os.Remove(dst) // an empty folder may be in the way
	return os.Rename(temp, dst)
}

// bratFiles picks each .ann file and the .txt file beside it, by base name. Folders are dropped, so their names
// do not matter and no entry can leave the target. Links, and the hidden files that macOS adds, are left out.
func bratFiles(entries []*zip.File) (map[string]*zip.File, error) {
	byPath := make(map[string]*zip.File)
	for _, f := range entries {
		if f.Mode().IsRegular() {
			byPath[strings.ReplaceAll(f.Name, `\`, "/")] = f
		}
	}
	files := make(map[string]*zip.File)
	room := uint64(maxUnpacked)
	for annotations := range byPath {
		stem, ok := strings.CutSuffix(annotations, ".ann")
		base := path.Base(annotations)
		if !ok || byPath[stem+".txt"] == nil || base[0] == '.' || !filepath.IsLocal(base) {
			continue
		}
		for _, entry := range []string{annotations, stem + ".txt"} {
			name, f := path.Base(entry), byPath[entry]
			if files[name] != nil {
				return nil, fmt.Errorf("the archive holds %q twice", name)
			}
			if f.UncompressedSize64 > room { // archive/zip holds each entry to the size that it declares
				return nil, fmt.Errorf("the archive unpacks to more than %d MB", maxUnpacked>>20)
			}
			files[name] = f
			room -= f.UncompressedSize64
		}
	}
	if len(files) == 0 {
		return nil, errors.New("the archive holds no pair of .txt and .ann files")
	}
	return files, nil
}

func extract(dst string, f *zip.File) error {
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return os.WriteFile(dst, data, 0o666)
}
