package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// answerTimeout is how long an answer may take before it counts as lost.
const answerTimeout = time.Minute

// client speaks HTTP/1.1 on connections that it keeps. An http.Client would take more of the cores that the server
// is being measured on, with two goroutines for each connection, and might hide a lost answer by asking again.
type client struct {
	addr string

	mu   sync.Mutex
	idle []*connection
}

type connection struct {
	net.Conn
	answers *bufio.Reader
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
func (c *client) ask(job string, record []byte, isRight func(answer []byte) bool) outcome {
	response, answer, err := c.do(http.MethodPost, "/v1/"+job, record)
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
func (c *client) gauges() (map[string]float64, error) {
	_, page, err := c.do(http.MethodGet, "/metrics", nil)
	values := map[string]float64{}
	for line := range strings.Lines(string(page)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if v, err := strconv.ParseFloat(value, 64); err == nil {
			values[name] = v
		}
	}
	return values, err
}

func (c *client) do(method, path string, body []byte) (*http.Response, []byte, error) {
	conn, err := c.take()
	if err != nil {
		return nil, nil, err
	}
	response, answer, err := conn.exchange(method, path, body)
	if err != nil || response.Close {
		conn.Close()
		return response, answer, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, conn)
	return response, answer, nil
}

// take returns the connection that was used last, or else a new one.
func (c *client) take() (*connection, error) {
	c.mu.Lock()
	if n := len(c.idle); n > 0 {
		defer c.mu.Unlock()
		conn := c.idle[n-1]
		c.idle = c.idle[:n-1]
		return conn, nil
	}
	c.mu.Unlock()
	conn, err := net.DialTimeout("tcp", c.addr, answerTimeout)
	return &connection{conn, bufio.NewReader(conn)}, err
}

func (c *client) close() {
	for _, conn := range c.idle {
		conn.Close()
	}
}

func (conn *connection) exchange(method, path string, body []byte) (*http.Response, []byte, error) {
	if err := conn.SetDeadline(time.Now().Add(answerTimeout)); err != nil {
		return nil, nil, err
	}
	const request = "%s %s HTTP/1.1\r\nHost: localhost\r\n" +
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
	if _, err := fmt.Fprintf(conn, request, method, path, len(body), body); err != nil {
		return nil, nil, err
	}
	response, err := http.ReadResponse(conn.answers, nil)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return response, answer, err
}
