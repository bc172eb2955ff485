package marked

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Lines is the text of an input with marks `like **this**`. It carries them back to what has no room for asterisks,
// such as a transcript with its times or a deck. Only its white space and the curl of its quotes may differ from the
// input's.
type Lines struct {
	name  string
	text  string      // without the asterisks
	marks []text.Span // in order, from the first that ends after done
	done  int
}

// ReadLines takes the content of a file, and its name for messages.
func ReadLines(name string, file []byte) (*Lines, error) {
	data, _, err := format.Decode(file, "")
	if bad, ok := errors.AsType[*format.EncodingError](err); ok { // --encoding is for the input
		return nil, format.At(name, bad.Line, errors.New("the text is not UTF-8; save the file as UTF-8"))
	}
	content := string(data)
	l := &Lines{name: name}
	var all strings.Builder
	number := 0
	for line := range splice.Lines(content) {
		number++
		unmarked, words, err := plain.Unmark(line.In(content))
		if err != nil {
			return nil, format.At(name, number, err)
		}
		for _, w := range words {
			if w.Emphasized {
				l.marks = append(l.marks, text.Span{Start: all.Len() + w.Start, End: all.Len() + w.End})
			}
		}
		all.WriteString(unmarked + "\n")
	}
	l.text = all.String()
	return l, nil
}

// take follows the lines through the next text of the input, and returns that text's marks.
func (l *Lines) take(s string) (marks []text.Span, err error) {
	for i := skipSpace(s, 0); i < len(s); i = skipSpace(s, i) {
		l.done = skipSpace(l.text, l.done)
		want, size := utf8.DecodeRuneInString(s[i:])
		got, ownSize := utf8.DecodeRuneInString(l.text[l.done:])
		if ownSize == 0 || straight(got) != straight(want) {
			return nil, l.mismatch(wordAt(s, i))
		}
		for len(l.marks) > 0 && l.marks[0].End <= l.done {
			l.marks = l.marks[1:]
		}
		if len(l.marks) > 0 && l.marks[0].Start <= l.done {
			marks = append(marks, text.Span{Start: i, End: i + size})
		}
		l.done += ownSize
		i += size
	}
	return marks, nil
}

func (l *Lines) end() error {
	if l.done = skipSpace(l.text, l.done); l.done < len(l.text) {
		return l.mismatch(wordAt("", 0))
	}
	return nil
}

func (l *Lines) mismatch(inInput string) error {
	line := min(1+strings.Count(l.text[:l.done], "\n"), strings.Count(l.text, "\n"))
	return format.At(l.name, line, fmt.Errorf("the marks have %s where the input has %s; "+
		"change only the ** here, and correct words in the input itself", wordAt(l.text, l.done), inInput))
}

// straight undoes the curling of quotes, which some editors do unasked.
func straight(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	}
	return r
}

func skipSpace(s string, offset int) int {
	return len(s) - len(strings.TrimLeftFunc(s[offset:], unicode.IsSpace))
}

// wordAt quotes what stands between the spaces around an offset.
func wordAt(s string, offset int) string {
	if offset == len(s) {
		return "no more words"
	}
	inWord := func(r rune) bool { return !unicode.IsSpace(r) }
	start := len(strings.TrimRightFunc(s[:offset], inWord))
	end := len(s) - len(strings.TrimLeftFunc(s[offset:], inWord))
	return fmt.Sprintf("%.40q", s[start:end])
}
