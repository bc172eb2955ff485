package format

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLineReader(t *testing.T) {
	lines := NewLineReader(iotest.OneByteReader(strings.NewReader("a\r\n\nb\rtoo long\nend")), 3)
	var got []string
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if TooLarge(err) {
			line = []byte("!")
		}
		got = append(got, string(line)+lines.Ending)
	}
	if want := []string{"a\r\n", "\n", "b\r", "!\n", "end"}; !slices.Equal(got, want) || lines.Number != 5 {
		t.Errorf("got %q, and %d lines", got, lines.Number)
	}
}

func TestSplitList(t *testing.T) {
	if got := SplitList(
		" sale, $1,000,,1,2-dichloroethane, new year,",
	); !slices.Equal(
		got,
		[]string{"sale", "$1,000", "1,2-dichloroethane", "new year"},
	) {
		t.Errorf("%q", got)
	}
}
