package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const serveToken = "sesame"

// startServe runs the command on a free port, and returns its URL. Stopping it, as a signal does, must exit with 0.
func startServe(t *testing.T, args ...string) string {
	log, stderr := io.Pipe()
	a := &app{
		stdout: io.Discard,
		stderr: stderr,
		getenv: func(name string) string { return map[string]string{"SALIENT_TOKEN": serveToken}[name] },
	}
	ctx, stop := context.WithCancel(context.Background())
	status := make(chan int, 1)
	go func() {
		status <- a.run(ctx, append([]string{"serve", "--addr", "127.0.0.1:0"}, args...))
		stderr.Close()
	}()
	t.Cleanup(func() {
		stop()
		if got := <-status; got != exitOK {
			t.Errorf("serve exited with %d", got)
		}
	})
	line, _ := bufio.NewReader(log).ReadBytes('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	var listening struct{ URL string }
	if err := json.Unmarshal(line, &listening); err != nil {
		t.Fatalf("serve said: %s", line)
	}
	return listening.URL
}

func postTo(t *testing.T, url, token, contentType string, body io.Reader) (status int, answer string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {contentType}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(data)
}

func TestServeGivesTheCommandLinesBytes(t *testing.T) {
	url := startServe(t, "--model", "mine=small")
	const (
		paper    = "We deposited zinc oxide films by atomic layer deposition (ALD) on silicon wafers."
		captions = "1\n00:00:01,000 --> 00:00:02,500\nWe doubled our\n\n2\n00:00:02,500 --> 00:00:04,000\nprofit this year.\n"
	)
	for _, c := range []struct{ job, name, content, options string }{
		{"emphasis", "a.txt", "🎉 Never stop learning\nDream big\n", "to=jsonl&top=1&offsets=utf16&never=learning"},
		{"emphasis", "a.srt", captions, "color=gold&rate=0.3"},
		{"emphasis", "a.md", "# Read `this` before breakfast\n", "always=before"},
		{"emphasis", "a.txt", "Your parcel arrives today.", "to=ssml&dialect=polly&threshold=0"},
		{"emphasis", "a.txt", "Dream big", "to=svg&size=story"},
		{"keyphrases", "a.txt", paper, "to=jsonl&threshold=0.2&flat=true&top=2"},
		{"keyphrases", "a.csv", "year;words\n2024;" + paper, "to=csv&text-field=words&types=material"},
		{"keyphrases", "a.jsonl", `{"text":"zinc oxide (ZnO)","label":[[0,10,"Material"],[12,15,"Material"]]}`, "to=brat&given=phrases"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		command := strings.Replace(
			c.job,
			"emphasis",
			"emphasize",
			1,
		) + " " + path + " --" + strings.ReplaceAll(
			c.options,
			"&",
			" --",
		)
		want := expectRun(t, command, exitOK, "")

		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, _ := form.CreateFormFile("file", c.name) // a buffer does not fail
		_, _ = io.WriteString(file, c.content)
		form.Close()
		if _, got := postTo(
			t,
			url+"/v1/"+c.job+"?model=mine&"+c.options,
			serveToken,
			form.FormDataContentType(),
			&body,
		); got != want {
			t.Errorf("%s %s\n got %.400s\nwant %.400s", c.name, c.options, got, want)
		}
	}

	want := expectRun(t, "emphasize -t Dream,big --to jsonl", exitOK, "")
	if _, got := postTo(
		t,
		url+"/v1/emphasis",
		serveToken,
		"application/json",
		strings.NewReader(`{"text":"Dream,big"}`),
	); got != want {
		t.Errorf("got %swant %s", got, want)
	}
	if status, _ := postTo(t, url+"/v1/emphasis", "wrong", "application/json", nil); status != http.StatusUnauthorized {
		t.Errorf("a wrong token got %d", status)
	}
	expectRun(t, "serve --addr "+strings.TrimPrefix(url, "http://"), exitFailed, "give --addr another")
}

func TestOnlyAPlainServeOffersMultilingual(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	ask := func(url string) (int, string) {
		body := strings.NewReader(`{"text":"Bonjour","model":"multilingual"}`)
		return postTo(t, url+"/v1/emphasis", serveToken, "application/json", body)
	}
	if status, answer := ask(startServe(t)); !strings.Contains(answer, "could not download or load the model") {
		t.Errorf("a plain server with no encoder and no network answered %d %s", status, answer)
	}
	if status, answer := ask(startServe(t, "--model", "small")); status != http.StatusBadRequest {
		t.Errorf("a server with --model answered %d %s", status, answer)
	}
}

func TestServeRefusesWrongFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"--addr 8080":          "HOST:PORT",
		"--queue 0":            "1 or more",
		"--max-body 33554432":  "counts MB",
		"--timeout 0s":         "above zero",
		"--log-level loud":     "debug, info",
		"--log-format xml":     "text or json",
		"--cors example.org":   "no origin",
		"-m small -m small":    "two models",
		"--model a/b=small":    "cannot name a model",
		"unexpected-arguments": "takes only flags",
	} {
		expectRun(t, "serve --addr 127.0.0.1:0 "+flags, exitUsage, want)
	}
	expectRun(
		t,
		"serve --addr 127.0.0.1:0 --model mine="+filepath.Join(t.TempDir(), "none.safetensors"),
		exitFailed,
		"none.safetensors",
	)
}
