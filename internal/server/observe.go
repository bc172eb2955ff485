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

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics take no label from a request, so no client can make them grow.
type metrics struct {
	handler  http.Handler
	requests *prometheus.CounterVec
	duration *prometheus.HistogramVec
	inFlight prometheus.Gauge
	batches  *prometheus.HistogramVec
	busy     *prometheus.CounterVec
}

func newMetrics(waiting func() int) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "salient_queue_length", Help: "Requests that wait for a model."},
		func() float64 { return float64(waiting()) })
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "salient_requests_total", Help: "Requests that have ended.",
		}, []string{"route", "status"}),
		duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "salient_request_duration_seconds", Help: "Time from a request's headers to the end of its answer.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60},
		}, []string{"route"}),
		inFlight: with.NewGauge(prometheus.GaugeOpts{Name: "salient_requests_in_flight", Help: "Requests that have not ended."}),
		batches: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "salient_batch_texts", Help: "Texts in each batch that a model was given.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 11),
		}, []string{"job", "model"}),
		busy: with.NewCounterVec(prometheus.CounterOpts{
			Name: "salient_model_seconds_total", Help: "Time that batches spent in a model.",
		}, []string{"job", "model"}),
	}
}

func (m *metrics) serve(w http.ResponseWriter, r *http.Request) error {
	m.handler.ServeHTTP(w, r)
	return nil
}

// observe logs and counts each request, and answers for a handler that fails or panics. The log holds nothing
// that a client wrote: not even the path, only the route that it matched.
func (s *Server) observe(next handler) http.Handler {
	return http.HandlerFunc(func(plain http.ResponseWriter, r *http.Request) {
		w, began := &recorder{ResponseWriter: plain}, time.Now()
		s.metrics.inFlight.Inc()
		defer func() {
			if p := recover(); p != nil {
				s.refuse(w, r, fmt.Errorf("panic: %v\n%s", p, debug.Stack()))
			}
			route, status, took := routeOf(r), cmp.Or(w.status, http.StatusOK), time.Since(began)
			level := slog.LevelInfo
			if r.Method == http.MethodGet && status < http.StatusBadRequest {
				level = slog.LevelDebug // probes, scrapes and the page's files
			}
			s.config.Log.LogAttrs(r.Context(), level, "request",
				slog.String("route", route), slog.Int("status", status), slog.Float64("ms", float64(took.Microseconds())/1000),
				slog.Int64("bytes_in", r.ContentLength), slog.Int("bytes_out", w.bytes), slog.String("client", r.RemoteAddr))
			s.metrics.duration.WithLabelValues(route).Observe(took.Seconds())
			s.metrics.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
			s.metrics.inFlight.Dec()
		}()
		if err := next(w, r); err != nil {
			s.refuse(w, r, err)
		}
	})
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
