package model

import (
	"bytes"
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
const Version = 2

const formatName = "salient"

// shared stands for the part in the name of a tensor that all parts have alike.
const shared = "shared"

var errMetadata = errors.New("it is damaged (its metadata is unreadable); copy or train it again")

// File is a model as it is stored.
type File struct {
	Parts    []Part
	Checksum string
}

// NewFile joins parts into a file.
func NewFile(parts ...Part) File {
	f := File{Parts: parts}
	f.Checksum = checksum(f.flatten())
	return f
}

// Jobs lists the jobs that the file's heads serve, in order.
func (f File) Jobs() []text.Job {
	var jobs []text.Job
	for _, part := range f.Parts {
		for _, head := range part.Heads {
			jobs = append(jobs, head.Job)
		}
	}
	slices.Sort(jobs)
	return slices.Compact(jobs)
}

// Part returns the part of that name.
func (f File) Part(name string) (Part, bool) {
	i := slices.IndexFunc(f.Parts, func(p Part) bool { return p.Name == name })
	if i < 0 {
		return Part{}, false
	}
	return f.Parts[i], true
}

// Write writes the file.
func (f File) Write(w io.Writer) error {
	set, metadata := f.flatten()
	return writeWithChecksum(w, set, metadata)
}

func writeWithChecksum(w io.Writer, set tensors.Set, metadata map[string]string) error {
	metadata["checksum"] = checksum(set, metadata)
	return tensors.Write(w, set, metadata)
}

func (f File) flatten() (tensors.Set, map[string]string) {
	set := tensors.Set{}
	for _, part := range f.Parts {
		for name, array := range part.Tensors {
			owner := part.Name
			if f.allHave(name, array) {
				owner = shared
			}
			set[owner+"/"+name] = array
		}
	}
	return set, metadataOf(f.Parts)
}

func metadataOf(parts []Part) map[string]string {
	encoded, err := json.Marshal(parts)
	if err != nil {
		panic(err) // a recipe's settings are not JSON
	}
	return map[string]string{"format": formatName, "version": strconv.Itoa(Version), "parts": string(encoded)}
}

func (f File) allHave(name string, array tensors.Array) bool {
	differs := func(p Part) bool { return !reflect.DeepEqual(p.Tensors[name], array) }
	return len(f.Parts) > 1 && !slices.ContainsFunc(f.Parts, differs)
}

// Open reads a model file, or an ensemble's folder, and verifies its checksum.
func Open(path string) (f File, err error) {
	if IsFolder(path) {
		path = filepath.Join(path, mainFile)
	}
	err = tensors.Use(path, func(set tensors.Set, metadata map[string]string) error {
		for name, array := range set {
			array.Bytes = bytes.Clone(array.Bytes)
			set[name] = array
		}
		if f, err = verified(set, metadata); err != nil {
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
		return nil
	})
	if err != nil {
		return File{}, err
	}
	return f, f.locate(filepath.Dir(path))
}

// Parse is Open for a file in memory, of which the result keeps views.
func Parse(data []byte) (File, error) {
	set, metadata, err := tensors.Parse(data)
	if err != nil {
		return File{}, err
	}
	return verified(set, metadata)
}

func verified(set tensors.Set, metadata map[string]string) (File, error) {
	parts, err := readParts(metadata)
	switch {
	case err != nil:
		return File{}, err
	case checksum(set, metadata) != metadata["checksum"]:
		return File{}, errors.New("it is damaged (its checksum does not match); copy or train it again")
	case len(parts) == 0:
		return File{}, errMetadata
	}
	dealTensors(parts, set)
	return File{Parts: parts, Checksum: metadata["checksum"]}, nil
}

// readParts returns the parts without their tensors.
func readParts(metadata map[string]string) (parts []Part, err error) {
	version, err := strconv.Atoi(metadata["version"])
	switch {
	case metadata["format"] != formatName || err != nil:
		return nil, errors.New("it is a safetensors file, but not a Salient model; " +
			"'salient train' makes one from a pretrained encoder")
	case version > Version:
		return nil, fmt.Errorf("its format is version %d, and this Salient reads up to %d; install a newer Salient",
			version, Version)
	case version == 1:
		return migrateVersion1(metadata)
	}
	headless := func(p Part) bool { return len(p.Heads) == 0 }
	if json.Unmarshal([]byte(metadata["parts"]), &parts) != nil || slices.ContainsFunc(parts, headless) {
		return nil, errMetadata
	}
	return parts, nil
}

// dealTensors gives each part its own tensors and the shared ones.
func dealTensors(parts []Part, set tensors.Set) {
	for i := range parts {
		part := &parts[i]
		part.Tensors = tensors.Set{}
		for fullName, array := range set {
			owner, name, _ := strings.Cut(fullName, "/")
			if owner == part.Name || owner == shared {
				part.Tensors[name] = array
			}
		}
	}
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
