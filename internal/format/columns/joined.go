package columns

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// reader is the type of format.Format.Read.
type reader = func(format.Input, format.ReadOptions) iter.Seq2[format.Record, error]

// Joining lets read take a list of text fields, such as "title,abstract". It reads the last, and puts the others before
// that as paragraphs; they also stay in the record's meta. A comma before a space is taken as part of a name.
func Joining(read reader) reader {
	return func(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
		names := strings.Split(opts.TextField, ",")
		if len(names) == 1 || strings.Contains(opts.TextField, ", ") {
			return read(in, opts)
		}
		opts.TextField, names = names[len(names)-1], names[:len(names)-1]
		return func(yield func(format.Record, error) bool) {
			if opts.Labels {
				yield(format.Record{}, errors.New("labels point into one text, so give --text-field one name"))
				return
			}
			found := map[string]bool{}
			for rec, err := range read(in, opts) {
				if err == nil && rec.Err == nil {
					rec.Text = joined(rec, names, found)
				}
				if !yield(rec, err) || err != nil {
					return
				}
			}
			for _, name := range names {
				if !found[name] {
					opts.Warn(in.Errorf(0, "no record has the field %q of --text-field", name).Error())
				}
			}
		}
	}
}

// joined returns the named fields of a record and then its text, and notes which of them it has.
func joined(rec format.Record, wanted []string, found map[string]bool) string {
	meta, _ := format.ParseMeta(rec.Meta) // readers make only objects
	names := make([]string, len(meta))
	for i, f := range meta {
		names[i] = f.Name
	}
	var parts []string
	for _, name := range wanted {
		if i := index(names, name); i >= 0 {
			parts, found[name] = append(parts, meta[i].Text()), true
		}
	}
	return strings.Join(slices.DeleteFunc(append(parts, rec.Text), func(s string) bool { return strings.TrimSpace(s) == "" }), "\n\n")
}
