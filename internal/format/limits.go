package format

import (
	"bytes"
	"fmt"
	"io"
)

// Limit is a bound on the size of an input, in bytes.
type Limit int64

// The limits. Formats that stream, such as JSONL and CSV, have no limit on the file, only on each record.
const (
	MaxText     Limit = 20 << 20   // the text of one document
	MaxFile     Limit = 200 << 20  // a file that is read whole, such as a PDF; and one record of a stream
	MaxUnpacked Limit = 1000 << 20 // all that an archive, such as an xlsx file, unpacks to
)

// MaxDepth is how deeply elements, lists or braces may nest.
const MaxDepth = 500

// MaxColumns is how many cells a table's row may have. Excel has no more.
const MaxColumns = 16384

// LimitError says that an input is past a limit.
type LimitError struct {
	What  string // "the file", "the text"
	Limit Limit
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is larger than the limit of %v; split it into smaller parts", e.What, e.Limit)
}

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
