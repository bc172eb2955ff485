package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
)

// A wrapper is an object such as {"data": [...]}, which has no text and one list of records. Only its end shows that
// for sure, so a wrapper is read whole while it could still be one record, and streamed once it is longer than this.
const longWrapper = int(format.MaxText)

var errAfterList = errors.New("the object has a text or a second list after its long list of records, and those are " +
	"not read; save the records alone, as an array or as JSONL")

// records is Values, with the records of a wrapper in its place.
func records(r io.Reader, opts format.ReadOptions) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		buffered := bufio.NewReaderSize(r, 1<<16)
		multiline := spansLines(buffered)
		head := readHead(buffered, multiline)
		if start, found := listInHead(head, opts); found {
			rest := bufio.NewReader(io.MultiReader(bytes.NewReader(head[start:]), buffered))
			streamList(rest, 1+bytes.Count(head[:start], []byte("\n")), opts)(yield)
			return
		}
		first := true
		for v, err := range values(io.MultiReader(bytes.NewReader(head), buffered), multiline) {
			if !first || err != nil {
				if !yield(v, err) {
					return
				}
				continue
			}
			first = false
			for v := range unwrap(v, opts) {
				if !yield(v, nil) {
					return
				}
			}
		}
	}
}

// readHead reads the object that the input starts with, if it does, up to longWrapper bytes of it.
func readHead(r *bufio.Reader, multiline bool) (head []byte) {
	var s syntax
	for len(head) < longWrapper {
		next, err := r.Peek(1)
		if err != nil { // the reader beneath will repeat it
			break
		}
		c := next[0]
		if s.depth == 0 && c != '{' && c > ' ' || s.depth > 0 && c == '\n' && !multiline {
			break
		}
		_, _ = r.Discard(1) // cannot fail: it is buffered
		head = append(head, c)
		if s.step(c); c == '}' && s.depth == 0 {
			break
		}
	}
	return head
}

// listInHead returns where the list of records starts, if head is the beginning of a long wrapper.
func listInHead(head []byte, opts format.ReadOptions) (start int, found bool) {
	if len(head) < longWrapper {
		return 0, false
	}
	dec := json.NewDecoder(bytes.NewReader(head))
	_, err := dec.Token()
	for err == nil {
		var key json.Token
		key, err = dec.Token()
		name, _ := key.(string)
		field := format.Field{Name: name, Value: bytes.TrimLeft(head[dec.InputOffset():], space+":")}
		switch {
		case err != nil || len(field.Value) == 0 || holdsText(field, opts):
			return 0, false
		case holdsRecords(field, opts):
			return len(head) - len(field.Value), true
		}
		err = dec.Decode(new(json.RawMessage))
	}
	return 0, false
}

// streamList yields the records of the wrapper's list with which r starts, and then the values after the wrapper.
func streamList(r *bufio.Reader, line int, opts format.ReadOptions) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		list := &listReader{r: r}
		for v, err := range split(list, line) {
			if !yield(v, err) || err != nil {
				return
			}
		}
		// With a member in place of those that are gone, the rest of the wrapper is an object again.
		rest, first := bufio.NewReader(io.MultiReader(strings.NewReader(`{"":0`), r)), true
		for v, err := range split(rest, line+list.newlines) {
			if first && err == nil {
				first = false
				fields, _ := format.ParseMeta(v.Data) // the records are whole, whatever is wrong here
				if !slices.ContainsFunc(fields, func(f format.Field) bool { return holdsText(f, opts) || holdsRecords(f, opts) }) {
					continue
				}
				err = errAfterList
			}
			if !yield(v, err) || err != nil {
				return
			}
		}
	}
}

// listReader reads up to the end of the list with which r starts.
type listReader struct {
	r io.ByteReader
	syntax
	ended    bool
	newlines int
}

func (l *listReader) ReadByte() (byte, error) {
	if l.ended {
		return 0, io.EOF
	}
	c, err := l.r.ReadByte()
	if c == '\n' {
		l.newlines++
	}
	l.step(c)
	l.ended = l.depth == 0
	return c, err
}

// unwrap yields the records of a wrapper. Any other value is yielded itself.
func unwrap(v Value, opts format.ReadOptions) iter.Seq[Value] {
	itself := slices.Values([]Value{v})
	if CheckSize(v.Data) != nil {
		return itself
	}
	fields, err := format.ParseMeta(v.Data)
	if err != nil || slices.ContainsFunc(fields, func(f format.Field) bool { return holdsText(f, opts) }) {
		return itself
	}
	lists := slices.DeleteFunc(fields, func(f format.Field) bool { return !holdsRecords(f, opts) })
	if len(lists) != 1 {
		return itself
	}
	list := lists[0].Value
	line := v.Line + bytes.Count(v.Data[:bytes.Index(v.Data, list)], []byte("\n"))
	return func(yield func(Value) bool) {
		for v := range split(bytes.NewReader(list), line) { // cannot fail: ParseMeta has checked the list
			if !yield(v) {
				return
			}
		}
	}
}

// holdsText reports whether a field would be a record's text.
func holdsText(f format.Field, opts format.ReadOptions) bool {
	return f.Value[0] != '[' && columns.HasText([]string{f.Name}, opts.TextField)
}

// holdsRecords reports whether a field is a list of objects that have a text, or a list named "texts".
func holdsRecords(f format.Field, opts format.ReadOptions) bool {
	if f.Value[0] != '[' {
		return false
	}
	for first := range split(bytes.NewReader(f.Value), 1) {
		if fields, err := format.ParseMeta(first.Data); err == nil {
			return columns.HasText(names(fields), opts.TextField)
		}
		break
	}
	return f.Name == "texts"
}
