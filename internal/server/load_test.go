package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func (s *running) waitFor(waiting int) {
	s.t.Helper()
	until(s.t, fmt.Sprintf("%d requests in the queue", waiting), func() bool { return s.queue.Waiting() == waiting })
}

// hold occupies the lane of short texts.
func (s *running) hold() <-chan reply {
	held := s.later(emphasisPath, `{"text":"hold on"}`)
	<-s.model.held
	return held
}

// dial sends the start of a request by hand.
func (s *running) dial(length int, body string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	check(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s",
		emphasisPath, length, body)
	check(s.t, err)
	return conn
}

func (s *running) replyOn(conn net.Conn) reply {
	r := s.request(http.MethodPost, emphasisPath, nil)
	response, err := http.ReadResponse(bufio.NewReader(conn), r)
	check(s.t, err)
	return s.receive(r, response)
}

func TestRequestsWithEqualOptionsShareABatch(t *testing.T) {
	s := start(t, Config{})
	replies := map[string]<-chan reply{"hold on": s.hold()}
	for i, top := range []int{1, 2, 1, 1} {
		input := fmt.Sprint("text ", i)
		replies[input] = s.later(emphasisPath, fmt.Sprintf(`{"text":%q,"top":%d}`, input, top))
		s.waitFor(i + 1)
	}
	close(s.model.release)
	for input, got := range replies {
		(<-got).want(http.StatusOK, input)
	}
	if !slices.Equal(s.model.batches, []int{1, 3, 1}) {
		t.Errorf("the batches were %v", s.model.batches)
	}
}

func TestAFullQueueRefusesAndRecovers(t *testing.T) {
	s := start(t, Config{Limits: Limits{Queue: 1}})
	held, waiting := s.hold(), s.later(emphasisPath, `{"text":"a"}`)
	s.waitFor(1)
	s.post(emphasisPath, `{"text":"b"}`).want(http.StatusServiceUnavailable, "busy").wantHeader("Retry-After", "1")
	s.get("/metrics").want(http.StatusOK, "salient_queue_length 1")
	close(s.model.release)
	for _, got := range []reply{<-held, <-waiting, s.post(emphasisPath, `{"text":"b"}`)} {
		got.want(http.StatusOK)
	}
}

func TestOverloadLosesAndMixesNothing(t *testing.T) {
	s := start(t, Config{Limits: Limits{Queue: 4}})
	var clients sync.WaitGroup
	for client := range 20 {
		clients.Go(func() {
			for i := range 10 {
				input := fmt.Sprintf(`"text":"#c%dn%d"`, client, i)
				if got := s.post(emphasisPath, "{"+input+"}"); got.status != http.StatusServiceUnavailable {
					got.want(http.StatusOK, input+`,"words":[{`+input)
				}
			}
		})
	}
	clients.Wait()
}

func TestShortTextsPassALongDocument(t *testing.T) {
	s := start(t, Config{})
	long := s.later(keyphrasesPath, `{"text":"hold `+strings.Repeat("on ", 5000)+`"}`)
	<-s.model.held
	s.post(keyphrasesPath, `{"text":"zinc oxide"}`).want(http.StatusOK)
	close(s.model.release)
	(<-long).want(http.StatusOK)
}

func TestWorkStopsWhenItsClientHangsUp(t *testing.T) {
	s := start(t, Config{})
	const body = `{"text":"hold on"}`
	working := s.dial(len(body), body)
	<-s.model.held
	waiting := s.dial(len(body), body)
	s.waitFor(1)
	waiting.Close()
	s.waitFor(0)
	working.Close()
	<-s.model.stopped
	check(t, s.stop())
	if n := strings.Count(s.log.String(), `"status":499`); n != 2 || len(s.model.held) > 0 {
		t.Errorf("%d hang-ups were logged, and %d more batches began", n, len(s.model.held))
	}
}

