// Package pipe lets a parent process make many calls at once over this one's standard input and output. It is the
// protocol alone, and knows nothing of jobs.
//
// Both sides write lines of JSON. The program begins with a [Hello]. A call is a header, then a line of parameters,
// and then as many lines of records as the header says:
//
//	{"id": 7, "method": "mark", "records": 1}
//	{"job": "emphasis", "options": {"top": 1}}
//	{"record": "Never stop learning"}
//
// Each reply has the call's id and one other member. Any number of "warning", "progress" and "part" come before one
// "result" or "error". Two headers stand alone: the method "more" asks a running call for its next part, and "cancel"
// stops it. The end of the input cancels every call, so the program does not outlive its parent.
package pipe

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/salient/salient/internal/format"
)

// Protocol is raised whenever a client that was written for the one before could misread a reply.
const Protocol = 1

// grace is how long cancelled calls have to wind up, as training does by saving its checkpoint.
const grace = 5 * time.Second

// Hello is the program's first line.
type Hello struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
	Cores    int    `json:"cores"` // by which a client sizes its batches
}

// Method answers a call. It runs beside the others.
type Method func(ctx context.Context, call *Call) (result any, err error)

type header struct {
	ID      int64
	Method  string
	Records int
}

// session is the link to one parent.
type session struct {
	methods map[string]Method
	running sync.Map // *Call, by id
	calls   sync.WaitGroup

	writing sync.Mutex
	out     io.Writer
}

// Serve answers calls until the input or the context ends. It fails only if the input does not follow the protocol.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string, methods map[string]Method) error {
	s := &session{methods: methods, out: out}
	s.write(Hello{Protocol: Protocol, Version: version, Cores: runtime.GOMAXPROCS(0)})

	ctx, cancel := context.WithCancel(ctx)
	err := s.listen(ctx, bufio.NewReaderSize(in, 1<<16))
	cancel()
	finished := make(chan struct{})
	go func() {
		s.calls.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-time.After(grace):
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *session) listen(ctx context.Context, in *bufio.Reader) error {
	for {
		line, err := in.ReadBytes('\n')
		if err != nil {
			return err
		}
		var h header
		if json.Unmarshal(line, &h) != nil || h.Method == "" {
			return fmt.Errorf("%.60q is not the header of a call; "+
				"to mark a stream of texts, pipe them to a job's own command", line)
		}
		if h.Method == "cancel" || h.Method == "more" {
			s.steer(h)
			continue
		}
		call := &Call{id: h.ID, session: s, more: make(chan struct{}, 1)}
		if call.params, err = in.ReadBytes('\n'); err != nil {
			return err
		}
		for range h.Records {
			record, err := in.ReadBytes('\n')
			if err != nil {
				return err
			}
			call.Records = append(call.Records, record)
		}
		s.start(ctx, h.Method, call)
	}
}

// steer passes a "cancel" or a "more" to its call, which may have ended meanwhile.
func (s *session) steer(h header) {
	found, ok := s.running.Load(h.ID)
	if !ok {
		return
	}
	call := found.(*Call)
	if h.Method == "cancel" {
		call.cancel()
		return
	}
	select {
	case call.more <- struct{}{}:
	default:
	}
}

func (s *session) start(ctx context.Context, method string, call *Call) {
	ctx, call.cancel = context.WithCancel(ctx)
	s.running.Store(call.id, call)
	s.calls.Go(func() {
		defer call.cancel()
		result, err := s.answer(ctx, method, call)
		s.running.Delete(call.id)
		if err != nil {
			call.send("error", describe(ctx, err))
		} else {
			call.send("result", result)
		}
	})
}

// answer keeps one call's panic from ending the others.
func (s *session) answer(ctx context.Context, name string, call *Call) (result any, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	method, ok := s.methods[name]
	if !ok {
		return nil, fmt.Errorf("there is no method %q", name)
	}
	return method(ctx, call)
}

// write can fail only once the parent has gone, and the end of the input then ends the session.
func (s *session) write(message any) {
	line := append(format.Marshal(message), '\n')
	s.writing.Lock()
	defer s.writing.Unlock()
	_, _ = s.out.Write(line)
}
