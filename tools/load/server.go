package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// server is a running `salient serve`.
type server struct {
	url    string
	client *http.Client
}

// withServer runs a server with default settings, its request log included, while use lasts.
func withServer(ctx context.Context, binary string, use func(*server) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(ctx, binary, "serve", "--addr", "127.0.0.1:0", "--log-format", "json")
	cmd.Env = append(os.Environ(), "SALIENT_TOKEN=")
	log, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		stop()
		_ = cmd.Wait() // reports only that it was stopped
	}()

	var said []byte
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said = slices.Clone(lines.Bytes())
		var entry struct{ URL string }
		if json.Unmarshal(said, &entry) == nil && entry.URL != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			transport := &http.Transport{MaxIdleConnsPerHost: maxInFlight, DisableCompression: true}
			return use(&server{strings.TrimSuffix(entry.URL, "/"), &http.Client{Transport: transport, Timeout: time.Minute}})
		}
	}
	return fmt.Errorf("the server did not start: %s", said)
}

// outcome is what became of a request.
type outcome int

const (
	right   outcome = iota
	refused         // 503 with Retry-After
	wrong
	lost
)

// ask posts a record to a job's route, and judges the answer.
func (s *server) ask(ctx context.Context, job string, record []byte, isRight func(answer []byte) bool) outcome {
	response, answer, err := s.do(ctx, http.MethodPost, "/v1/"+job, record)
	switch {
	case err != nil:
		return lost
	case response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "":
		return refused
	case response.StatusCode == http.StatusOK && isRight(answer):
		return right
	}
	return wrong
}

// gauges returns the server's metrics that have no labels.
func (s *server) gauges(ctx context.Context) (map[string]float64, error) {
	_, page, err := s.do(ctx, http.MethodGet, "/metrics", nil)
	values := map[string]float64{}
	for line := range strings.Lines(string(page)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if v, err := strconv.ParseFloat(value, 64); err == nil {
			values[name] = v
		}
	}
	return values, err
}

func (s *server) do(ctx context.Context, method, path string, body []byte) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return response, answer, err
}
