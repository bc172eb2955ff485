package server

import (
	"cmp"
	_ "embed"
	"net/http"
	"strings"

	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/server/page"
)

//go:embed openapi.json
var openAPI []byte

const healthy = `{"status":"ok"}` + "\n"

// handler answers a request, or returns why not without having written anything.
type handler func(w http.ResponseWriter, r *http.Request) error

type route struct {
	method, path string
	public       bool // needs no token
	handle       handler
}

func (s *Server) routes() []route {
	routes := []route{
		{method: http.MethodPost, path: "/v1/token-classification", handle: s.classifyTokens},
		{method: http.MethodGet, path: "/v1/info", handle: s.info},
		{method: http.MethodGet, path: "/metrics", handle: s.metrics.serve},
		{method: http.MethodGet, path: "/healthz", handle: s.constant([]byte(healthy)), public: true},
		{method: http.MethodGet, path: "/openapi.json", handle: s.constant(openAPI), public: true},
		{method: http.MethodGet, path: "/{$}", handle: servePage, public: true},
		{method: http.MethodGet, path: "/static/{file}", handle: servePage, public: true},
	}
	for _, job := range jobs.All {
		routes = append(routes, route{method: http.MethodPost, path: job.Route(), handle: s.job(job)})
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
		register(rt.path, s.withChecks(rt))
	}
	register("/", notFound)
	return func(w http.ResponseWriter, r *http.Request) error {
		mux.ServeHTTP(w, r)
		return nil
	}
}

// withChecks returns the route's handler behind the checks of the method and the token.
func (s *Server) withChecks(rt route) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		isHeadOfGet := r.Method == http.MethodHead && rt.method == http.MethodGet
		if r.Method != rt.method && !isHeadOfGet {
			w.Header().Set("Allow", rt.method)
			return problemf(http.StatusMethodNotAllowed, "%s takes %s, not %.20s", routeOf(r), rt.method, r.Method)
		}
		if !rt.public {
			if err := s.checkToken(w, r); err != nil {
				return err
			}
		}
		return rt.handle(w, r)
	}
}

func (s *Server) constant(body []byte) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		s.send(w, http.StatusOK, jsonType, body)
		return nil
	}
}

func servePage(w http.ResponseWriter, r *http.Request) error {
	if !page.Serve(w, r, cmp.Or(r.PathValue("file"), "index.html")) {
		return notFound(w, r)
	}
	return nil
}

func notFound(_ http.ResponseWriter, r *http.Request) error {
	var routes []string
	for _, job := range jobs.All {
		routes = append(routes, job.Route())
	}
	return problemf(http.StatusNotFound,
		"there is no route %.80q; the jobs are at %s, and /openapi.json lists the rest",
		r.URL.Path, strings.Join(routes, ", "))
}
