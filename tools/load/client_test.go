package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestEveryKindOfAnswerIsToldApart(t *testing.T) {
	srv := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); string(body) {
		case "busy":
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusServiceUnavailable)
		case "busy, with no advice":
			w.WriteHeader(http.StatusServiceUnavailable)
		case "hang up":
			panic(http.ErrAbortHandler)
		case "cut short":
			w.Header().Set("Content-Length", "99")
		case "garble":
			_, _ = io.WriteString(w, "other")
		default:
			_, _ = w.Write(body)
		}
	}))
	defer srv.Close()
	c := &client{addr: srv.Listener.Addr().String()}
	defer c.close()
	for record, want := range map[string]outcome{
		"echo": right, "busy": refused, "busy, with no advice": wrong, "garble": wrong,
		"hang up": lost, "cut short": lost,
	} {
		isEcho := func(answer []byte) bool { return string(answer) == record }
		if got := c.ask("emphasis", []byte(record), isEcho); got != want {
			t.Errorf("%s: got outcome %d, want %d", record, got, want)
		}
	}
}
