package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/salient/salient/text"
)

// Limit is a bound on the size of an input, in bytes.
type Limit int64

// The limits. Formats that stream, such as JSONL and CSV, have no limit on the file, only on each record.
const (
	MaxText     Limit = 20 << 20   // the text of one document
	MaxFile     Limit = 200 << 20  // a file that is read whole, such as a PDF; and one record of a stream
	MaxUnpacked Limit = 1000 << 20 // all that an archive, such as an xlsx file, unpacks to
)

// The limits on numbers of things. A word or a tag takes many times its bytes in memory, so a limit on bytes alone
// would let a small file of tiny ones take gigabytes.
const (
	MaxTokens  = 5_000_000 // words and signs in one text; MaxText bytes of prose have fewer
	MaxValues  = 5_000_000 // in one record of JSON
	MaxNodes   = 2_000_000 // tags, or pieces of prose between markup, in one document
	MaxLines   = 1_000_000 // in a file of captions or Markdown, or in one cell
	MaxColumns = 16384     // cells in a table's row; Excel has no more
	MaxDepth   = 500       // levels of elements, lists or braces
)

// LimitError says that an input is past a limit.
type LimitError struct {
	What  string // "the file", "the text"
	Limit Limit
	Units string // what Limit counts, in the plural, unless that is bytes
}

func (e *LimitError) Error() string {
	if e.Units != "" {
		return fmt.Sprintf("%s has more than the limit of %s %s; split it into smaller parts",
			e.What, Commas(int(e.Limit)), e.Units)
	}
	return fmt.Sprintf("%s is larger than the limit of %v; split it into smaller parts", e.What, e.Limit)
}

// TooLarge reports whether err is about a limit on size.
func TooLarge(err error) bool {
	_, ok := errors.AsType[*LimitError](err)
	return ok
}

// CheckCount returns a *LimitError about what, if it has more than limit of some units.
func CheckCount(what string, count, limit int, units string) error {
	if count > limit {
		return &LimitError{What: what, Limit: Limit(limit), Units: units}
	}
	return nil
}

// CheckText returns a *LimitError if s is too long for one document.
func CheckText(s string) error {
	if err := MaxText.Check("the text", len(s)); err != nil || len(s) <= MaxTokens {
		return err
	}
	return CheckCount("the text", CountTokens(s), MaxTokens, "words and signs")
}

// CountTokens counts the words and signs of s, a piece at a time so as not to hold them.
func CountTokens(s string) (count int) {
	const pieceSize = 64 << 10
	for len(s) > pieceSize {
		end := pieceSize
		if space := strings.LastIndexAny(s[:end], " \n"); space > 0 {
			end = space
		}
		count += len(text.Tokens(s[:end]))
		s = s[end:]
	}
	return count + len(text.Tokens(s))
}

// CheckSize returns a *LimitError if the record's text is too long, or its labels repeat too much of it.
func (r Record) CheckSize() error {
	if err := CheckText(r.Text); err != nil {
		return err
	}
	return MaxFile.Check("the text that the labels cover", r.LabelledBytes())
}

// LabelledBytes is how much text a writer repeats for the record's marks. Labels that overlap can make that many
// times the text.
func (r Record) LabelledBytes() (size int) {
	for _, w := range r.Words {
		size += w.End - w.Start
	}
	for _, p := range r.Phrases {
		size += p.End - p.Start
	}
	for _, link := range r.Relations {
		size += len(r.Phrases[link.From].Text) + len(r.Phrases[link.To].Text)
	}
	return size
}

// ErrTooWide says that a table's row has more cells than MaxColumns.
var ErrTooWide = fmt.Errorf("the row has more than the limit of %d columns; check --delimiter", MaxColumns)

// ErrTooDeep says that an input nests more deeply than MaxDepth.
var ErrTooDeep = fmt.Errorf("the input nests more deeply than the limit of %d levels", MaxDepth)

func (l Limit) String() string {
	if l < 1<<20 {
		return fmt.Sprintf("%d bytes", int64(l))
	}
	return fmt.Sprintf("%d MB", l>>20)
}

// Check returns a *LimitError about what, if size is past the limit.
func (l Limit) Check(what string, size int) error {
	if Limit(size) > l {
		return &LimitError{What: what, Limit: l}
	}
	return nil
}

// ReadAll reads the rest of the input, and stops with a *LimitError as soon as it is past the limit.
// Its errors name the file.
func (in Input) ReadAll(limit Limit) ([]byte, error) {
	if Limit(in.Size) > limit {
		return nil, At(in.Name, 0, &LimitError{What: "the file", Limit: limit})
	}
	var buf bytes.Buffer
	buf.Grow(int(in.Size) + bytes.MinRead)
	_, err := buf.ReadFrom(io.LimitReader(in.Reader, int64(limit)+1))
	if err == nil {
		err = limit.Check("the file", buf.Len())
	}
	if err != nil {
		return nil, At(in.Name, 0, err)
	}
	return buf.Bytes(), nil
}
