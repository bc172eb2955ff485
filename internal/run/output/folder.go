package output

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/sys/atomicfile"
)

// Folder is a format.Writer that fills a folder. Where a format's file holds one record, each record gets its own,
// named after its id. Otherwise each input file gets one. Names that would clash are numbered.
type Folder struct {
	Dir     string
	Format  func(format.Record) *format.Format
	Options format.WriteOptions
	Inputs  *Inputs
	// Places gives, for a Record.File that was found in a folder, its path from there, which the output keeps.
	Places map[string]string

	taken map[string]int // how often a name has been wanted, in lower case, for file systems that ignore case
	open  *openFile
}

// Write writes a record. A bad one gets no file of its own.
func (f *Folder) Write(rec format.Record) error {
	to := f.Format(rec)
	if f.open != nil && f.open.from != rec.File {
		if err := f.Close(); err != nil {
			return err
		}
	}
	switch perRecord := to.OnePerFile || to.Files != nil; {
	case rec.Err != nil && (perRecord || to.RoundTrip || rec.Format == nil) && f.open == nil:
		return nil
	case perRecord:
		return f.writeRecord(rec, to)
	case f.open == nil:
		if err := f.start(rec, to); err != nil {
			return err
		}
	}
	f.open.keepOld = f.open.keepOld && rec.Err != nil
	return f.open.writer.Write(rec)
}

// Close finishes the file that is being written.
func (f *Folder) Close() error {
	if f.open == nil {
		return nil
	}
	if f.open.keepOld {
		f.Abort()
		return nil
	}
	return f.finish(f.open.writer.Close())
}

// Abort drops the file that is being written. Those that are finished stay.
func (f *Folder) Abort() {
	if f.open != nil {
		_ = f.finish(errors.New("aborted"))
	}
}

// openFile turns atomicfile's callback inside out, so that a file can take its records one call at a time.
type openFile struct {
	from    string
	writer  format.Writer
	pipe    *io.PipeWriter
	done    chan error
	keepOld bool // there is a file already, and no good record so far to put in its place
}

func (f *Folder) start(rec format.Record, to *format.Format) error {
	ext := extension(rec, to)
	path, err := f.claim(f.fileStem(rec), ext)
	if path += ext; err == nil {
		err = f.Inputs.Check(path)
	}
	if err != nil {
		return err
	}
	r, w := io.Pipe()
	_, missing := os.Stat(path)
	open := &openFile{from: rec.File, pipe: w, done: make(chan error, 1), keepOld: missing == nil}
	go func() {
		err := atomicfile.Write(path, func(file io.Writer) error {
			_, err := io.Copy(file, r)
			return err
		})
		r.CloseWithError(err)
		open.done <- err
	}()
	f.open = open
	if open.writer, err = to.NewWriter(w, f.Options); err != nil {
		return f.finish(err)
	}
	return nil
}

func (f *Folder) finish(err error) error {
	open := f.open
	f.open = nil
	open.pipe.CloseWithError(err)
	return <-open.done
}

func (f *Folder) writeRecord(rec format.Record, to *format.Format) error {
	files, err := render(rec, to, f.Options)
	if err != nil || len(files) == 0 {
		return err
	}
	stem := safeName(rec.ID)
	if (rec.Format != nil && rec.Format.RoundTrip) || rec.ID == (format.Input{Name: rec.File}).Stem() {
		stem = f.fileStem(rec)
	}
	base, err := f.claim(stem, files[0].Extension)
	if err != nil {
		return err
	}
	// An input that would not change is left alone, so new labels can go beside their texts.
	var changed []format.File
	for _, file := range files {
		err := f.Inputs.Check(base + file.Extension)
		if err == nil {
			changed = append(changed, file)
		} else if old, _ := os.ReadFile(base + file.Extension); !bytes.Equal(old, file.Data) {
			return err
		}
	}
	for _, file := range changed {
		err := atomicfile.Write(base+file.Extension, func(w io.Writer) error {
			_, err := w.Write(file.Data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func render(rec format.Record, to *format.Format, opts format.WriteOptions) ([]format.File, error) {
	if to.Files != nil {
		return to.Files(rec, opts)
	}
	var buf bytes.Buffer
	w, err := to.NewWriter(&buf, opts)
	if err != nil {
		return nil, err
	}
	if err := w.Write(rec); err != nil {
		return nil, err
	}
	err = w.Close()
	return []format.File{{Extension: extension(rec, to), Data: buf.Bytes()}}, err
}

// extension keeps the input's own where the format has several, as .htm and .html.
func extension(rec format.Record, to *format.Format) string {
	if ext := filepath.Ext(rec.File); slices.Contains(to.Extensions, strings.ToLower(ext)) {
		return ext
	}
	if len(to.Extensions) == 0 {
		return "." + to.Name
	}
	return to.Extensions[0]
}

func (f *Folder) fileStem(rec format.Record) string {
	stem := format.Input{Name: rec.File}.Stem()
	if stem == "" || stem == "." || stem == ".." {
		stem = safeName(rec.ID)
	}
	return filepath.Join(filepath.Dir(f.Places[rec.File]), stem)
}

// claim returns a path in the folder, without the extension, that no earlier output has, and makes its folder.
func (f *Folder) claim(stem, ext string) (string, error) {
	if f.taken == nil {
		f.taken = map[string]int{}
	}
	for {
		key := strings.ToLower(stem + ext)
		if f.taken[key]++; f.taken[key] == 1 {
			break
		}
		stem += "-" + strconv.Itoa(f.taken[key])
	}
	path := filepath.Join(f.Dir, stem)
	return path, os.MkdirAll(filepath.Dir(path), 0o777)
}

// safeName turns an id, which may be a DOI or a URL, into a name that stays in the folder on every system.
func safeName(id string) string {
	const maxBytes = 150
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, id)
	name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), maxBytes)], ""), ". ")
	if !filepath.IsLocal(name) { // empty, or a device such as NUL on Windows
		name = "_" + name
	}
	return name
}
