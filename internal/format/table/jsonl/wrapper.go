package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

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
		buffered := bufio.NewReaderSize(r, bufferSize)
		framing := detectFraming(buffered)
		head := readHead(buffered, framing)
		if start, found := listInHead(head, opts); found {
			fromList := io.MultiReader(bytes.NewReader(head[start:]), buffered)
			streamList(fromList, 1+countLines(head[:start]), opts)(yield)
			return
		}
		first := true
		for v, err := range framing.values(io.MultiReader(bytes.NewReader(head), buffered)) {
			var list *splitter
			if first && err == nil {
				list = unwrap(v, opts)
			}
			first = false
			if list == nil {
				if !yield(v, err) {
					return
				}
				continue
			}
			for record, err := range list.all {
				if !yield(record, err) {
					return
				}
			}
		}
	}
}

func countLines(data []byte) int { return bytes.Count(data, []byte("\n")) }

// readHead reads the object that the input starts with, if it does, up to longWrapper bytes of it.
func readHead(r *bufio.Reader, f framing) (head []byte) {
	var n nesting
	for len(head) < longWrapper {
		next, err := r.Peek(1)
		if err != nil { // the reader beneath will repeat it
			break
		}
		c := next[0]
		isNoObject := n.depth == 0 && c != '{' && c > ' '
		endsRecord := n.depth > 0 && c == '\n' && f == byLine
		if isNoObject || endsRecord {
			break
		}
		_, _ = r.Discard(1) // cannot fail: it is buffered
		head = append(head, c)
		n.step(c)
		if c == '}' && n.depth == 0 {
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
	for name, value := range gjson.ParseBytes(head).ForEach {
		if holdsText(name.Str, value, opts) {
			break
		}
		if holdsRecords(name.Str, value, opts) {
			return value.Index, true
		}
	}
	return 0, false
}

// streamList yields the records of the wrapper's list with which r starts, and then the values after the wrapper.
func streamList(r io.Reader, line int, opts format.ReadOptions) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		list := newSplitter(r, line)
		list.oneArray = true
		for v, err := range list.all {
			if !yield(v, err) || err != nil {
				return
			}
		}
		// With a member in place of those that are gone, the rest of the wrapper is an object again.
		rest := newSplitter(io.MultiReader(strings.NewReader(`{"":0`), list.r), list.line)
		first := true
		for v, err := range rest.all {
			if first && err == nil {
				first = false
				if lists, hasText := survey(v.Data, opts); len(lists) == 0 && !hasText {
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

// unwrap returns a splitter of the records of a wrapper, or nil for any other value.
func unwrap(v Value, opts format.ReadOptions) *splitter {
	data, err := Valid(v.Data)
	if err != nil {
		return nil
	}
	lists, hasText := survey(data, opts)
	if hasText || len(lists) != 1 {
		return nil
	}
	return newSplitter(strings.NewReader(lists[0].Raw), v.Line+countLines(data[:lists[0].Index]))
}

// survey returns an object's lists of records, and whether it has a text of its own.
func survey(value []byte, opts format.ReadOptions) (lists []gjson.Result, hasText bool) {
	object := gjson.ParseBytes(value)
	if !object.IsObject() {
		return nil, false
	}
	for name, member := range object.ForEach {
		hasText = hasText || holdsText(name.Str, member, opts)
		if holdsRecords(name.Str, member, opts) {
			lists = append(lists, member)
		}
	}
	return lists, hasText
}

// holdsText reports whether a member would be a record's text.
func holdsText(name string, value gjson.Result, opts format.ReadOptions) bool {
	return !value.IsArray() && columns.HasText([]string{name}, opts.TextField)
}

// holdsRecords reports whether a member is a list of objects that have a text, or a list named "texts".
func holdsRecords(name string, value gjson.Result, opts format.ReadOptions) bool {
	if !value.IsArray() {
		return false
	}
	if first := value.Get("0"); first.IsObject() {
		return columns.HasText(format.Members([]byte(first.Raw)).Names(), opts.TextField)
	}
	return name == "texts"
}
