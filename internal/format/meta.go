package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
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

// Names returns the members' names, in order.
func (m Meta) Names() []string {
	names := make([]string, len(m))
	for i, f := range m {
		names[i] = f.Name
	}
	return names
}

// Index returns the position of the first member of that name, or -1.
func (m Meta) Index(name string) int {
	return slices.IndexFunc(m, func(f Field) bool { return f.Name == name })
}

// Take removes the first member of that name and returns its value, or nil if there is none.
func (m *Meta) Take(name string) json.RawMessage {
	i := m.Index(name)
	if i < 0 {
		return nil
	}
	value := (*m)[i].Value
	*m = slices.Delete(*m, i, i+1)
	return value
}

// At returns the member at a path such as "data.text".
func (m Meta) At(path string) (Field, bool) {
	name, rest, isNested := strings.Cut(path, ".")
	i := m.Index(name)
	if i < 0 || name == "" {
		return Field{}, false
	}
	if !isNested {
		return m[i], true
	}
	inner, found := FieldsOf(m[i].Value).At(rest)
	inner.Name = path
	return inner, found
}

// ParseMeta splits a JSON object into its members, in order. No bytes give no members.
func ParseMeta(object json.RawMessage) (Meta, error) {
	if len(object) == 0 {
		return nil, nil
	}
	if !bytes.HasPrefix(bytes.TrimSpace(object), []byte("{")) || !json.Valid(object) {
		return nil, errors.New("not a JSON object")
	}
	return Members(object), nil
}

// FieldsOf is ParseMeta for a caller to whom anything but an object simply has no fields.
func FieldsOf(value json.RawMessage) Meta {
	fields, _ := ParseMeta(value)
	return fields
}

// Members returns copies of the members of a valid object, or of the elements of a valid list under their positions.
// Any other value has none.
func Members(value json.RawMessage) Meta {
	container := gjson.ParseBytes(value)
	if container.Type != gjson.JSON {
		return nil
	}
	var members Meta
	container.ForEach(func(key, member gjson.Result) bool {
		// Without the clone, a name would keep the whole container in memory.
		members = append(members, Field{Name: strings.Clone(key.String()), Value: []byte(member.Raw)})
		return true
	})
	return members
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
