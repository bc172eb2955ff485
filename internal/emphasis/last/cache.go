package last

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/sys/atomicfile"
)

const recordTensor = "record"

// cached is compute for the texts that the folder has no file for. Any other run may use those files, whatever
// its fold or its labels, as they are named after all that they depend on.
func (m *Models) cached(ctx context.Context, texts []Text, dir string) ([]record, error) {
	if dir == "" {
		return m.compute(ctx, texts)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	path := func(t Text) string {
		key := sha256.Sum256(fmt.Append(nil, m.Checksum(), t.Text, t.tokens))
		return filepath.Join(dir, fmt.Sprintf("%.16x.safetensors", key))
	}
	records := make([]record, len(texts))
	var missing []Text
	var places []int
	for i, t := range texts {
		records[i] = make(record, t.Len()*m.recordWidth())
		if t.Len() > 0 && records[i].read(path(t)) != nil {
			missing, places = append(missing, t), append(places, i)
		}
	}
	computed, err := m.compute(ctx, missing)
	if err != nil {
		return nil, err
	}
	for i, r := range computed {
		records[places[i]] = r
		if err := atomicfile.Write(path(missing[i]), r.write); err != nil {
			return nil, err
		}
	}
	return records, nil
}

func (r record) write(w io.Writer) error {
	return tensors.Write(w, tensors.Set{recordTensor: tensors.Of(r, len(r))}, nil)
}

func (r record) read(path string) error {
	return tensors.Use(path, func(set tensors.Set, _ map[string]string) error {
		array, err := set.Get(recordTensor, len(r))
		if err != nil {
			return err
		}
		return array.ReadFloats(r)
	})
}
