package model

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/text"
)

// Version is the newest version of the format, and the one that is written.
const Version = 1

const formatName = "salient"

// File is a model's parts, one for each job that it serves.
type File struct {
	Parts    map[text.Job]Part
	Checksum string
}

// shared stands for the job in the name of a tensor that all parts have alike.
const shared = "shared"

// NewFile joins parts into a file.
func NewFile(parts map[text.Job]Part) File {
	f := File{Parts: parts}
	f.Checksum = checksum(f.flatten())
	return f
}

// Jobs lists the jobs in order.
func (f File) Jobs() []text.Job { return slices.Sorted(maps.Keys(f.Parts)) }

// Write writes the file.
func (f File) Write(w io.Writer) error {
	set, metadata := f.flatten()
	metadata["checksum"] = checksum(set, metadata)
	return tensors.Write(w, set, metadata)
}

func (f File) flatten() (tensors.Set, map[string]string) {
	set, metadata := tensors.Set{}, map[string]string{"format": formatName, "version": strconv.Itoa(Version)}
	var jobs []string
	for _, job := range f.Jobs() {
		part := f.Parts[job]
		labels, _ := json.Marshal(part.Labels) // strings always encode
		jobs = append(jobs, string(job))
		metadata[string(job)+".recipe"] = part.Recipe
		metadata[string(job)+".labels"] = string(labels)
		metadata[string(job)+".settings"] = string(part.Settings)
		for key, field := range part.optional() {
			if value, _ := json.Marshal(field); string(value) != "null" {
				metadata[string(job)+key] = string(value)
			}
		}
		for name, array := range part.Tensors {
			owner := string(job)
			if f.allHave(name, array) {
				owner = shared
			}
			set[owner+"/"+name] = array
		}
	}
	metadata["jobs"] = strings.Join(jobs, ",")
	return set, metadata
}

func (f File) allHave(name string, array tensors.Array) bool {
	if len(f.Parts) < 2 {
		return false
	}
	for _, part := range f.Parts {
		if !reflect.DeepEqual(part.Tensors[name], array) {
			return false
		}
	}
	return true
}

// Open reads a model file, or an ensemble's folder, and verifies its checksum.
func Open(path string) (f File, err error) {
	if IsFolder(path) {
		path = filepath.Join(path, mainFile)
	}
	err = tensors.Use(path, func(set tensors.Set, metadata map[string]string) error {
		if _, err := unflatten(set, metadata); err != nil {
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
		if checksum(set, metadata) != metadata["checksum"] {
			return fmt.Errorf("cannot read %s: it is damaged (its checksum does not match); copy or train it again", path)
		}
		for name, array := range set {
			array.Bytes = bytes.Clone(array.Bytes)
			set[name] = array
		}
		f, err = unflatten(set, metadata)
		return err
	})
	if err != nil {
		return File{}, err
	}
	return f, f.locate(filepath.Dir(path))
}

// Trusted reads a model that is built into the program. Hashing it would take longer than the rest of start-up.
func Trusted(data []byte) (File, error) {
	set, metadata, err := tensors.Parse(data)
	if err != nil {
		return File{}, err
	}
	return unflatten(set, metadata)
}

func unflatten(set tensors.Set, metadata map[string]string) (File, error) {
	version, err := strconv.Atoi(metadata["version"])
	if metadata["format"] != formatName || err != nil {
		return File{}, errors.New("it is a safetensors file, but not a Salient model; 'salient train' makes one from a pretrained encoder")
	}
	if version > Version {
		return File{}, fmt.Errorf("its format is version %d, and this Salient reads up to %d; install a newer Salient", version, Version)
	}
	f := File{Parts: map[text.Job]Part{}, Checksum: metadata["checksum"]}
	for job := range strings.SplitSeq(metadata["jobs"], ",") {
		part := Part{Recipe: metadata[job+".recipe"], Settings: json.RawMessage(metadata[job+".settings"]), Tensors: tensors.Set{}}
		err := json.Unmarshal([]byte(metadata[job+".labels"]), &part.Labels)
		for key, field := range part.optional() {
			err = cmp.Or(err, json.Unmarshal([]byte(cmp.Or(metadata[job+key], "null")), field))
		}
		if err != nil {
			return File{}, errors.New("it is damaged (its metadata is unreadable); copy or train it again")
		}
		for name, array := range set {
			if owner, rest, _ := strings.Cut(name, "/"); owner == job || owner == shared {
				part.Tensors[rest] = array
			}
		}
		f.Parts[text.Job(job)] = part
	}
	return f, nil
}

// checksum covers everything but itself, in an order that does not depend on the file's layout.
func checksum(set tensors.Set, metadata map[string]string) string {
	h := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key != "checksum" {
			fmt.Fprintf(h, "%s\x00%s\x00", key, metadata[key])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		fmt.Fprintf(h, "%s\x00%v\x00%v\x00", name, set[name].Type, set[name].Shape)
		h.Write(set[name].Bytes)
	}
	return fmt.Sprintf("sha256:%x", h.Sum(nil))
}
