package jsonl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
)

// Unmarshal decodes one record: an input, or a result that Marshal wrote. With opts.Labels it takes the words or
// phrases too, in any unit of offsets. Whatever is wrong is in the record's Err. Context and Warn may be nil.
func Unmarshal(value []byte, opts format.ReadOptions) format.Record {
	d := Decoder{Options: opts}
	return d.Decode(value, 0)
}

// Decoder decodes the records of one input. The first that has a text decides which field holds it in the others,
// so that a record that lacks its text is reported, and not read from some other field.
type Decoder struct {
	Options format.ReadOptions
	File    string

	textField        string
	standIn          columns.StandIn
	trimmed, dropped int // labels
	contested        int // tasks of Label Studio
}

// Decode decodes the record that starts at a line.
func (d *Decoder) Decode(value []byte, line int) format.Record {
	rec := format.Record{File: d.File, Line: line}
	rec.Err = d.decode(&rec, bytes.TrimSpace(value))
	return rec
}

// Close warns of how many labels were mended or dropped.
func (d *Decoder) Close() {
	if d.trimmed+d.dropped > 0 {
		d.warn(0, fmt.Errorf("labels trimmed of white space: %d; labels dropped: %d", d.trimmed, d.dropped))
	}
	if d.contested > 0 {
		d.warn(0, fmt.Errorf("tasks with several annotations: %d; "+
			"the last of each is read, unless you mark one as ground truth",
			d.contested))
	}
}

func (d *Decoder) warn(line int, err error) {
	if d.Options.Warn != nil {
		d.Options.Warn(format.At(d.File, line, err).Error())
	}
}

func (d *Decoder) decode(rec *format.Record, value []byte) error {
	value, err := Valid(value)
	if err != nil {
		return err
	}
	if value[0] == '"' {
		return json.Unmarshal(value, &rec.Text)
	}
	fields, err := format.ParseMeta(value)
	if err != nil {
		return fmt.Errorf(`the record is %s; give an object such as {"text": "..."}`, kind(value))
	}
	if fields, err = d.fromLabelStudio(fields); err != nil {
		return err
	}

	if err := d.takeID(rec, &fields); err != nil {
		return err
	}
	if isBadResult(fields) && d.Options.TextField != "error" {
		return fmt.Errorf("%w: %s", format.ErrNoResult, fields[0].Text())
	}

	field, err := d.takeText(&fields, rec.Line)
	if err != nil {
		return err
	}
	if field.Value[0] != '"' {
		return fmt.Errorf("the field %q is %s, not a string", field.Name, kind(field.Value))
	}
	rec.Text = field.Text()
	if err := format.CheckText(rec.Text); err != nil { // now, before labels make a list of its words
		return err
	}
	rec.Text = columns.Prose(field.Name, rec.Text, d.Options)
	if err := d.takeMarks(rec, &fields); err != nil {
		return err
	}
	rec.Meta = fields.JSON()
	return nil
}

// takeID moves the id, if there is one, out of the fields and into the record.
func (d *Decoder) takeID(rec *format.Record, fields *format.Meta) error {
	i, err := columns.ID(fields.Names(), d.Options.IDField)
	if err != nil || i < 0 {
		return err
	}
	id := (*fields)[i]
	rec.ID = id.Text()
	if rec.ID == "" || id.Value[0] != '"' {
		rec.RawID = id.Value
	}
	if id.Name != d.Options.TextField {
		fields.Take(id.Name)
	}
	return nil
}

// takeMarks removes an earlier result's marks and any labels from the fields. The record gets those that are asked for.
func (d *Decoder) takeMarks(rec *format.Record, fields *format.Meta) error {
	if d.Options.Labels {
		makeOffsetsWhole(*fields)
	}
	result := isResult(*fields)
	keywords := takeKeywords(fields, result)
	result = result || keywords != nil
	// The authors' keywords in a result's meta must not pass for its own, so it has a list even if that is empty.
	if d.Options.Labels && (keywords != nil || result && d.Options.Marks == format.Keywords) {
		rec.Keywords = placeKeywords(rec.Text, keywords)
	}
	if d.Options.Labels && d.Options.Marks != format.Keywords {
		dropStale(fields)
		if err := d.labels(rec, fields); err != nil {
			return err
		}
	}
	if result { // its marks are about to be replaced, and its meta must not sink a level with every pass
		for _, name := range []string{"words", "phrases", "relations", "summary"} {
			fields.Take(name)
		}
		*fields = withMetaRaised(*fields)
	}
	return nil
}

