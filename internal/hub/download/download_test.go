package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const content = "0123456789abcdefghij"

var checksum = Checksum(fmt.Sprintf("%x", sha256.Sum256([]byte(content))))

func whole(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// upTo answers as whole does, but stops before byte end of the file. The connection then closes.
func upTo(end int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		rec := httptest.NewRecorder()
		whole(rec, r)
		for key, values := range rec.Header() {
			w.Header()[key] = values
		}
		w.WriteHeader(rec.Code)
		_, _ = w.Write(rec.Body.Bytes()[:rec.Body.Len()-len(content)+end])
		w.(http.Flusher).Flush()
	}
}

func stallAt(end int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		upTo(end)(w, r)
		<-r.Context().Done()
	}
}

func reply(code int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// script is a server that gives its answers in turn, repeats the last, and keeps the requests' headers.
type script struct {
	*httptest.Server
	mu   sync.Mutex
	seen []http.Header
}

func serve(t *testing.T, answers ...http.HandlerFunc) *script {
	s := new(script)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		answer := answers[min(len(s.seen), len(answers)-1)]
		s.seen = append(s.seen, r.Header)
		s.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// sent returns one header of each request so far, separated by commas.
func (s *script) sent(header string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var values []string
	for _, h := range s.seen {
		values = append(values, strings.TrimPrefix(h.Get(header), "bytes="))
	}
	return strings.Join(values, ",")
}

func contents(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestGet(t *testing.T) {
	type answers = []http.HandlerFunc
	for name, tc := range map[string]struct {
		before  string // what an earlier run left
		answers answers
		ranges  string // of the requests
		err     string
		after   string // what is left for a later run
	}{
		"at once":             {answers: answers{whole}},
		"cut off":             {answers: answers{upTo(7), whole}, ranges: ",7-"},
		"often cut off":       {answers: answers{upTo(1), upTo(2), upTo(3), upTo(4), upTo(5), upTo(6), whole}, ranges: ",1-,2-,3-,4-,5-,6-"},
		"busy":                {answers: answers{reply(503, "later"), reply(429, "later"), whole}, ranges: ",,"},
		"earlier run":         {before: content[:5], answers: answers{whole}, ranges: "5-"},
		"earlier run, done":   {before: content, answers: answers{whole}, ranges: "20-"},
		"earlier run, wrong":  {before: "XXXXX", answers: answers{whole}, ranges: "5-,"},
		"earlier run, longer": {before: content + "X", answers: answers{whole}, ranges: "21-,"},
		"cannot resume":       {before: content[:5], answers: answers{reply(200, content)}, ranges: "5-"},
		"another range":       {before: content[:5], answers: answers{reply(206, content[2:], "Content-Range", "bytes 2-19/20"), whole}, ranges: "5-,"},
		"missing":             {answers: answers{reply(404, "")}, err: "404 Not Found"},
		"always busy":         {answers: answers{reply(500, "")}, ranges: ",,,,", err: "tried 5 times"},
		"always cut off":      {answers: answers{upTo(7)}, ranges: ",7-,7-,7-,7-", err: "cut off after 7 bytes", after: content[:7]},
		"always starts over":  {answers: answers{reply(200, content[:7], "Content-Length", "20")}, ranges: ",7-,7-,7-,7-", err: "cut off", after: content[:7]},
		"other contents":      {answers: answers{reply(200, strings.ToUpper(content))}, ranges: ",", err: "wrong checksum"},
	} {
		t.Run(name, func(t *testing.T) {
			s, path := serve(t, tc.answers...), filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path+".incomplete", []byte(tc.before), 0o666); err != nil {
				t.Fatal(err)
			}
			var last string
			c := Client{
				Pause:    time.Microsecond,
				Progress: func(file string, done, total int64) { last = fmt.Sprint(file, " ", done, total) },
			}
			err := c.Get(t.Context(), File{Name: "f", URL: s.URL, Checksum: checksum}, path)
			if tc.err == "" && (err != nil || contents(path) != content || last != "f 20 20") {
				t.Errorf("got %q, %v, and last progress %q", contents(path), err, last)
			}
			if _, statErr := os.Stat(
				path,
			); tc.err != "" &&
				(err == nil || !strings.Contains(err.Error(), tc.err) || statErr == nil) {
				t.Errorf("got %q, %v, want no file and an error with %q", contents(path), err, tc.err)
			}
			if got := s.sent("Range"); got != tc.ranges {
				t.Errorf("asked for ranges %q, want %q", got, tc.ranges)
			}
			if got := contents(path + ".incomplete"); got != tc.after {
				t.Errorf("left %q, want %q", got, tc.after)
			}
		})
	}
}

func get(ctx context.Context, t *testing.T, c Client, url string) (path string, err error) {
	path = filepath.Join(t.TempDir(), "file")
	c.Pause = time.Microsecond
	return path, c.Get(ctx, File{URL: url, Checksum: checksum, Size: int64(len(content))}, path)
}

func TestSilentServer(t *testing.T) {
	if _, err := get(
		t.Context(),
		t,
		Client{Timeout: 200 * time.Millisecond},
		serve(t, stallAt(7), whole).URL,
	); err != nil {
		t.Error(err)
	}
	mute := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	if _, err := get(
		t.Context(),
		t,
		Client{Timeout: time.Millisecond},
		serve(t, mute).URL,
	); err == nil ||
		!strings.Contains(err.Error(), "silent for 1ms") {
		t.Errorf("got %v", err)
	}
}

func TestEndlessAnswerIsRefused(t *testing.T) {
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, content)
		}
	}
	if _, err := get(t.Context(), t, Client{}, serve(t, endless).URL); !errors.Is(err, ErrChecksum) {
		t.Errorf("got %v", err)
	}
}

