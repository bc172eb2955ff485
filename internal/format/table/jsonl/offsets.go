package jsonl

import (
	"bytes"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// makeOffsetsWhole turns 8.0 into 8 in the fields of labels. Data frames and R write whole numbers so.
func makeOffsetsWhole(fields format.Meta) {
	for i, f := range fields {
		isLabels := slices.Contains(spanFields[:], f.Name) ||
			slices.Contains([]string{"words", "marked", "relations", "summary", "keywords"}, f.Name)
		if isLabels && isSpanList(f.Value) {
			fields[i].Value = withoutZeroFractions(f.Value)
		}
	}
}

func withoutZeroFractions(list []byte) []byte {
	return replaceOutsideStrings(list, func(rest []byte) (string, int) {
		if rest[0] != '.' {
			return "", 0
		}
		after := bytes.TrimLeft(rest[1:], "0")
		if strings.IndexByte(",]}"+space, after[0]) < 0 { // the list's bracket is still to come
			return "", 0
		}
		return "", len(rest) - len(after)
	})
}
