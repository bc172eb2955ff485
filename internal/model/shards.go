package model

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/sys/atomicfile"
)

// A built-in model is kept in shards: a file for each part, and one for the tensors that they share. Git keeps every
// version of a file, and this way a backbone that is trained again costs it no more than that backbone.

// SaveShards writes the model's shards into a folder.
func (f File) SaveShards(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	all, _ := f.flatten()
	shards := map[string]tensors.Set{}
	for name, array := range all {
		owner, _, _ := strings.Cut(name, "/")
		if shards[owner] == nil {
			shards[owner] = tensors.Set{}
		}
		shards[owner][name] = array
	}
	for owner, set := range shards {
		parts := []Part{}
		if part, ok := f.Part(owner); ok {
			parts = append(parts, part)
		}
		err := atomicfile.Write(filepath.Join(dir, owner+".safetensors"), func(w io.Writer) error {
			return writeWithChecksum(w, set, metadataOf(parts))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// VerifyShard checks a shard against its checksum, which Trusted does not.
func VerifyShard(set tensors.Set, metadata map[string]string) error {
	if checksum(set, metadata) != metadata["checksum"] {
		return errors.New("the shard's checksum does not match")
	}
	return nil
}

// Trusted reads the shards of a model that is built into the program. It verifies none, since hashing them would take
// longer than the rest of start-up.
func Trusted(shards ...[]byte) (File, error) {
	var f File
	all, checksums := tensors.Set{}, map[string]string{}
	for i, shard := range shards {
		set, metadata, err := tensors.Parse(shard)
		if err != nil {
			return File{}, err
		}
		parts, err := readParts(metadata)
		if err != nil {
			return File{}, err
		}
		f.Parts = append(f.Parts, parts...)
		maps.Copy(all, set)
		f.Checksum = metadata["checksum"]
		checksums[strconv.Itoa(i)] = f.Checksum
	}
	if len(shards) > 1 {
		f.Checksum = checksum(nil, checksums)
	}
	dealTensors(f.Parts, all)
	return f, nil
}