// withMetaRaised puts the members of a result's meta in its place, before any fields that a user has added beside it.
func withMetaRaised(fields format.Meta) format.Meta {
	field, _ := fields.At("meta")
	meta, err := format.ParseMeta(field.Value)
	if err != nil {
		return fields
	}
	fields.Take("meta")
	added := nameSet(fields)
	for i, f := range meta {
		if added[f.Name] {
			meta[i].Name = "meta." + f.Name
		}
	}
	return append(meta, fields...)
}

func nameSet(fields format.Meta) map[string]bool {
	set := make(map[string]bool, len(fields))
	for _, f := range fields {
		set[f.Name] = true
	}
	return set
}

// takeText removes the text's field and returns it. One that lies inside another field leaves that whole.
func (d *Decoder) takeText(fields *format.Meta, line int) (format.Field, error) {
	i, err := d.findText(fields.Names())
	if err == nil {
		field := (*fields)[d.orStandIn(*fields, i, line)]
		if chosen := (*fields)[i].Name; chosen != field.Name {
			fields.Take(chosen)
		}
		fields.Take(field.Name)
		return field, nil
	}
	if field, ok := fields.At(d.Options.TextField); ok {
		return field, nil
	}
	for _, outer := range *fields {
		inner := format.FieldsOf(outer.Value)
		if i, innerErr := columns.Text(inner.Names(), ""); innerErr == nil {
			return format.Field{}, fmt.Errorf("%w, or a nested one such as %s.%s", err, outer.Name, inner[i].Name)
		}
	}
	return format.Field{}, err
}

// orStandIn returns the index of the text's field, or of one that stands in for it.
func (d *Decoder) orStandIn(fields format.Meta, chosen, line int) int {
	if first := fields[chosen].Value[0]; d.Options.TextField != "" || first != '"' && first != 'n' {
		return chosen
	}
	picked, warning := d.standIn.Pick(fields.Names(), chosen, func(i int) string {
		if fields[i].Value[0] != '"' {
			return ""
		}
		return fields[i].Text()
	})
	if warning != nil {
		d.warn(line, warning)
	}
	return picked
}

func (d *Decoder) findText(names []string) (int, error) {
	asked := d.Options.TextField
	if asked == "" && d.textField != "" {
		i, err := columns.Text(names, "")
		if err == nil && columns.Outranks(names[i], d.textField) {
			d.textField = names[i]
		}
		asked = d.textField
	}
	i, err := columns.Text(names, asked)
	if err == nil {
		d.textField = names[i]
	}
	return i, err
}

// isResult reports whether the fields beside a record's id and text are those that Marshal writes.
func isResult(fields format.Meta) bool {
	has := func(name string) (json.RawMessage, bool) {
		i := slices.IndexFunc(fields, func(f format.Field) bool { return f.Name == name && f.Value[0] == '[' })
		if i < 0 {
			return nil, false
		}
		return fields[i].Value, true
	}
	if words, ok := has("words"); ok {
		return bytes.Contains(words, []byte(`"emphasized"`)) || len(words) == len("[]")
	}
	_, phrases := has("phrases")
	_, relations := has("relations")
	_, summary := has("summary")
	meta, _ := fields.At("meta")
	return phrases && (relations && summary || (relations || summary) && bytes.HasPrefix(meta.Value, []byte("{")))
}

func kind(value []byte) string {
	switch value[0] {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case 'n', 't', 'f':
		return string(value)
	}
	return "a number"
}

// isBadResult reports whether the fields besides the id are those of a Result that has an Error.
func isBadResult(fields format.Meta) bool {
	hasCode := len(fields) == 2 && fields[1].Name == "code"
	return (len(fields) == 1 || hasCode) && fields[0].Name == "error"
}
