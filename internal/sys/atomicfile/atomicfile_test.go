package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestFileIsWholeOrUnchanged(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.txt")
	write := func(s string, fault error) error {
		return Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, s)
			return errors.Join(err, fault)
		})
	}
	if err := write("first", nil); err != nil {
		t.Fatal(err)
	}
	fault := errors.New("stopped")
	if err := write(strings.Repeat("second", 1<<16), fault); !errors.Is(err, fault) {
		t.Fatalf("got %v, want %v", err, fault)
	}
	if got, _ := os.ReadFile(path); string(got) != "first" {
		t.Errorf("the file holds %.20q, want its old content", got)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %d files, want 1", len(entries))
	}
}

func TestErrorNamesTheUsersPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "out.txt")
	err := Write(path, func(io.Writer) error { return nil })
	if err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, want an error about %s", err, path)
	}
}

func TestAnOldFilesModeIsKeptAndHeeded(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes")
	}
	for mode, replaced := range map[os.FileMode]bool{0o640: true, 0o444: false} {
		path := filepath.Join(t.TempDir(), "out.txt")
		if err := errors.Join(os.WriteFile(path, []byte("old"), mode), os.Chmod(path, mode)); err != nil {
			t.Fatal(err)
		}
		writeErr := Write(path, func(io.Writer) error { return nil })
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if info.Mode() != mode || replaced != (info.Size() == 0) || replaced != (writeErr == nil) {
			t.Errorf("a file of mode %v now has %v and %d bytes; the error is %v", mode, info.Mode(), info.Size(), writeErr)
		}
	}
}
