package server

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/salient/salient/internal/format"
)

// tab is a page of Chromium that a test drives.
type tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string
	faults    *lockedBuffer // uncaught exceptions, and breaches of the content security policy
}

// chromium starts the browser, which can reach nothing but loopback, or skips the test if there is none.
func chromium(t *testing.T) tab {
	var program string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if program, _ = exec.LookPath(name); program != "" {
			break
		}
	}
	if program == "" {
		t.Skip("there is no chromium or google-chrome on the PATH")
	}
	b := tab{t: t, downloads: t.TempDir(), faults: &lockedBuffer{}}
	opts := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WindowSize(1280, 1100))
	if os.Geteuid() == 0 {
		opts = append(opts, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 9*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, opts...)
	t.Cleanup(cancel)
	b.ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	t.Cleanup(func() {
		if faults := b.faults.String(); faults != "" {
			t.Errorf("the console shows:\n%s", faults)
		}
	})
	console := chromedp.Console(b.ctx)
	go func() {
		for m, err := range console {
			if err != nil {
				return
			}
			if m.IsException() || m.Type == "error" && m.Source != "network" {
				fmt.Fprintln(b.faults, m)
			}
		}
	}()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads})
	check(t, err)
	return b
}

// run runs a subtest on a fresh page of a fresh server, whose port gives it storage of its own.
func (b tab) run(name string, c Config, test func(tab, *running)) {
	b.t.Run(name, func(t *testing.T) {
		b.t = t
		c.Limits.Grace = time.Millisecond // Chromium holds spare connections open
		s := start(t, c)
		b.do(chromedp.Navigate(s.url))
		b.sees("true", `!$("#corrections").hidden || !$("#sign-in").hidden`)
		test(b, s)
		b.do(chromedp.Navigate("about:blank"))
	})
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

// eval runs a script, in which each %s is an argument as JSON, and returns its value as a string.
func (b tab) eval(script string, args ...any) string {
	b.t.Helper()
	for i, arg := range args {
		args[i] = format.Marshal(arg)
	}
	const helpers = "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];"
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("{"+helpers+"String(("+fmt.Sprintf(script, args...)+"))}"))
	check(b.t, err)
	return value
}

// sees waits until the page is at rest and the script gives the value.
func (b tab) sees(want, script string, args ...any) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		got := b.eval(`$("[aria-busy=true]") && $("#sign-in").hidden ? "(busy)" : `+script, append([]any{}, args...)...)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			notices := b.eval(`$$(".notice").filter((e) => e.checkVisibility()).map((e) => e.textContent)`)
			b.t.Fatalf("%s %v\n got %q\nwant %q\nnotices: %s", script, args, got, want, notices)
		}
	}
}

// reads waits until the visible elements that match have these texts.
func (b tab) reads(selector string, want ...string) {
	b.t.Helper()
	b.sees(strings.Join(want, "|"), `$$(%s).filter((e) => e.checkVisibility()).map((e) => e.textContent).join("|")`, selector)
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector), chromedp.NodeVisible))
}

// enter gives a text area or a slider a value, as pasting or dragging does.
func (b tab) enter(selector, value string) {
	b.t.Helper()
	b.eval(`Object.assign($(%s), {value: %s}).dispatchEvent(new Event("input", {bubbles: true}))`, selector, value)
}

// choose gives a control a value, and leaves it.
func (b tab) choose(selector, value string) {
	b.t.Helper()
	b.enter(selector, value)
	b.eval(`$(%s).dispatchEvent(new Event("change", {bubbles: true}))`, selector)
}

func (b tab) typeIn(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

func (b tab) reload() {
	b.t.Helper()
	b.do(chromedp.Reload())
	b.sees("false", `$("#corrections").hidden`)
}

// drop takes the name and the content of each file in turn.
func (b tab) drop(namesAndContents ...string) {
	b.t.Helper()
	var files []any
	for pair := range slices.Chunk(namesAndContents, 2) {
		files = append(files, []any{pair[0], base64.StdEncoding.EncodeToString([]byte(pair[1]))})
	}
	b.eval(`((dataTransfer) => {
		for (const [name, content] of %s) {
			const type = name.endsWith(".pdf") ? "application/pdf" : "";
			dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name, {type}));
		}
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, files)
}

// downloaded waits for a download, and takes it away.
func (b tab) downloaded(name string) string {
	b.t.Helper()
	var data []byte
	until(b.t, "the download of "+name, func() bool {
		data, _ = os.ReadFile(filepath.Join(b.downloads, name))
		return len(data) > 0
	})
	check(b.t, os.Remove(filepath.Join(b.downloads, name)))
	return string(data)
}

func (b tab) wantIn(got string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.t.Errorf("no %q in %.800q", part, got)
		}
	}
}
