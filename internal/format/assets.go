package format

import (
	"fmt"
	"io/fs"
	"sync"
)

// Assets gives a writer the files that its options name, such as a theme with its fonts and pictures. The command
// line reads them from the disk, and the server only from the request. Nil has no files.
type Assets struct {
	// Open returns a file by its name. The error for one that is not there wraps fs.ErrNotExist.
	Open func(name string) ([]byte, error)
	// Admit hears how much memory a picture is about to take, and may refuse it. It may be nil.
	Admit func(bytes int64) error

	prepared sync.Map
}

// Read returns a file.
func (a *Assets) Read(name string) ([]byte, error) {
	if a == nil {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return a.Open(name)
}

// Reserve is how a writer asks Admit.
func (a *Assets) Reserve(bytes int64) error {
	if a == nil || a.Admit == nil {
		return nil
	}
	return a.Admit(bytes)
}

// Prepared returns what build makes of a run's assets. A folder has a new writer for each record, so the result is
// kept under the key, and a photograph is decoded only once.
func Prepared[T any](a *Assets, key string, build func() (T, error)) (T, error) {
	if a == nil {
		return build()
	}
	once, _ := a.prepared.LoadOrStore(key, sync.OnceValues(build))
	return once.(func() (T, error))()
}
