package whisper

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// value is a JSON value in a file that is known to be valid. The zero value stands for a missing one.
type value struct {
	raw    string
	offset int // in the file
}

type member struct {
	name string
	value
}

// object is the members of a JSON object, or the unnamed items of an array.
type object []member

func (v value) span() text.Span { return text.Span{Start: v.offset, End: v.offset + len(v.raw)} }

func (v value) is(opener byte) bool { return v.raw != "" && v.raw[0] == opener }

// members returns what an object or array holds, each with its place, which is why this is not json.Unmarshal.
func (v value) members() object {
	if !v.is('{') && !v.is('[') {
		return nil
	}
	var all object
	dec := json.NewDecoder(strings.NewReader(v.raw))
	_, _ = dec.Token() // neither this nor the calls below can fail on valid JSON
	var raw json.RawMessage
	for dec.More() {
		var m member
		if v.is('{') {
			name, _ := dec.Token()
			m.name, _ = name.(string)
		}
		_ = dec.Decode(&raw)
		end := int(dec.InputOffset())
		m.value = value{raw: v.raw[end-len(raw) : end], offset: v.offset + end - len(raw)}
		all = append(all, m)
	}
	return all
}

// get returns the value of a member.
func (o object) get(name string) value {
	for _, m := range o {
		if m.name == name {
			return m.value
		}
	}
	return value{}
}

// all returns the values at a path such as "results.*.alternatives.0", in which * stands for each item of an array.
func (o object) all(path string) []value {
	step, rest, goesOn := strings.Cut(path, ".")
	var found []value
	for i, m := range o {
		isItem := m.name == "" && (step == "*" || step == strconv.Itoa(i))
		switch {
		case step == "" || m.name != step && !isItem:
		case goesOn:
			found = append(found, m.members().all(rest)...)
		default:
			found = append(found, m.value)
		}
	}
	return found
}

// first returns the value at the first of the paths that leads to one. Null is none.
func (o object) first(paths ...string) value {
	for _, path := range paths {
		if found := o.all(path); len(found) > 0 && found[0].raw != "null" {
			return found[0]
		}
	}
	return value{}
}

// text returns a string's content, or a number as it is written.
func (v value) text() string {
	var s string
	if v.is('"') {
		_ = json.Unmarshal([]byte(v.raw), &s) // valid
	} else if _, err := strconv.ParseFloat(v.raw, 64); err == nil {
		s = v.raw
	}
	return s
}

// duration reads a number of units, "1.5s" or "00:00:01,500". Anything else, null above all, is unknown and not zero.
func (v value) duration(unit time.Duration) time.Duration {
	const longest = 500_000 * time.Hour // a few can be added without overflow
	written := v.text()
	if t, ok := caption.ParseTime(written); ok {
		return t
	}
	n, err := strconv.ParseFloat(strings.TrimSuffix(written, "s"), 64)
	if err != nil || !(n >= 0 && n*float64(unit) < float64(longest)) {
		return caption.Unknown
	}
	return time.Duration(n * float64(unit)).Round(time.Microsecond)
}

// set returns the edit that gives a member of the object v its value. A new member goes last, spaced like the
// first, so that it suits a compact file and an indented one.
func (v value) set(members object, name, raw string) splice.Edit {
	if old := members.get(name); old.raw != "" {
		return splice.Edit{Span: old.span(), With: raw}
	}
	first := members[0].offset - v.offset
	indent, colon := v.raw[1:strings.IndexByte(v.raw, '"')], v.raw[strings.LastIndexByte(v.raw[:first], ':'):first]
	if indent == "" {
		indent = colon[1:]
	}
	return splice.Insert(members[len(members)-1].span().End, ","+indent+`"`+name+`"`+colon+raw)
}

// withoutNaN makes valid JSON of the bare NaN or Infinity that Python writes for a missing time, keeping every offset.
func withoutNaN(file string) []byte {
	out := []byte(file)
	inString := false
	for i := 0; i < len(out); i++ {
		switch {
		case inString && out[i] == '\\':
			i++
		case out[i] == '"':
			inString = !inString
		case !inString && strings.HasPrefix(file[i:], "NaN"):
			copy(out[i:], "[ ]")
		case !inString && strings.HasPrefix(file[i:], "-Infinity"):
			i += copy(out[i:], "[       ]") - 1
		case !inString && strings.HasPrefix(file[i:], "Infinity"):
			copy(out[i:], "[      ]")
		}
	}
	return out
}
