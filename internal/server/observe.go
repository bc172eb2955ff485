package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
)

// observe logs and counts each request, and answers for a handler that fails or panics.
func (s *Server) observe(next handler) http.Handler {
	return http.HandlerFunc(func(plain http.ResponseWriter, r *http.Request) {
		w := &recorder{ResponseWriter: plain}
		began := time.Now()
		s.metrics.inFlight.Inc()
		defer func() {
			if p := recover(); p != nil {
				s.refuse(w, r, fmt.Errorf("panic: %v\n%s", p, debug.Stack()))
			}
			s.logAndCount(w, r, time.Since(began))
			s.metrics.inFlight.Dec()
		}()
		if err := next(w, r); err != nil {
			s.refuse(w, r, err)
		}
	})
}

// logAndCount records nothing that a client wrote: not even the path, only the route that it matched.
func (s *Server) logAndCount(w *recorder, r *http.Request, took time.Duration) {
	route := routeOf(r)
	status := cmp.Or(w.status, http.StatusOK)
	level := slog.LevelInfo
	if r.Method == http.MethodGet && status < http.StatusBadRequest {
		level = slog.LevelDebug // probes, scrapes and the page's files
	}
	s.config.Log.LogAttrs(r.Context(), level, "request",
		slog.String("route", route),
		slog.Int("status", status),
		slog.Float64("ms", float64(took.Microseconds())/1000),
		slog.Int64("bytes_in", r.ContentLength),
		slog.Int("bytes_out", w.bytes),
		slog.String("client", r.RemoteAddr))
	s.metrics.duration.WithLabelValues(route).Observe(took.Seconds())
	s.metrics.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
}

func routeOf(r *http.Request) string {
	if r.Pattern == "" || r.Pattern == "/" {
		return "other"
	}
	return strings.TrimSuffix(r.Pattern, "{$}")
}

// recorder notes what a handler answers.
type recorder struct {
	http.ResponseWriter
	status, bytes int
}

func (w *recorder) WriteHeader(status int) {
	w.status = cmp.Or(w.status, status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *recorder) Write(p []byte) (int, error) {
	n, err := w.ResponseWriter.Write(p)
	w.bytes += n
	return n, err
}

// Unwrap lets http.ResponseController reach the connection's deadlines.
func (w *recorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }
