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
	// freeBytes of each body count against no budget, so that large requests cannot crowd out small ones.
	freeBytes = 64 << 10
	// largeBodies is how many bodies of the largest size the server holds at once.
	largeBodies = 4
	// linger is how long the rest of a refused body is listened to.
	linger = 2 * time.Second
)

// allowance returns the time that a client has to send or receive some bytes.
func (s *Server) allowance(bytes int) time.Duration {
	return s.config.Limits.Timeout + time.Duration(bytes)*time.Second/slowestRate
}

// readBody reads a request's whole body, and charges it to the account. Memory follows the bytes that have come,
// not those that were announced.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request, a *account) ([]byte, error) {
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, problemf(http.StatusUnsupportedMediaType, "the Content-Encoding %.20q is not read; send the body as it is, or upload a .gz file", coding)
	}
	if err := s.checkSize("the request", r.ContentLength); err != nil {
		return nil, err
	}
	conn, began := http.NewResponseController(w), time.Now()
	body := make([]byte, 0, 512)
	for {
		body = slices.Grow(body, 1)
		n, err := r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		if err := s.checkSize("the request", int64(len(body))); err != nil {
			return nil, err
		}
		if err := a.raiseTo(len(body)); err != nil {
			return nil, err
		}
		switch {
		case errors.Is(err, io.EOF):
			return body, conn.SetReadDeadline(time.Time{})
		case errors.Is(err, os.ErrDeadlineExceeded):
			w.Header().Set("Connection", "close")
			return nil, problemf(http.StatusRequestTimeout, "the request came too slowly: a client has %v, and a second more for every %d KB; --timeout gives it longer",
				s.config.Limits.Timeout, slowestRate>>10)
		case err != nil:
			return nil, badRequestf("the request broke off after %d bytes: %w", len(body), err)
		}
		if err := conn.SetReadDeadline(began.Add(s.allowance(len(body)))); err != nil {
			return nil, err
		}
	}
}

func (s *Server) checkSize(what string, size int64) error {
	if limit := s.config.Limits.Body; size > int64(limit) {
		return problemf(http.StatusRequestEntityTooLarge, "%s is larger than the limit of %v; send it in parts, or start the server with a larger --max-body", what, limit)
	}
	return nil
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
func (s *Server) send(w http.ResponseWriter, status int, mediaType string, body []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	conn, began, sent := http.NewResponseController(w), time.Now(), 0
	for {
		end := min(sent+slowestRate, len(body))
		_ = conn.SetWriteDeadline(began.Add(s.allowance(end)))
		if _, err := w.Write(body[sent:end]); err != nil || end == len(body) {
			return
		}
		sent = end
	}
}

func (s *Server) sendJSON(w http.ResponseWriter, status int, value any) {
	s.send(w, status, jsonType, append(format.Marshal(value), '\n'))
}
