package server

import (
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"testing"
)

const hello = `{"text":"Hello"}`

func everywhere(l net.Listener) net.Listener { return disguised{l} }

func TestOnLoopbackOnlyLocalNamesAreAnswered(t *testing.T) {
	s := start(t, Config{Hosts: []string{"Salient.example"}})
	known := []string{"localhost", "LOCALHOST.:80", "app.localhost", "127.0.0.1:1", "[::1]:8080", "salient.example:443"}
	for _, host := range known {
		s.get("/healthz", "Host: "+host).want(http.StatusOK)
	}
	for _, host := range []string{"other.example", "localhost.example", "127.0.0.1.example:8080"} {
		s.get("/", "Host: "+host).want(http.StatusForbidden, "allow this host")
		s.post(emphasisPath, hello, "Host: "+host).want(http.StatusForbidden)
	}
}

func TestElsewhereAnyNameIsAnsweredAndNoTokenIsWarnedOf(t *testing.T) {
	for _, c := range []struct {
		server *running
		status int
		warns  bool
	}{
		{startOn(t, Config{}, everywhere), http.StatusOK, true},
		{startOn(t, Config{Token: "t", Hosts: []string{"one.example"}}, everywhere), http.StatusForbidden, false},
		{start(t, Config{}), http.StatusForbidden, false},
	} {
		c.server.get("/healthz", "Host: other.example").want(c.status)
		if log := c.server.log.String(); strings.Contains(log, "SALIENT_TOKEN") != c.warns {
			t.Errorf("want a warning: %v; the log is %s", c.warns, log)
		}
	}
}

func TestOtherSitesNeedCORS(t *testing.T) {
	const allow, site = "Access-Control-Allow-Origin", "https://app.example"
	closed := start(t, Config{})
	closed.post(emphasisPath, hello, "Origin: "+closed.url).want(http.StatusOK).wantHeader(allow, "")
	closed.post(emphasisPath, hello, "Origin: "+site, "Sec-Fetch-Site: same-origin").
		want(http.StatusOK) // behind a proxy
	for _, origin := range []string{site, "null", "http://127.0.0.1:1"} {
		closed.post(emphasisPath, hello, "Origin: "+origin).
			want(http.StatusForbidden, "allow this origin").wantHeader(allow, "")
	}

	open := start(t, Config{Origins: []string{"https://App.example:443/"}, Token: "t"})
	open.do(open.request(http.MethodOptions, emphasisPath, nil, "Origin: "+site)).
		want(http.StatusNoContent).wantHeader(allow, site)
	open.post(emphasisPath, hello, "Origin: "+site).want(http.StatusUnauthorized).wantHeader(allow, site)
	open.do(open.request(http.MethodOptions, emphasisPath, nil, "Origin: "+site)).
		wantHeader("Access-Control-Allow-Headers", "Authorization, Content-Type")
	open.post(emphasisPath, hello, "Origin: "+site, "Authorization: Bearer t").want(http.StatusOK).
		wantHeader("Access-Control-Expose-Headers", "Content-Disposition, Retry-After, Salient-Warning")
	open.post(emphasisPath, hello, "Origin: http://app.example").want(http.StatusForbidden)
	start(t, Config{Origins: []string{"*"}}).post(emphasisPath, hello, "Origin: "+site).
		want(http.StatusOK).wantHeader(allow, "*")

	for _, origin := range []string{"app.example", "https://app.example/page", "https://*.example"} {
		if _, err := normalOrigins([]string{origin}); err == nil {
			t.Errorf("%q was taken for an origin", origin)
		}
	}
}

func TestTheTokenGuardsAllButThePageAndTheProbe(t *testing.T) {
	s := start(t, Config{Token: "sesame"})
	for _, header := range []string{"", "Bearer", "Bearer sesam", "Basic sesame", "sesame"} {
		s.post(emphasisPath, hello, "Authorization: "+header).
			want(http.StatusUnauthorized).wantHeader("WWW-Authenticate", "Bearer")
	}
	s.post(emphasisPath, hello, "Authorization: bearer sesame").want(http.StatusOK)
	s.get("/metrics").want(http.StatusUnauthorized)
	s.get("/healthz").want(http.StatusOK)
	s.get("/static/main.js").want(http.StatusOK).wantHeader("Content-Type", "text/javascript; charset=utf-8")
	s.get("/", "If-None-Match: "+s.get("/").want(http.StatusOK).header.Get("ETag")).want(http.StatusNotModified)
}

func TestBrowsersAreToldToRunNothingButThePagesScripts(t *testing.T) {
	const policy = "Content-Security-Policy"
	s := start(t, Config{})
	s.post(emphasisPath+"?to=html", hello).want(http.StatusOK).
		wantHeader(policy, "default-src 'none'; frame-ancestors 'none'").
		wantHeader("X-Content-Type-Options", "nosniff")
	if got := s.get("/").header.Get(policy); !strings.Contains(got, "default-src 'none'; script-src 'self';") {
		t.Errorf("the page's policy is %q", got)
	}
}

func TestAFaultsCauseIsKeptFromTheClient(t *testing.T) {
	got := start(t, Config{}).post(emphasisPath, `{"text":"panic"}`).want(http.StatusInternalServerError)
	if strings.Contains(got.body, "broken") {
		t.Errorf("the client got %s", got.body)
	}
}

func TestAWarningStaysOneLineOfASCII(t *testing.T) {
	var ws warnings
	ws.add("5% é\r\n")
	h := http.Header{}
	ws.put(h)
	if got := h.Get(warningHeader); got != "5%25 %C3%A9%0D%0A" {
		t.Errorf("the header is %q", got)
	}
}

func TestLogsAndMetricsHoldNothingThatAClientWrote(t *testing.T) {
	s := start(t, Config{})
	s.post(emphasisPath+"?always=private", `{"text":"private","id":"private"}`, "User-Agent: private").
		want(http.StatusOK)
	s.post(emphasisPath, `{"text":"a","private":1}`).want(http.StatusBadRequest, "private")
	s.upload(keyphrasesPath, "private.png", "\x89PNG").want(http.StatusUnsupportedMediaType, "private")
	s.do(s.request("PRIVATE", "/private", nil)).want(http.StatusNotFound)
	s.post(emphasisPath, `{"text":"panic private"}`).want(http.StatusInternalServerError, "its log says why")
	until(t, "five log lines", func() bool { return strings.Count(s.log.String(), `"msg":"request"`) == 5 })
	metrics := s.get("/metrics").want(http.StatusOK,
		`salient_requests_total{route="/v1/emphasis",status="200"} 1`,
		`salient_requests_total{route="other",status="404"} 1`,
		`salient_batch_texts_count{job="emphasis",model="fake"} 1`, "go_memstats_heap_inuse_bytes")
	log := s.log.String()
	if strings.Contains(strings.ToLower(log+metrics.body), "private") || !strings.Contains(log, "the model is broken") {
		t.Errorf("the log is %s", log)
	}
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
}
