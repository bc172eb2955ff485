package server

import (
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salient/salient/internal/format"
)

const (
	jsonType = "application/json"

	// slowestRate, in bytes a second, is what a client must keep up once Limits.Timeout has passed.
	slowestRate = 32 << 10
	// linger is how long the rest of a refused body is listened to.
	linger = 2 * time.Second
)

// allowance returns the time that a client has to send or receive some bytes.
func (s *Server) allowance(bytes int) time.Duration {
	return s.config.Limits.Timeout + time.Duration(bytes)*time.Second/slowestRate
}

// readBody reads a request's whole body, and charges it to its account. Memory follows the bytes that have come,
// not those that were announced.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request, req *request) ([]byte, error) {
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, problemf(http.StatusUnsupportedMediaType,
			"the Content-Encoding %.20q is not read; send the body as it is, or upload a .gz file", coding)
	}
	if err := req.limits.checkSize("the request", r.ContentLength); err != nil {
		return nil, err
	}
	conn := http.NewResponseController(w)
	began := time.Now()
	body := make([]byte, 0, 512)
	for {
		body = slices.Grow(body, 1)
		n, err := r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		if err := req.admitInput("the request", int64(len(body))); err != nil {
			return nil, err
		}
		switch {
		case errors.Is(err, io.EOF):
			return body, conn.SetReadDeadline(time.Time{})
		case errors.Is(err, os.ErrDeadlineExceeded):
			w.Header().Set("Connection", "close")
			return nil, problemf(http.StatusRequestTimeout, "the request came too slowly: a client has %v, "+
				"and a second more for every %d KB; whoever runs the server can give it longer",
				s.config.Limits.Timeout, slowestRate>>10)
		case err != nil:
			return nil, badRequestf("the request broke off after %d bytes: %w", len(body), err)
		}
		if err := conn.SetReadDeadline(began.Add(s.allowance(len(body)))); err != nil {
			return nil, err
		}
	}
}

// discardBody lets a client finish sending what was refused. Many read no answer until they have, and would
// report a broken pipe instead of the reason.
func discardBody(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength == 0 || r.Header.Get("Expect") != "" {
		return
	}
	if http.NewResponseController(w).SetReadDeadline(time.Now().Add(linger)) == nil {
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			w.Header().Set("Connection", "close")
		}
	}
}

// send answers with a whole body. It can fail only for a client that has gone or stalled, and nobody is left to tell.
func (s *Server) send(w http.ResponseWriter, status int, mediaType string, body ...[]byte) {
	size := 0
	for _, chunk := range body {
		size += len(chunk)
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(size))
	w.WriteHeader(status)
	conn := http.NewResponseController(w)
	began := time.Now()
	sent := 0
	_ = conn.SetWriteDeadline(began.Add(s.allowance(0)))
	for _, chunk := range body {
		for part := range slices.Chunk(chunk, slowestRate) {
			sent += len(part)
			_ = conn.SetWriteDeadline(began.Add(s.allowance(sent)))
			if _, err := w.Write(part); err != nil {
				return
			}
		}
	}
}

func (s *Server) sendJSON(w http.ResponseWriter, status int, value any) {
	s.send(w, status, jsonType, append(format.Marshal(value), '\n'))
}
