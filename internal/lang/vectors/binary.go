package vectors

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/salient/salient/internal/ml/tensors"
)

// readBinary reads word2vec's binary form: each word, a space, and its values as little-endian float32s. word2vec ends
// the values with a line break, and gensim does not.
func (t *Table) readBinary(ctx context.Context, in *bufio.Reader, count int) (*Table, error) {
	var values []float32
	for i := range count {
		if len(values) == 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			values = make([]float32, min(count-i, blockSize/4/t.width)*t.width) // the header may promise too much
		}
		row := values[:t.width]
		word, err := readRecord(row, in)
		if err != nil {
			return nil, fmt.Errorf("word %d of %d: %w", i+1, count, err)
		}
		t.add([]string{word}, row)
		values = values[t.width:]
	}
	switch rest, err := io.ReadAll(io.LimitReader(in, 16)); {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(rest)) > 0:
		return nil, fmt.Errorf("it goes on after the %d words that its first line promises; "+
			"download it again, or mend that line", count)
	}
	return t, nil
}

func readRecord(dst []float32, in *bufio.Reader) (word string, err error) {
	field, err := in.ReadSlice(' ')
	if err == nil {
		word = string(bytes.TrimLeft(field[:len(field)-1], "\n"))
		_, err = io.ReadFull(in, tensors.Of(dst).Bytes)
	}
	switch {
	case errors.Is(err, io.EOF):
		return "", io.ErrUnexpectedEOF
	case errors.Is(err, bufio.ErrBufferFull):
		return "", errLongLine
	case err == nil && slices.ContainsFunc(dst, func(v float32) bool { return !fitsFloat32(float64(v)) }):
		return "", fmt.Errorf("%.20q has a value that is no finite number, so the file is damaged", word)
	}
	return word, err
}
