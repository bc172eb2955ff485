package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// Field is one member of a JSON object.
type Field struct {
	Name  string
	Value json.RawMessage
}

// Meta is a JSON object that keeps its members in order. The zero value is empty and ready to use.
type Meta []Field

// Add appends a member. The value must be one that encoding/json can encode; a json.RawMessage stays as it is.
func (m *Meta) Add(name string, value any) {
	*m = append(*m, Field{Name: name, Value: Marshal(value)})
}

// AddText appends a member unless its value is empty.
func (m *Meta) AddText(name, value string) {
	if value != "" {
		m.Add(name, value)
	}
}

// JSON returns the object as Record.Meta takes it: nil if there are no members.
func (m Meta) JSON() json.RawMessage {
	if len(m) == 0 {
		return nil
	}
	out := []byte{'{'}
	for _, f := range m {
		out = append(out, Marshal(f.Name)...)
		out = append(out, ':')
		out = append(out, f.Value...)
		out = append(out, ',')
	}
	out[len(out)-1] = '}'
	return out
}

// At returns the member at a path such as "data.text".
func (m Meta) At(path string) (found Field, ok bool) {
	for name := range strings.SplitSeq(path, ".") {
		i := slices.IndexFunc(m, func(f Field) bool { return f.Name == name })
		if i < 0 || name == "" {
			return found, false
		}
		found = Field{Name: path, Value: m[i].Value}
		m, _ = ParseMeta(found.Value) // what is no object has no members
	}
	return found, true
}

// ParseMeta splits a JSON object into its members, in order. No bytes give no members.
func ParseMeta(object json.RawMessage) (Meta, error) {
	if len(object) == 0 {
		return nil, nil
	}
	dec := json.NewDecoder(bytes.NewReader(object))
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return nil, errors.New("not a JSON object")
	}
	var m Meta
	for dec.More() {
		name, err := dec.Token()
		if err != nil {
			return nil, err
		}
		var f Field
		f.Name, _ = name.(string)
		if err := dec.Decode(&f.Value); err != nil {
			return nil, err
		}
		m = append(m, f)
	}
	return m, nil
}

// Text returns the value for a table cell or a label: a string without its quotes, nothing for null, and
// anything else as JSON.
func (f Field) Text() string {
	var s string
	if json.Unmarshal(f.Value, &s) == nil {
		return s
	}
	return string(f.Value)
}

// Marshal returns v as compact JSON in which <, > and & stay readable. It panics if v cannot be encoded.
func Marshal(v any) json.RawMessage {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte{'\n'})
}
