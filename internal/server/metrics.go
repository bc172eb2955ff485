package server

import (
	"net/http"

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
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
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
		inFlight: with.NewGauge(prometheus.GaugeOpts{
			Name: "salient_requests_in_flight", Help: "Requests that have not ended.",
		}),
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
