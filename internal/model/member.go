package model

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/sys/atomicfile"
)

// mainFile is the file in an ensemble's folder that lists the members.
const mainFile = "model.safetensors"

// Member is one model of an ensemble. It has a file of its own, which is read only while it is used.
type Member struct {
	File     string `json:"file"`
	Checksum string `json:"checksum"`

	dir string
	set tensors.Set // if it has no file yet
}

// NewMember keeps tensors as a file in dir, or in memory if dir is "".
func NewMember(dir, file string, set tensors.Set) (Member, error) {
	m := Member{File: file, Checksum: checksum(set, nil), set: set}
	if dir == "" {
		return m, nil
	}
	return Member{File: file, Checksum: m.Checksum, dir: dir}, m.copyTo(dir)
}

// MemberOf returns a member that is part of a larger file.
func MemberOf(set tensors.Set) Member { return Member{set: set} }

// FindMember returns what NewMember kept in dir, if it is there and whole.
func FindMember(dir, file string) (m Member, ok bool) {
	m = Member{File: file, dir: dir}
	if dir == "" {
		return m, false
	}
	err := tensors.Use(filepath.Join(dir, file), func(set tensors.Set, metadata map[string]string) error {
		m.Checksum = metadata["checksum"]
		return m.verify(set)
	})
	return m, err == nil
}

// Use lends the member's tensors to use, which must keep no view of them.
func (m Member) Use(use func(tensors.Set) error) error {
	if m.set != nil {
		return use(m.set)
	}
	return tensors.Use(filepath.Join(m.dir, m.File), func(set tensors.Set, _ map[string]string) error {
		if err := m.verify(set); err != nil {
			return err
		}
		return use(set)
	})
}

func (m Member) verify(set tensors.Set) error {
	if checksum(set, nil) != m.Checksum {
		return fmt.Errorf("%s is damaged (its checksum does not match); copy the model's folder again",
			filepath.Join(m.dir, m.File))
	}
	return nil
}

func (m Member) copyTo(dir string) error {
	return m.Use(func(set tensors.Set) error {
		return atomicfile.Write(filepath.Join(dir, m.File), func(w io.Writer) error {
			return tensors.Write(w, set, map[string]string{"checksum": m.Checksum})
		})
	})
}

// IsFolder reports whether path is the folder of an ensemble. That of a pretrained encoder has a file of the same name.
func IsFolder(path string) bool {
	return tensors.Use(filepath.Join(path, mainFile), func(_ tensors.Set, metadata map[string]string) error {
		if metadata["format"] != formatName {
			return fs.ErrInvalid
		}
		return nil
	}) == nil
}

// locate points the members at their files.
func (f File) locate(dir string) error {
	dir, err := filepath.Abs(dir)
	for _, part := range f.Parts {
		for i, m := range part.Members {
			if _, missing := os.Stat(filepath.Join(dir, m.File)); missing != nil || filepath.Base(m.File) != m.File {
				return fmt.Errorf("the ensemble in %s lacks its member %s; copy the whole folder", dir, m.File)
			}
			part.Members[i].dir = dir
		}
	}
	return err
}

// Save writes the model whole or not at all: as a file, or if it has members, as a folder.
func (f File) Save(path string) error {
	var members []Member
	for _, part := range f.Parts {
		members = append(members, part.Members...)
	}
	if len(members) == 0 {
		return atomicfile.Write(path, f.Write)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write the ensemble to %s, which exists; remove it, or give another name", path)
	}
	scratch, err := os.MkdirTemp(filepath.Dir(filepath.Clean(path)), ".salient-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "model") // the scratch folder itself is private to its owner
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for _, m := range members {
		if err := m.copyTo(dir); err != nil {
			return err
		}
	}
	if err := atomicfile.Write(filepath.Join(dir, mainFile), f.Write); err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) { // a folder cannot be renamed over a file
		return err
	}
	return os.Rename(dir, path)
}
