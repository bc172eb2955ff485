package output

import (
	"crypto/sha256"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/sys/atomicfile"
)

// Folder is a format.Writer that fills a folder. Where a format's file holds one record, each record gets its own,
// named after its id. Otherwise each input file gets one. Names that would clash are numbered.
//
// It replaces a file only if an earlier run made that from the same input, and nobody has changed it since.
type Folder struct {
	Dir     string
	Format  func(format.Record) *format.Format
	Options format.WriteOptions
	Inputs  *Inputs
	// Places gives, for a Record.File that was found in a folder, its path from there, which the output keeps.
	Places map[string]string

	// Outcome is complete once the folder is closed.
	Outcome Outcome

	ledger  *ledger
	names   names
	written map[string]bool // by name in the ledger
	source  *source
}

// source is the input whose records are coming in.
type source struct {
	file       string // as Record.File
	id         string // in the ledger
	lock       *Lock
	numbers    int // how far its records' ids have counted up from 1
	extensions map[string]bool
	damaged    bool
	open       *openFile // its one file, if the format gives its records none of their own
}

// openFile takes an input's records one at a time.
type openFile struct {
	name    string
	lock    *Lock
	file    *atomicfile.File
	hash    hash.Hash
	writer  format.Writer
	hasText bool
}

// Write writes a record. A bad one gets no file of its own.
func (f *Folder) Write(rec format.Record) error {
	if f.source == nil || f.source.file != rec.File {
		if err := f.nextSource(rec.File); err != nil {
			return err
		}
	}
	src, to := f.source, f.Format(rec)
	src.damaged = src.damaged || rec.RestLost
	numbered := rec.ID[strings.LastIndexByte(rec.ID, ':')+1:] == strconv.Itoa(src.numbers+1)
	if numbered {
		src.numbers++
	}
	perRecord := to.OnePerFile || to.Files != nil
	showsErrors := !perRecord && !to.RoundTrip && rec.Format != nil
	switch {
	case rec.Err != nil && !showsErrors && src.open == nil:
		return nil
	case perRecord:
		return f.writeRecord(rec, to, numbered)
	case src.open == nil:
		if err := f.startFile(rec, to); err != nil {
			return err
		}
	}
	src.open.hasText = src.open.hasText || HasText(rec)
	return src.open.writer.Write(rec)
}

// HasText reports whether a record is a result that is worth replacing an earlier one for.
func HasText(rec format.Record) bool {
	return rec.Err == nil && (strings.TrimSpace(rec.Text) != "" || rec.Title != "")
}

// Close finishes the file that is being written.
func (f *Folder) Close() error {
	if f.source == nil {
		return nil
	}
	err := f.endSource()
	f.findOthers()
	return err
}

// Abort drops the file that is being written. Those that are finished stay.
func (f *Folder) Abort() {
	if f.source == nil {
		return
	}
	if open := f.source.open; open != nil {
		open.file.Discard()
		open.lock.Release()
	}
	f.source.lock.Release()
	f.source = nil
}

func (f *Folder) nextSource(file string) (err error) {
	if f.ledger == nil {
		f.names, f.written = names{}, map[string]bool{}
		f.ledger, err = readLedger(f.Dir)
	} else {
		err = f.endSource()
	}
	if err != nil {
		return err
	}
	f.source = &source{file: file, id: sourceOf(file, f.Dir), extensions: map[string]bool{}}
	// Runs on other inputs may share the folder, since the ledger keeps their files apart.
	f.source.lock, err = tryLock(filepath.Join(f.Dir, f.source.id), f.Dir)
	return err
}

func (f *Folder) endSource() error {
	defer f.Abort()
	switch src := f.source; {
	case src == nil:
		return nil
	case src.open != nil:
		return f.finishFile(src.open)
	case src.numbers > 0 && !src.damaged:
		return f.removeSurplus()
	}
	return nil
}

// claim returns the lock of a name in the folder, if that may be written.
func (f *Folder) claim(name string) (*Lock, error) {
	path := f.ledger.path(name)
	if err := f.Inputs.Check(path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return TryLock(path)
}

func (f *Folder) startFile(rec format.Record, to *format.Format) error {
	ext := extension(rec, to)
	name := filepath.ToSlash(f.names.unique(fileStem(rec, f.Places[rec.File]), ext)) + ext
	// A file that the ledger lacks may yet turn out to be the same as the new one. Any other is refused before the
	// work.
	if len(f.ledger.byName[name]) > 0 {
		if err := f.ledger.checkReplaceable(entry{Name: name, Source: f.source.id}); err != nil {
			return err
		}
	}
	lock, err := f.claim(name)
	if err != nil {
		return err
	}
	open := &openFile{name: name, lock: lock, hash: sha256.New()}
	if open.file, err = atomicfile.Create(f.ledger.path(name)); err != nil {
		lock.Release()
		return err
	}
	f.source.open = open
	open.writer, err = to.NewWriter(io.MultiWriter(open.file, open.hash), f.Options)
	return err
}

func (f *Folder) finishFile(open *openFile) error {
	if err := open.writer.Close(); err != nil {
		return err
	}
	e := entry{Name: open.name, Sum: shortSum(open.hash.Sum(nil)), Source: f.source.id}
	path := f.ledger.path(e.Name)
	switch replaces := HoldsResults(path); {
	case replaces && !open.hasText:
		return nil
	case replaces && f.source.damaged:
		partial, err := commit(open.file, path, false)
		f.Outcome.Partial = append(f.Outcome.Partial, partial)
		return err
	}
	if err := f.ledger.checkReplaceable(e); err != nil {
		return err
	}
	if err := f.addToLedger(e); err != nil {
		return err
	}
	return open.file.Commit()
}

// addToLedger notes a file that is about to be written.
func (f *Folder) addToLedger(e entry) error {
	f.written[e.Name] = true
	f.source.extensions[filepath.Ext(e.Name)] = true
	if exists(f.ledger.path(e.Name)) {
		f.Outcome.Replaced++
	}
	return f.ledger.add(e)
}

// writeRecord writes all the files of a record, or none if any is refused.
func (f *Folder) writeRecord(rec format.Record, to *format.Format, numbered bool) error {
	files, err := render(rec, to, f.Options)
	if err != nil || len(files) == 0 {
		return err
	}
	stem := filepath.ToSlash(f.names.unique(recordStem(rec, f.Places[rec.File]), files[0].Extension))
	entries := make([]entry, len(files))
	for i, file := range files {
		e := entry{Name: stem + file.Extension, Sum: sumOf(file.Data), Source: f.source.id, Numbered: numbered}
		if f.isUnchangedInput(e) { // so new labels can go beside their texts
			f.written[e.Name] = true
			continue
		}
		lock, err := f.claim(e.Name)
		if err != nil {
			return err
		}
		defer lock.Release()
		if err := f.ledger.checkReplaceable(e); err != nil {
			return err
		}
		entries[i] = e
	}
	for i, e := range entries {
		if e.Name == "" {
			continue
		}
		if err := f.addToLedger(e); err != nil {
			return err
		}
		err := atomicfile.Write(f.ledger.path(e.Name), func(w io.Writer) error {
			_, err := w.Write(files[i].Data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) isUnchangedInput(e entry) bool {
	path := f.ledger.path(e.Name)
	if info, err := os.Stat(path); err != nil || !f.Inputs.Has(info) {
		return false
	}
	sum, _ := sumFile(path)
	return sum == e.Sum
}
