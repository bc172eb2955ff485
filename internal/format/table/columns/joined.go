package columns

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// Joining lets read take a list of text fields, such as "title,abstract". It reads the last, and puts the others before
// that as paragraphs; they also stay in the record's meta. A comma before a space is taken as part of a name.
func Joining(read format.Reader) format.Reader {
	return func(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
		names := strings.Split(opts.TextField, ",")
		if len(names) == 1 || strings.Contains(opts.TextField, ", ") {
			return read(in, opts)
		}
		opts.TextField = names[len(names)-1]
		names = names[:len(names)-1]
		return func(yield func(format.Record, error) bool) {
			if opts.Labels && opts.Marks != format.Keywords {
				yield(format.Record{}, errors.New("labels point into one text, so give --text-field one name"))
				return
			}
			found := map[string]bool{}
			for rec, err := range read(in, opts) {
				if err == nil && rec.Err == nil {
					rec.Text = joined(rec, names, opts.IDField, found)
				}
				if !yield(rec, err) || err != nil {
					return
				}
			}
			for _, name := range names {
				if !found[name] {
					warning := in.Errorf(0, "--text-field: no record has a text in a field that is named %q", name)
					opts.Warn(warning.Error())
				}
			}
		}
	}
}

// joined returns the named fields of a record and then its text, and notes which of them it has.
func joined(rec format.Record, wanted []string, idField string, found map[string]bool) string {
	meta := format.FieldsOf(rec.Meta)
	names := meta.Names()
	var parts []string
	for _, name := range wanted {
		field, _ := meta.At(name)
		if i := index(names, name); i >= 0 {
			field = meta[i]
		} else if strings.EqualFold(name, idField) {
			field.Value = format.Marshal(rec.ID)
		}
		if bytes.HasPrefix(field.Value, []byte(`"`)) {
			parts = append(parts, field.Text())
			found[name] = true
		}
	}
	isBlank := func(s string) bool { return strings.TrimSpace(s) == "" }
	return strings.Join(slices.DeleteFunc(append(parts, rec.Text), isBlank), "\n\n")
}
