package output

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format"
)

// names hands out the names of a folder's files. It counts how often each has been wanted, in lower case, for file
// systems that ignore case.
type names map[string]int

// unique returns the stem, numbered if an earlier file has it with this extension.
func (n names) unique(stem, ext string) string {
	for {
		key := strings.ToLower(stem + ext)
		n[key]++
		if n[key] == 1 {
			return stem
		}
		stem += "-" + strconv.Itoa(n[key])
	}
}

// recordStem names the files of one record: after its id, or after its input if it is all of that.
// The place is the input's path from the folder that it was found in, if any.
func recordStem(rec format.Record, place string) string {
	if (rec.Format != nil && rec.Format.RoundTrip) || rec.ID == (format.Input{Name: rec.File}).Stem() {
		return fileStem(rec, place)
	}
	return safeName(rec.ID)
}

func fileStem(rec format.Record, place string) string {
	stem := format.Input{Name: rec.File}.Stem()
	if stem == "" || stem == "." || stem == ".." {
		stem = safeName(rec.ID)
	}
	return filepath.Join(filepath.Dir(place), stem)
}

// render returns the files of a record that has its own.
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
