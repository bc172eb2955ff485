package server

import (
	_ "embed"
	"net/http"
	"strings"

	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/server/page"
)

//go:embed openapi.json
var openAPI []byte

// handler answers a request, or returns why not without having written anything.
type handler func(w http.ResponseWriter, r *http.Request) error

type route struct {
	method, path string
	public       bool // needs no token
	handle       handler
}

func (s *Server) routes() []route {
	routes := []route{
		{http.MethodPost, "/v1/token-classification", false, s.classifyTokens},
		{http.MethodGet, "/v1/info", false, s.info},
		{http.MethodGet, "/metrics", false, s.metrics.serve},
		{http.MethodGet, "/healthz", true, s.constant([]byte(`{"status":"ok"}` + "\n"))},
		{http.MethodGet, "/openapi.json", true, s.constant(openAPI)},
		{http.MethodGet, "/{$}", true, servePage},
		{http.MethodGet, "/static/{file}", true, servePage},
	}
	for _, job := range jobs.All {
		routes = append(routes, route{http.MethodPost, job.Route(), false, s.job(job)})
	}
	return routes
}

func (s *Server) router() handler {
	mux := http.NewServeMux()
	register := func(pattern string, h handler) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := h(w, r); err != nil {
				s.refuse(w, r, err)
			}
		})
	}
	for _, rt := range s.routes() {
		register(rt.path, func(w http.ResponseWriter, r *http.Request) error {
			if r.Method != rt.method && (r.Method != http.MethodHead || rt.method != http.MethodGet) {
				w.Header().Set("Allow", rt.method)
				return problemf(http.StatusMethodNotAllowed, "%s takes %s, not %.20s", strings.TrimSuffix(rt.path, "{$}"), rt.method, r.Method)
			}
			if !rt.public {
				if err := s.checkToken(w, r); err != nil {
					return err
				}
			}
			return rt.handle(w, r)
		})
	}
	register("/", notFound)
	return func(w http.ResponseWriter, r *http.Request) error {
		mux.ServeHTTP(w, r)
		return nil
	}
}

func (s *Server) constant(body []byte) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		s.send(w, http.StatusOK, jsonType, body)
		return nil
	}
}

func servePage(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("file")
	if name == "" {
		name = "index.html"
	}
	if !page.Serve(w, r, name) {
		return notFound(w, r)
	}
	return nil
}

func notFound(_ http.ResponseWriter, r *http.Request) error {
	var routes []string
	for _, job := range jobs.All {
		routes = append(routes, job.Route())
	}
	return problemf(http.StatusNotFound, "there is no route %.80q; the jobs are at %s, and /openapi.json lists the rest",
		r.URL.Path, strings.Join(routes, ", "))
}
