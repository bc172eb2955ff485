// Package download fetches files over HTTP so that they appear whole and verified, or not at all.
// It retries, resumes where an earlier attempt or run stopped, and gives up on a server that falls silent.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Client downloads files. Its zero value is ready, and it is safe for concurrent use.
type Client struct {
	// Token is sent as a bearer token to the scheme, host and port of the address asked for, and to no other
	// that a redirect leads to.
	Token string
	// Timeout is how long a server may stay silent before the attempt fails. Zero means 30 seconds.
	Timeout time.Duration
	// Pause is the wait before the first retry, and doubles with each further one. Zero means half a second.
	Pause time.Duration
	// Progress, if set, hears how many bytes of a file have arrived. total is 0 while it is unknown. The last call
	// for a file that arrives has done == total.
	Progress func(file string, done, total int64)
	// Waiting, if set, hears of each pause that a server has asked for.
	Waiting func(pause time.Duration)
}

// File is something to download.
type File struct {
	Name     string // for Progress
	URL      string
	Checksum Checksum
	Size     int64 // 0 if unknown
}

// Get downloads f to path. Until it is verified the data lies in path+".incomplete", where the next call finds it.
// Callers that may share a path hold a Lock.
func (c *Client) Get(ctx context.Context, f File, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial := path + ".incomplete"
	err := c.complete(ctx, f, partial)
	if errors.Is(err, ErrChecksum) {
		// The fault may lie in what an earlier run left, which is gone now.
		err = c.complete(ctx, f, partial)
	}
	if err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// complete brings the partial file to its full length, and removes it if its checksum is wrong.
func (c *Client) complete(ctx context.Context, f File, partial string) error {
	out, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	t := transfer{Client: c, file: f, out: out}
	if t.done, err = out.Seek(0, io.SeekEnd); err == nil {
		err = c.retry(ctx, t.attempt)
	}
	if err = errors.Join(err, out.Sync(), out.Close()); err == nil {
		err = f.Checksum.Verify(partial)
	}
	if errors.Is(err, ErrChecksum) || err != nil && t.done == 0 {
		os.Remove(partial)
	}
	if err == nil && c.Progress != nil && !t.finished {
		c.Progress(f.Name, t.done, t.done)
	}
	return err
}

// transfer is one file's download, over as many attempts as it takes.
type transfer struct {
	*Client
	file     File
	out      *os.File
	done     int64 // bytes in out
	furthest int64 // the most that done has been
	finished bool  // Progress has heard of the last byte
}

func (t *transfer) attempt(ctx context.Context, w *watchdog) error {
	if t.file.Size > 0 && t.done >= t.file.Size {
		return nil
	}
	t.furthest = max(t.furthest, t.done)
	resp, err := t.send(ctx, http.MethodGet, t.file.URL, t.done, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusOK: // also the answer of a server that cannot resume
		err = t.restart()
	case resp.StatusCode == http.StatusRequestedRangeNotSatisfiable && t.done > 0:
		return nil // everything is here, or else the checksum will tell
	case resp.StatusCode != http.StatusPartialContent:
		err = statusError(resp)
	case !strings.HasPrefix(resp.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", t.done)):
		if err = t.restart(); err == nil {
			err = transient{error: errors.New("the server sent another part of the file than was asked for")}
		}
	}
	if err != nil {
		return err
	}
	return t.receive(resp, w)
}

func (t *transfer) restart() error {
	t.done = 0
	return t.out.Truncate(0)
}

func (t *transfer) receive(resp *http.Response, w *watchdog) error {
	total := t.file.Size
	if total == 0 && resp.ContentLength > 0 {
		total = t.done + resp.ContentLength
	}
	buf := make([]byte, 1<<18)
	for {
		n, readErr := resp.Body.Read(buf)
		if total > 0 && t.done+int64(n) > total {
			return fmt.Errorf("%w: the server sent more than the file's %d bytes", ErrChecksum, total)
		}
		if _, err := t.out.WriteAt(buf[:n], t.done); err != nil {
			return err
		}
		t.done += int64(n)
		if n > 0 && t.Progress != nil {
			t.Progress(t.file.Name, t.done, total)
			t.finished = t.done == total
		}
		w.reset()
		if readErr == io.EOF {
			if t.done >= total {
				return nil
			}
			readErr = io.ErrUnexpectedEOF
		}
		if readErr != nil {
			err := fmt.Errorf("cut off after %d bytes: %w", t.done, readErr)
			return transient{error: err, advanced: t.done > t.furthest}
		}
	}
}
