package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"mime/multipart"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

// fake is a model whose answers a test can foresee. A word scores by its length, and the longest is stressed
// (on a slide, the two longest). Phrases come from a glossary. A text that starts with "hold" waits for release,
// and "refuse" and "panic" do so.
type fake struct {
	held    chan struct{} // receives once for each batch that is held
	release chan struct{}
	stopped chan struct{} // receives once for each held batch that is cancelled

	mu      sync.Mutex
	batches []int
}

var glossary = []text.Phrase{
	{Text: "zinc oxide", Type: text.Material, Score: 0.9},
	{Text: "zinc oxide films", Type: text.Material, Score: 0.6},
	{Text: "films grown", Type: text.Process, Score: 0.3},
	{Text: "atomic layer deposition", Type: text.Process, Score: 0.8},
	{Text: "ALD", Type: text.Process, Score: 0.7},
	{Text: "gas sensing", Type: text.Task, Score: 0.55},
	{Text: "氧化锌", Type: text.Material, Score: 0.9},
	{Text: "תחמוצת אבץ", Type: text.Material, Score: 0.9},
}

func (f *fake) Info() salient.Info {
	return salient.Info{
		Name:        "/secret/path",
		Jobs:        []text.Job{text.Emphasis, text.Keywords, text.Keyphrases},
		Heads:       []string{"names"},
		PhraseTypes: []string{text.Material, text.Process, text.Task},
		Threshold:   0.5,
	}
}

func (f *fake) each(ctx context.Context, docs []text.Document, mark func(*text.Document)) ([]text.Document, error) {
	f.mu.Lock()
	f.batches = append(f.batches, len(docs))
	f.mu.Unlock()
	docs = slices.Clone(docs)
	for i, doc := range docs {
		switch first, _, _ := strings.Cut(doc.Text, " "); first {
		case "refuse":
			return nil, errors.New("the model will not read this")
		case "panic":
			panic("the model is broken")
		case "hold":
			f.held <- struct{}{}
			select {
			case <-f.release:
			case <-ctx.Done():
				f.stopped <- struct{}{}
				return nil, ctx.Err()
			}
		}
		mark(&docs[i])
	}
	return docs, nil
}

func (f *fake) EmphasizeAll(
	ctx context.Context, docs []text.Document, opts salient.EmphasisOptions,
) ([]text.Document, error) {
	return f.each(ctx, docs, func(doc *text.Document) {
		doc.Words = nil
		for _, span := range text.Words(doc.Text) {
			score := min(1, float64(span.End-span.Start)/16)
			doc.Words = append(doc.Words, text.Word{Span: span, Text: span.In(doc.Text), Score: score})
		}
		if opts.Top == 0 && opts.Threshold == 0 && opts.Rate == 0 {
			opts.Top = 1
			if opts.Style == text.Slide {
				opts.Top = 2
			}
		}
		emphasis.Select(doc, emphasis.Selection(opts))
	})
}

func (f *fake) ExtractAll(
	ctx context.Context, docs []text.Document, opts salient.KeyphraseOptions,
) ([]text.Document, error) {
	if opts.Threshold == 0 {
		opts.Threshold = f.Info().Threshold
	}
	return f.each(ctx, docs, func(doc *text.Document) {
		for at := 0; at < len(doc.Text) && opts.Given == salient.GivenNothing; at++ {
			for _, p := range glossary {
				p.Span = text.Span{Start: at, End: at + len(p.Text)}
				overlaps := slices.ContainsFunc(doc.Phrases, func(q text.Phrase) bool { return q.Overlaps(p.Span) })
				if !strings.HasPrefix(doc.Text[at:], p.Text) || p.Score < opts.Threshold || opts.Flat && overlaps {
					continue
				}
				if n := len(doc.Phrases); n > 0 && p.Text == "ALD" {
					synonyms := text.Relation{Type: text.SynonymOf, From: n - 1, To: n, Score: 0.95}
					doc.Relations = append(doc.Relations, synonyms)
				}
				if len(opts.Labels) > 0 {
					p.Type = opts.Labels[len(opts.Labels)-1]
				}
				doc.Phrases = append(doc.Phrases, p)
			}
		}
		doc.Summary = keyphrase.Summarize(*doc)
	})
}

