package train

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"

	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/sys/atomicfile"
)

const (
	checkpointVersion = 2
	originTensor      = "origin"
)

// header is a checkpoint's metadata, as JSON under the key "checkpoint".
type header struct {
	Version     int    `json:"version"`
	Fingerprint string `json:"fingerprint"`
	Checksum    uint32 `json:"crc32"`
	position
}

// state calls visit with everything that a checkpoint holds, and returns the checksum of what it then is.
func (a *adamW) state(visit func(name string, values []float32)) (checksum uint32) {
	for i, p := range a.params {
		all := [][]float32{p.Data, a.mean[i], a.square[i]}
		if a.kept != nil {
			all = append(all, a.kept[i])
		}
		for j, values := range all {
			visit(p.Name+[]string{"", ":mean", ":square", ":best"}[j], values)
			checksum = crc32.Update(checksum, crc32.IEEETable, tensors.Of(values).Bytes)
		}
	}
	return checksum
}

func (p Plan) save(a *adamW, at position) error {
	if p.Checkpoint == "" {
		return nil
	}
	set := tensors.Set{}
	checksum := a.state(func(name string, values []float32) { set[name] = tensors.Of(values, len(values)) })
	if p.Origin != nil {
		set[originTensor] = tensors.Of(p.Origin, len(p.Origin))
	}
	encoded, err := json.Marshal(header{checkpointVersion, p.Fingerprint, checksum, at})
	if err != nil {
		return err
	}
	return atomicfile.Write(p.Checkpoint, func(w io.Writer) error {
		return tensors.Write(w, set, map[string]string{"checkpoint": string(encoded)})
	})
}

// Peek returns the Fingerprint and the Origin of the plan that wrote a checkpoint. Both are empty if the file is
// missing or unreadable; Run then says why.
func Peek(checkpoint string) (fingerprint string, origin []byte) {
	var h header
	err := tensors.Use(checkpoint, func(set tensors.Set, metadata map[string]string) error {
		origin = bytes.Clone(set[originTensor].Bytes)
		return json.Unmarshal([]byte(metadata["checkpoint"]), &h)
	})
	if err != nil {
		return "", nil
	}
	return h.Fingerprint, origin
}

// resume loads the checkpoint if there is one.
func (p Plan) resume(a *adamW) (position, error) {
	if p.Checkpoint == "" {
		return position{}, nil
	}
	var h header
	err := tensors.Use(p.Checkpoint, func(set tensors.Set, metadata map[string]string) (err error) {
		switch {
		case json.Unmarshal([]byte(metadata["checkpoint"]), &h) != nil:
			return errors.New("it is not a checkpoint")
		case h.Version > checkpointVersion:
			return fmt.Errorf("it is of version %d, from a newer Salient that can resume it", h.Version)
		case h.Fingerprint != p.Fingerprint:
			return errors.New("it is of a run with other data or settings, which the earlier command would resume")
		}
		checksum := a.state(func(name string, values []float32) {
			var stored tensors.Array
			if err == nil {
				stored, err = set.Get(name, len(values))
			}
			if err == nil {
				err = stored.ReadFloats(values)
			}
		})
		if err == nil && checksum != h.Checksum {
			err = errors.New("it is damaged")
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return position{}, fmt.Errorf("cannot resume from %s: %w; delete it to start afresh", p.Checkpoint, err)
	}
	return h.position, nil
}
