// Package thesaurus reads the file with which a user merges, drops, retypes and adds terms. It is VOSviewer's: a table
// with the columns "label" and "replace by", to which Salient adds an optional "type".
package thesaurus

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

// The names of the columns.
const (
	Label     = "label"
	ReplaceBy = "replace by"
	Type      = "type"
)

// Thesaurus says what becomes of some spellings. The zero value says nothing. It survives encoding/json.
type Thesaurus struct {
	// Labels leads from the key of each label to that of the term that it counts for, or to "" if it is dropped.
	Labels map[string]string `json:"labels,omitempty"`
	// Terms holds, by key, the terms that are counted whether or not a model marked them.
	Terms map[string]Term `json:"terms,omitempty"`
}

// Term is a term that a thesaurus names.
type Term struct {
	Name   string   `json:"name"`
	Type   string   `json:"type,omitempty"`
	Labels []string `json:"labels"` // as they are written
}

// Lookup returns the key of the term that a spelling with this key counts for, which is "" if it is dropped. A label
// in lower case, as all of VOSviewer's are, stands for its words in any case.
func (t Thesaurus) Lookup(spelling, key string) (term string, found bool) {
	if term, found = t.Labels[key]; found || len(t.Labels) == 0 {
		return term, found
	}
	if lower := strings.ToLower(spelling); lower != spelling {
		if term, found = t.Labels[keyphrase.Key(lower)]; found {
			return term, true
		}
	}
	term, found = t.Labels[strings.ToLower(key)]
	return term, found
}

// row is a line of the file.
type row struct {
	label, replacement, kind string
	line                     int
}

func (r row) drops() bool { return r.replacement == "" && r.kind == "" }

// target returns the key of what the label is replaced by, which is its own if the row only gives it a type.
func (r row) target() string {
	if r.drops() {
		return ""
	}
	return keyphrase.Key(cmp.Or(r.replacement, r.label))
}

// Parse reads a thesaurus in UTF-8, or in UTF-16 with its byte order mark. The file's name is for messages.
func Parse(file string, content []byte) (Thesaurus, error) {
	content, _, err := format.Decode(content, "")
	if bad, ok := errors.AsType[*format.EncodingError](err); ok {
		return Thesaurus{}, format.At(file, bad.Line, errors.New("the text is not UTF-8; save the file as UTF-8"))
	} else if err != nil {
		return Thesaurus{}, format.At(file, 0, err)
	}
	rows, err := readRows(file, lineBreaks.Replace(string(content)))
	if err != nil {
		return Thesaurus{}, err
	}
	next := map[string]row{} // the rows that lead from one key to another, or to none
	for _, r := range rows {
		key := keyphrase.Key(r.label)
		if r.target() == key {
			continue
		}
		if earlier, seen := next[key]; seen && earlier.target() != r.target() {
			err := fmt.Errorf("%q is dealt with otherwise on line %d; keep one of the two", r.label, earlier.line)
			return Thesaurus{}, format.At(file, r.line, err)
		}
		next[key] = r
	}
	t := Thesaurus{Labels: map[string]string{}, Terms: map[string]Term{}}
	for _, r := range rows {
		if err := t.add(r, next); err != nil {
			return Thesaurus{}, format.At(file, r.line, err)
		}
	}
	return t, nil
}

// maxChain is the most replacements that may follow one another. A longer chain is taken for a circle.
const maxChain = 100

// add follows a row's replacements to their end, and makes its label count for the term that it finds there.
func (t Thesaurus) add(r row, next map[string]row) error {
	last := r
	for range maxChain {
		if further, ok := next[last.target()]; ok {
			last = further
		}
	}
	key := last.target()
	if _, goesOn := next[key]; goesOn {
		return fmt.Errorf("the replacements of %q lead in a circle; remove one of them", r.label)
	}
	t.Labels[keyphrase.Key(r.label)] = key
	if key == "" {
		return nil
	}
	term := t.Terms[key]
	if r.kind != "" && term.Type != "" && !strings.EqualFold(r.kind, term.Type) {
		return fmt.Errorf("%q is given the types %q and %q; keep one of them", term.Name, term.Type, r.kind)
	}
	term.Name = cmp.Or(last.replacement, term.Name, last.label)
	term.Type = cmp.Or(term.Type, r.kind)
	term.Labels = append(term.Labels, r.label)
	t.Labels[key] = key
	t.Terms[key] = term
	return nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readRows takes tabs, commas or semicolons, as VOSviewer does.
func readRows(file, content string) ([]row, error) {
	header, _, _ := strings.Cut(strings.TrimLeft(content, "\n"), "\n")
	table := csv.NewReader(strings.NewReader(content))
	table.FieldsPerRecord = -1
	if i := strings.IndexAny(header, "\t;,"); i >= 0 {
		table.Comma = rune(header[i])
	}
	names, _ := table.Read() // a file without a first line lacks the names, too
	columns := map[string]int{}
	for i, name := range names {
		columns[strings.ToLower(text.Tidy(name))] = i
	}
	_, hasLabel := columns[Label]
	_, hasReplacement := columns[ReplaceBy]
	if !hasLabel || !hasReplacement {
		err := fmt.Errorf("the first line must name the columns %q and %q, with a tab between them", Label, ReplaceBy)
		return nil, format.At(file, 1, err)
	}

	var rows []row
	for {
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, format.At(file, fault.StartLine, errQuote)
		}
		r, err := rowOf(cells, columns, len(names))
		r.line, _ = table.FieldPos(0)
		if err != nil {
			return nil, format.At(file, r.line, err)
		}
		if r.label != "" {
			rows = append(rows, r)
		}
	}
}

var errQuote = errors.New(`a double quote is out of place; put quotes around the whole cell, and write "" inside it`)

func rowOf(cells []string, columns map[string]int, width int) (row, error) {
	cell := func(name string) string {
		if i, ok := columns[name]; ok && i < len(cells) {
			return text.Tidy(cells[i])
		}
		return ""
	}
	r := row{label: cell(Label), replacement: cell(ReplaceBy), kind: cell(Type)}
	switch {
	case len(cells) > width && strings.TrimSpace(strings.Join(cells[width:], "")) != "":
		return r, fmt.Errorf("the line has %d columns, and the first line names %d", len(cells), width)
	case len(cells) == 1 && strings.ContainsAny(cells[0], "\t;"):
		return r, errors.New("the line does not part its columns as the first line does")
	case r.label == "" && !r.drops():
		return r, errors.New("the label is empty; to add a term, write it in both columns")
	}
	return r, nil
}
