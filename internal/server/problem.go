package server

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/server/batch"
)

// statusHungUp is what logs and metrics show for a client that left before its answer, as nginx's do.
const statusHungUp = 499

const maxRetryAfter = 60 // seconds

// problem is an error that is worded for the client, with its status.
type problem struct {
	status int
	err    error
}

func (p *problem) Error() string { return p.err.Error() }
func (p *problem) Unwrap() error { return p.err }

func problemf(status int, message string, args ...any) error {
	return &problem{status, fmt.Errorf(message, args...)}
}

func badRequestf(message string, args ...any) error {
	return problemf(http.StatusBadRequest, message, args...)
}

// blameInput makes the client's problem of what a reader, the model or a writer said about its input.
func blameInput(err error) error {
	switch {
	case err == nil || is[*problem](err) || is[*batch.FullError](err) || errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, pipeline.ErrLanguage):
		return &problem{http.StatusUnprocessableEntity, err}
	case is[*format.LimitError](err):
		return &problem{http.StatusRequestEntityTooLarge, err}
	}
	return &problem{http.StatusBadRequest, err}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// refuse answers with an error. Only the server's own faults are logged, since the others may quote users' text.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	retryAfter := 1
	if full, ok := errors.AsType[*batch.FullError](err); ok {
		retryAfter = int(min(max(1, math.Ceil(full.Wait.Seconds())), maxRetryAfter))
		err = problemf(http.StatusServiceUnavailable, "the server is busy: %v; try again in %d s", full, retryAfter)
	}
	status, expected := statusOf(r, err)
	if !expected {
		s.config.Log.Error("a request failed", "route", routeOf(r), "error", err.Error())
		err = errors.New("the server failed on this request; its log says why")
	}
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", strconv.Itoa(retryAfter))
	}
	if status != http.StatusRequestTimeout {
		discardBody(w, r)
	}
	s.sendJSON(w, status, errorBody{Error: forClients(err.Error()), Code: format.CodeOf(err)})
}

// statusOf returns an error's status, and whether its message is meant for the client.
func statusOf(r *http.Request, err error) (status int, expected bool) {
	if p, ok := errors.AsType[*problem](err); ok {
		return p.status, true
	}
	if errors.Is(err, salient.ErrOption) {
		return http.StatusBadRequest, true
	}
	if r.Context().Err() != nil {
		return statusHungUp, true
	}
	return http.StatusInternalServerError, false
}

type errorBody struct {
	Error string `json:"error"`
	Code  string `json:"code,omitzero"`
}