// KeywordsAll gives the glossary's phrases that stand in the title or the text.
func (f *fake) KeywordsAll(
	ctx context.Context, docs []text.Document, opts salient.KeywordOptions,
) ([]text.Document, error) {
	return f.each(ctx, docs, func(doc *text.Document) {
		for _, p := range glossary {
			k := text.Keyword{Text: p.Text, Score: p.Score}
			if at := strings.Index(doc.Text, p.Text); at >= 0 {
				k.Spans = []text.Span{{Start: at, End: at + len(p.Text)}}
			}
			full := opts.Top > 0 && len(doc.Keywords) == opts.Top
			found := k.Spans != nil || strings.Contains(doc.Title, p.Text)
			if found && !full && !slices.Contains(opts.Never, p.Text) {
				doc.Keywords = append(doc.Keywords, k)
			}
		}
	})
}

// running is a server on a loopback port, with a fake model.
type running struct {
	*Server
	t     *testing.T
	url   string
	model *fake
	log   lockedBuffer
	stop  func() error // returns what Serve did
}

// disguised is a loopback listener that claims to be on every interface.
type disguised struct{ net.Listener }

func (disguised) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero, Port: 8080} }

func start(t *testing.T, c Config) *running {
	return startOn(t, c, func(l net.Listener) net.Listener { return l })
}

func startOn(t *testing.T, c Config, wrap func(net.Listener) net.Listener) *running {
	t.Helper()
	s := &running{t: t, model: &fake{
		held:    make(chan struct{}, 99),
		release: make(chan struct{}),
		stopped: make(chan struct{}, 99),
	}}
	c.Models = append([]Model{{"fake", s.model}}, c.Models...)
	c.Log = slog.New(slog.NewJSONHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	var err error
	s.Server, err = New(c)
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	s.url = "http://" + listener.Addr().String()
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx, wrap(listener)) }()
	s.stop = sync.OnceValue(func() error {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		return <-served
	})
	t.Cleanup(func() { _ = s.stop() })
	return s
}

// reply is an answer that has been read, and checked against the OpenAPI document.
type reply struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// request takes headers as "Name: value".
func (s *running) request(method, path string, body io.Reader, headers ...string) *http.Request {
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, body)
	check(s.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
		if name == "Host" {
			r.Host = value
		}
	}
	return r
}

func (s *running) do(r *http.Request) reply {
	s.t.Helper()
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return reply{t: s.t, body: err.Error()}
	}
	return s.receive(r, response)
}

func (s *running) receive(r *http.Request, response *http.Response) reply {
	s.t.Helper()
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil {
		err = conforms(r, response, body)
	}
	if err != nil {
		s.t.Errorf("%s %s: %v", r.Method, r.URL.Path, err)
	}
	return reply{s.t, response.StatusCode, response.Header, string(body)}
}

func (s *running) get(path string, headers ...string) reply {
	s.t.Helper()
	return s.do(s.request(http.MethodGet, path, nil, headers...))
}

func (s *running) post(path, body string, headers ...string) reply {
	s.t.Helper()
	headers = append([]string{"Content-Type: application/json"}, headers...)
	return s.do(s.request(http.MethodPost, path, strings.NewReader(body), headers...))
}

// later posts in the background.
func (s *running) later(path, body string) <-chan reply {
	replies := make(chan reply, 1)
	go func() { replies <- s.post(path, body) }()
	return replies
}

// upload takes further fields as "name=value".
func (s *running) upload(path, name, content string, fields ...string) reply {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("file", name)
	check(s.t, err)
	_, err = io.WriteString(file, content)
	check(s.t, err)
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		check(s.t, form.WriteField(name, value))
	}
	check(s.t, form.Close())
	return s.post(path, body.String(), "Content-Type: "+form.FormDataContentType())
}

// want checks the status, and that the body holds each part. Of an error, the parts are looked for in its message.
func (r reply) want(status int, parts ...string) reply {
	r.t.Helper()
	body := r.body
	if r.status >= http.StatusBadRequest {
		body = decode[map[string]string](r)["error"]
	}
	isMissing := func(part string) bool { return !strings.Contains(body, part) }
	if r.status != status || slices.ContainsFunc(parts, isMissing) {
		r.t.Errorf("got %d %.600s\nwant %d with %q", r.status, body, status, parts)
	}
	return r
}

func (r reply) wantHeader(name, value string) reply {
	r.t.Helper()
	if got := r.header.Get(name); got != value {
		r.t.Errorf("%s is %q, want %q", name, got, value)
	}
	return r
}

func decode[T any](r reply) (v T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.body), &v); err != nil {
		r.t.Errorf("%v in %.300s", err, r.body)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// until waits for something that must come to pass.
func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for " + what)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

type lockedBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}
