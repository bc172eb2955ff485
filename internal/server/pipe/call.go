package pipe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/jsonl"
)

// progressInterval is as often as a bar is worth redrawing.
const progressInterval = 100 * time.Millisecond

// Call is one request of the parent's, and the way to tell it how the work goes. It is safe for concurrent use.
type Call struct {
	Records [][]byte // as they came, so that a slip in one spoils no other

	id      int64
	params  []byte
	session *session
	cancel  context.CancelFunc
	more    chan struct{}

	mu          sync.Mutex
	progressDue time.Time
}

// Params decodes the call's parameters.
func (c *Call) Params(into any) error {
	value, err := jsonl.Valid(c.params)
	if err == nil {
		err = json.Unmarshal(value, into)
	}
	if err != nil {
		return BadOption(fmt.Errorf("the call's parameters cannot be read: %w", err))
	}
	return nil
}

// Warn reports something that does not stop the work.
func (c *Call) Warn(message string) { c.send("warning", message) }

// Progress is how far a piece of long work has come.
type Progress struct {
	Label string `json:"label"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"` // 0 if unknown
	Unit  string `json:"unit"`  // empty where only the share means anything
	Note  string `json:"note"`
}

// Report sends the progress, unless some was sent a moment ago and this is not the last.
func (c *Call) Report(p Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := time.Now(); now.After(c.progressDue) || p.Done == p.Total {
		c.progressDue = now.Add(progressInterval)
		c.send("progress", p)
	}
}

// Part sends a part of a long answer, and waits until the parent asks for more.
func (c *Call) Part(ctx context.Context, part any) error {
	c.send("part", part)
	select {
	case <-c.more:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Call) send(member string, value any) {
	c.session.write(map[string]any{"id": c.id, member: value})
}

// failure is an error as it is sent.
type failure struct {
	Kind    string `json:"kind"` // option, input, not-found, cancelled or failed
	Message string `json:"message"`
}

type (
	optionError struct{ error }
	inputError  struct{ error }
)

func (e optionError) Unwrap() error { return e.error }
func (e inputError) Unwrap() error  { return e.error }

// BadOption blames an error on how the call was made.
func BadOption(err error) error { return optionError{err} }

// BadInput blames an error on a text or a file.
func BadInput(err error) error { return inputError{err} }

func describe(ctx context.Context, err error) failure {
	kind := "failed"
	switch {
	case ctx.Err() != nil:
		kind = "cancelled"
	case errors.Is(err, fs.ErrNotExist):
		kind = "not-found"
	case is[optionError](err), errors.Is(err, salient.ErrOption):
		kind = "option"
	case is[inputError](err), is[*format.Error](err):
		kind = "input"
	}
	return failure{Kind: kind, Message: err.Error()}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