func TestStoppingLetsRunningAndWaitingRequestsFinish(t *testing.T) {
	s := start(t, Config{})
	held, waiting := s.hold(), s.later(emphasisPath, `{"text":"a"}`)
	s.waitFor(1)
	stopped := make(chan error)
	go func() { stopped <- s.stop() }()
	until(t, "the server to stop", func() bool { return strings.Contains(s.log.String(), "stopping") })
	close(s.model.release)
	(<-held).want(http.StatusOK)
	(<-waiting).want(http.StatusOK)
	check(t, <-stopped)
}

func TestStoppingCutsOffWhatOutlastsTheGrace(t *testing.T) {
	s := start(t, Config{Limits: Limits{Grace: time.Millisecond}})
	held := s.hold()
	if err := s.stop(); err == nil || !strings.Contains(err.Error(), "--grace") {
		t.Errorf("got %v", err)
	}
	<-s.model.stopped
	<-held
}

func TestLimitsAreNamed(t *testing.T) {
	s := start(t, Config{Limits: Limits{Body: 1 << 20, Texts: 2}})
	huge := `{"text":"` + strings.Repeat("a", 3<<20) + `"}`
	s.post(emphasisPath, huge).want(http.StatusRequestEntityTooLarge, "1 MB", "raise its limit")
	s.do(s.request(http.MethodPost, emphasisPath, io.MultiReader(strings.NewReader(huge)))).
		want(http.StatusRequestEntityTooLarge, "1 MB") // of unknown length
	s.replyOn(s.dial(len(huge), huge)).
		want(http.StatusRequestEntityTooLarge) // to a client that reads only once it has sent all
	s.upload(keyphrasesPath, "a.txt.gz", gzipped(t, huge[9:])).
		want(http.StatusRequestEntityTooLarge, "the unpacked file")
	s.post(emphasisPath, `{"texts":["a","b"]}`).want(http.StatusOK)
	s.post(emphasisPath, `{"texts":["a","b","c"]}`).
		want(http.StatusRequestEntityTooLarge, "limit of 2", "raise its limit")
	s.upload(emphasisPath, "a.txt", "a\nb\nc\n").want(http.StatusRequestEntityTooLarge, "limit of 2")
	until(t, "the budget to be free", func() bool { return s.memory.held.Load() == 0 })
}

func TestLargeBodiesShareABudgetThatSparesSmallOnes(t *testing.T) {
	const size, largeBodies = 4 << 20, 4
	s := start(t, Config{Limits: Limits{Body: size}})
	var stalled []net.Conn
	for range largeBodies {
		stalled = append(stalled, s.dial(size, strings.Repeat(" ", size-1)))
	}
	until(t, "the bodies to arrive", func() bool {
		return s.memory.held.Load() == largeBodies*((size-1)*inputCost-freeCost)
	})
	large := `{"text":"a"}` + strings.Repeat(" ", size/2)
	s.post(emphasisPath, large).want(http.StatusServiceUnavailable, "large requests")
	s.post(emphasisPath, `{"text":"a"}`).want(http.StatusOK)
	for _, conn := range stalled {
		conn.Close()
	}
	until(t, "the budget to be free", func() bool { return s.memory.held.Load() == 0 })
	s.post(emphasisPath, large).want(http.StatusOK)
}

func TestTheTimeoutIsForSlowClientsAndNotForSlowModels(t *testing.T) {
	s := start(t, Config{Limits: Limits{Timeout: 300 * time.Millisecond}})
	held := s.hold()
	for range 2 { // together these outlast the connection's first write deadline too
		s.replyOn(s.dial(100, `{"text":`)).want(http.StatusRequestTimeout, "300ms", "give it longer")
	}
	close(s.model.release)
	(<-held).want(http.StatusOK)
}

func TestAGateBoundsThoseWhoWait(t *testing.T) {
	g := newGate(1, 1)
	check(t, g.do(t.Context(), func() error {
		ctx, leave := context.WithCancel(t.Context())
		left := make(chan error)
		go func() { left <- g.do(ctx, nil) }()
		until(t, "a caller to wait", func() bool { return len(g.admitted) == 2 })
		full := g.do(t.Context(), nil)
		leave()
		if err := <-left; full == nil || err == nil {
			t.Errorf("the third caller got %v, and the one that left %v", full, err)
		}
		return nil
	}))
}
