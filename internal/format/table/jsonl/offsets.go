package jsonl

import (
	"bytes"
	"slices"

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
	var s syntax
	out := make([]byte, 0, len(list))
	for i := 0; i < len(list); i++ {
		if s.step(list[i]); list[i] == '.' && !s.inString {
			if rest := bytes.TrimLeft(list[i+1:], "0"); bytes.IndexAny(rest[:1], ",]}"+space) == 0 {
				i = len(list) - len(rest) - 1
				continue
			}
		}
		out = append(out, list[i])
	}
	return out
}
