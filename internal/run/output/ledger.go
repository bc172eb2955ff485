package output

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/sys/atomicfile"
)

// ledgerName is the hidden file in which a folder lists what Salient has written there, an entry on each line.
// Runs only ever append to it, so several can share a folder, and a kill tears at most a line.
const ledgerName = ".salient-files"

// entry says that a file was written. It is added before the file, so that no file of ours is ever without one.
type entry struct {
	Name     string `json:"name"` // from the folder, with slashes
	Sum      string `json:"sum"`
	Source   string `json:"source"`             // stands for the input that it was made from
	Numbered bool   `json:"numbered,omitempty"` // it is named after its record's place in that input
}

// ledger tells a folder's results from the files that somebody has made or corrected.
type ledger struct {
	dir      string
	byName   map[string][]entry
	bySource map[string][]string // the names
}

func readLedger(dir string) (*ledger, error) {
	l := &ledger{dir: dir, byName: map[string][]entry{}, bySource: map[string][]string{}}
	data, err := os.ReadFile(filepath.Join(dir, ledgerName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		var e entry
		if json.Unmarshal(line, &e) == nil && filepath.IsLocal(e.Name) {
			l.byName[e.Name] = append(l.byName[e.Name], e)
			l.bySource[e.Source] = append(l.bySource[e.Source], e.Name)
		}
	}
	return l, nil
}

func (l *ledger) path(name string) string { return filepath.Join(l.dir, filepath.FromSlash(name)) }

func (l *ledger) add(e entry) error {
	if earlier := l.byName[e.Name]; len(earlier) > 0 && earlier[len(earlier)-1] == e {
		return nil
	}
	f, err := os.OpenFile(filepath.Join(l.dir, ledgerName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		_, err = f.Write(append(format.Marshal(e), '\n'))
		err = errors.Join(err, f.Close())
	}
	return atomicfile.CannotWrite(l.dir, err)
}

// find returns the entry of a file as it is now, if it is as Salient left it.
func (l *ledger) find(name, sum string) (entry, bool) {
	for _, e := range slices.Backward(l.byName[name]) {
		if e.Sum == sum {
			return e, true
		}
	}
	return entry{}, false
}

// checkReplaceable refuses a file that would take the place of a person's work, or of the results of another input.
func (l *ledger) checkReplaceable(e entry) error {
	path := l.path(e.Name)
	if !exists(path) || atomicfile.IsStream(path) {
		return nil
	}
	sum, err := sumFile(path)
	if err != nil {
		return err
	}
	old, ours := l.find(e.Name, sum)
	var reason string
	switch {
	case ours && old.Source != e.Source:
		reason = "holds the results of another input"
	case ours, sum == e.Sum:
		return nil
	case len(l.byName[e.Name]) > 0:
		reason = "has been changed since Salient wrote it"
	case HoldsResults(path):
		reason = "is there already, and may be somebody's work"
	default:
		return nil
	}
	return fmt.Errorf("%s %s, so it is not replaced; give -o another folder, or move or delete the file", path, reason)
}

func sumFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	_, err = io.Copy(h, f)
	return shortSum(h.Sum(nil)), err
}

func sumOf(data []byte) string {
	sum := sha256.Sum256(data)
	return shortSum(sum[:])
}

func shortSum(sum []byte) string { return fmt.Sprintf("%x", sum[:12]) }

// sourceOf stands for an input by its path from the folder, so that the two can be moved together. Standard input
// and texts from the command line have only their names.
func sourceOf(file, dir string) string {
	if file != "" && exists(file) {
		file, _ = filepath.Abs(file) // without a working folder, no file can be opened either
		dir, _ = filepath.Abs(dir)
		if relative, err := filepath.Rel(atomicfile.Resolve(dir), atomicfile.Resolve(file)); err == nil {
			file = filepath.ToSlash(relative)
		}
	}
	return sumOf([]byte(file))
}
