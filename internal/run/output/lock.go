package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// Lock keeps other runs from writing a path. It is a hidden file beside the path, which the system unlocks when its
// run ends in any way.
type Lock struct{ file *flock.Flock }

// TryLock locks path, or says that another run has it. It removes what a run that was killed there has left.
func TryLock(path string) (*Lock, error) { return tryLock(path, path) }

// tryLock locks the path of what goes by a name in messages.
func tryLock(path, name string) (*Lock, error) {
	if info, err := os.Stat(path); atomicfile.IsStream(path) && (err != nil || !info.IsDir()) {
		return &Lock{}, nil
	}
	lockPath := atomicfile.Sibling(path, ".lock")
	wasLeftBehind := exists(lockPath)
	file := flock.New(lockPath, flock.SetPermissions(0o644))
	locked, err := file.TryLock()
	if err != nil && !exists(lockPath) {
		return nil, atomicfile.CannotWrite(name, err)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("another user's run has locked %s; if it has ended, delete %s", name, lockPath)
	case err != nil: // the file system has no locks
		return &Lock{file}, nil //nolint:nilerr // to write unlocked is better than not to write
	case !locked || !stillAtItsPath(file):
		file.Close()
		return nil, fmt.Errorf("another run is writing %s; wait for it, or give -o another name", name)
	}
	if wasLeftBehind {
		atomicfile.Sweep(path)
	}
	return &Lock{file}, nil
}

// stillAtItsPath is false if the lock's last holder removed it between our opening it and our locking it.
func stillAtItsPath(file *flock.Flock) bool {
	held, err := file.Stat()
	current, currentErr := os.Stat(file.Path())
	return err == nil && currentErr == nil && os.SameFile(held, current)
}

// Release frees the path for other runs.
func (l *Lock) Release() {
	if l == nil || l.file == nil {
		return
	}
	removeErr := os.Remove(l.file.Path())
	l.file.Close()
	if removeErr != nil { // Windows removes no file that is open
		os.Remove(l.file.Path())
	}
	l.file = nil
}
