package download

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// ErrChecksum says that a file's contents are not the expected ones.
var ErrChecksum = errors.New("wrong checksum")

// Checksum identifies a file's contents in lower-case hex: 64 digits are a SHA-256, and 40 are a Git blob id.
// The hub gives the first for large files and the second for small ones.
type Checksum string

// Valid reports whether c has one of the two forms. A valid checksum is safe to use as a file name.
func (c Checksum) Valid() bool {
	return (len(c) == 2*sha256.Size || len(c) == 2*sha1.Size) && strings.Trim(string(c), "0123456789abcdef") == ""
}

// Verify reads the file at path, and returns an error that wraps ErrChecksum if its contents differ.
func (c Checksum) Verify(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	h := sha256.New()
	if len(c) == 2*sha1.Size {
		info, err := f.Stat()
		if err != nil {
			return err
		}
		h = sha1.New()
		fmt.Fprintf(h, "blob %d\x00", info.Size())
	}
	if _, err := io.Copy(h, f); err != nil {
		return err
	}
	if got := hex.EncodeToString(h.Sum(nil)); got != string(c) {
		return fmt.Errorf("%w: got %s, want %s", ErrChecksum, got, c)
	}
	return nil
}