func TestCancelKeepsWhatArrived(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	path, err := get(ctx, t, Client{Progress: func(string, int64, int64) { cancel() }}, serve(t, stallAt(7)).URL)
	if !errors.Is(err, context.Canceled) || contents(path+".incomplete") != content[:7] {
		t.Errorf("got %v, and kept %q", err, contents(path+".incomplete"))
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	s := serve(t, reply(429, "", "Retry-After", "60"), whole)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := get(ctx, t, Client{}, s.URL); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want to be still waiting", err)
	}
}

func TestTheWaitOfARateLimitIsObeyedAndTold(t *testing.T) {
	for header, want := range map[string]time.Duration{
		`"resolvers";r=0;t=247`:                    247 * time.Second,
		`"api";r=9;t=10, "resolvers"; r=0; t=5000`: maxPause,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var told time.Duration
		c := Client{Waiting: func(pause time.Duration) { told = pause; cancel() }}
		if _, err := get(
			ctx,
			t,
			c,
			serve(t, reply(429, "", "RateLimit", header), whole).URL,
		); !errors.Is(err, context.Canceled) ||
			told != want {
			t.Errorf("%s: got %v after a wait of %v, want one of %v", header, err, told, want)
		}
		cancel()
	}
}

func TestTokenStaysWithItsHost(t *testing.T) {
	other := serve(t, whole) // on another port, to which net/http alone would pass the token
	home := serve(t, reply(307, "", "Location", "/moved"), reply(302, "", "Location", other.URL))
	if _, err := get(t.Context(), t, Client{Token: "secret"}, home.URL); err != nil {
		t.Fatal(err)
	}
	if got := home.sent("Authorization"); got != "Bearer secret,Bearer secret" {
		t.Errorf("the host got %q", got)
	}
	if got := other.sent("Authorization"); got != "" {
		t.Errorf("the other host got %q", got)
	}
}

func TestUnusableAddresses(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.HandlerFunc(whole))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	for url, want := range map[string]string{
		"no scheme/file": "not an http:// or https:// address",
		untrusted.URL:    "certificate",
		serve(t, reply(302, "", "Location", "/again?signature")).URL: "more than 10 redirects",
	} {
		_, err := get(t.Context(), t, Client{}, url)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "?signature") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

func TestChecksum(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("hello\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	// From `git hash-object` and `sha256sum`.
	for _, c := range []Checksum{"ce013625030ba8dba906f756967f9e9ca394464a", "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03"} {
		if err := c.Verify(path); err != nil || !c.Valid() {
			t.Errorf("%s: %v", c, err)
		}
		if err := ("0" + c[1:]).Verify(path); !errors.Is(err, ErrChecksum) {
			t.Errorf("a wrong checksum gives %v", err)
		}
		if c[1:].Valid() || (c[:9] + "/../" + c[13:]).Valid() {
			t.Errorf("a malformed %s passes as valid", c)
		}
	}
}

func TestLockWaits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	unlock, err := Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Lock(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a held lock gives %v", err)
	}
	unlock()
	if unlock, err = Lock(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	unlock()
}
