package output

import (
	"archive/zip"
	"io"
	"path/filepath"
	"time"

	"github.com/salient/salient/internal/format"
)

// Zip is a format.Writer that packs the files which a Folder would give each record. Nothing touches the disk.
type Zip struct {
	archive *zip.Writer
	format  *format.Format
	options format.WriteOptions
	names   names
}

// NewZip returns a writer of an archive of files in a format.
func NewZip(w io.Writer, to *format.Format, opts format.WriteOptions) *Zip {
	return &Zip{archive: zip.NewWriter(w), format: to, options: opts, names: names{}}
}

// Write adds the files of a record. A bad one has none.
func (z *Zip) Write(rec format.Record) error {
	if rec.Err != nil {
		return nil
	}
	files, err := render(rec, z.format, z.options)
	if err != nil || len(files) == 0 {
		return err
	}
	stem := filepath.ToSlash(z.names.unique(recordStem(rec, ""), files[0].Extension))
	for _, file := range files {
		header := &zip.FileHeader{Name: stem + file.Extension, Method: zip.Deflate, Modified: time.Now()}
		w, err := z.archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := w.Write(file.Data); err != nil {
			return err
		}
	}
	return nil
}

// Close ends the archive.
func (z *Zip) Close() error { return z.archive.Close() }
