package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/salient/salient/internal/format"
)

// Valid checks a value. It forgives what Python writes for a missing number, which becomes null.
func Valid(value []byte) ([]byte, error) {
	values, depth := measure(value)
	if err := checkCount(values); err != nil {
		return nil, err
	}
	if depth > format.MaxDepth {
		return nil, format.ErrTooDeep
	}
	if json.Valid(value) {
		return value, nil
	}
	value = ReplaceNonFinite(value, func(string) string { return "null" })
	err := json.Unmarshal(value, new(json.RawMessage))
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("not valid JSON at byte %d of the record: %w", syntaxErr.Offset, err)
	}
	return value, err
}

// CheckSize returns a *format.LimitError if some JSON has too many values to be decoded at once.
func CheckSize(value []byte) error {
	if len(value) <= format.MaxValues {
		return nil
	}
	values, _ := measure(value)
	return checkCount(values)
}

func checkCount(values int) error {
	return format.CheckCount("the JSON", values, format.MaxValues, "values")
}

// measure returns about how many values some JSON has, and how deeply they nest.
func measure(value []byte) (values, depth int) {
	var n nesting
	values = 1
	for _, c := range value {
		n.step(c)
		depth = max(depth, n.depth)
		if !n.inString && (c == ',' || c == '[' || c == '{') {
			values++
		}
	}
	return values, depth
}

// ReplaceNonFinite returns a copy of some JSON in which each bare NaN or Infinity, as Python writes them, is replaced.
func ReplaceNonFinite(value []byte, with func(word string) string) []byte {
	return replaceOutsideStrings(value, func(rest []byte) (string, int) {
		for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
			if bytes.HasPrefix(rest, []byte(word)) {
				return with(word), len(word)
			}
		}
		return "", 0
	})
}

// replaceOutsideStrings returns a changed copy of some JSON. At each byte that is in no string, it asks replace how
// many bytes from there on to replace, if any, and with what.
func replaceOutsideStrings(value []byte, replace func(rest []byte) (with string, size int)) []byte {
	var n nesting
	out := make([]byte, 0, len(value))
	for len(value) > 0 {
		if !n.inString {
			if with, size := replace(value); size > 0 {
				out = append(out, with...)
				value = value[size:]
				continue
			}
		}
		n.step(value[0])
		out = append(out, value[0])
		value = value[1:]
	}
	return out
}

// nesting follows JSON a byte at a time, just far enough to know its strings and brackets. Unlike a parser it takes
// JSON that has a slip in it, or has not all come yet.
type nesting struct {
	depth    int
	inString bool
	escaped  bool
}

func (n *nesting) step(c byte) {
	switch {
	case n.escaped:
		n.escaped = false
	case c == '"':
		n.inString = !n.inString
	case n.inString:
		n.escaped = c == '\\'
	case c == '{' || c == '[':
		n.depth++
	case c == '}' || c == ']':
		n.depth--
	}
}

// isClosed reports whether no string or bracket is open.
func (n *nesting) isClosed() bool { return n.depth <= 0 && !n.inString }
