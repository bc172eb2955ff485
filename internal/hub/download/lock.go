package download

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lock waits until no other process or goroutine holds the lock file at path. The system releases the lock of a
// process that is killed. On a file system without locks, such as some clusters have, Lock returns at once.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o664))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, err
	}
	return func() { lock.Close() }, nil
}
