package whisper

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/table/jsonl"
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

// members returns what an object or array holds, each with its place in the file.
func (v value) members() object {
	if !v.is('{') && !v.is('[') {
		return nil
	}
	var all object
	for key, found := range gjson.Parse(v.raw).ForEach {
		all = append(all, member{name: key.Str, value: value{raw: found.Raw, offset: v.offset + found.Index}})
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
	switch parsed := gjson.Parse(v.raw); parsed.Type {
	case gjson.String:
		return parsed.Str
	case gjson.Number:
		return v.raw
	}
	return ""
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
	indent := v.raw[1:strings.IndexByte(v.raw, '"')]
	colon := v.raw[strings.LastIndexByte(v.raw[:first], ':'):first]
	if indent == "" {
		indent = colon[1:]
	}
	return splice.Insert(members[len(members)-1].span().End, ","+indent+`"`+name+`"`+colon+raw)
}

// withoutNaN makes valid JSON of the bare NaN or Infinity that Python writes for a missing time. Each becomes an empty
// list of its own length, which keeps every offset.
func withoutNaN(file string) []byte {
	return jsonl.ReplaceNonFinite([]byte(file), func(word string) string {
		return "[" + strings.Repeat(" ", len(word)-len("[]")) + "]"
	})
}
