package server

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient/salient/internal/format"
)

// driver is what the tests need of a browser.
type driver interface {
	navigate(url string) error
	reload() error
	resize(width, height int) error
	evaluate(script string) (string, error)
	clickAt(x, y float64) error
	press(keys string) error // with the codes of package kb
}

// browsers are those that SALIENT_TEST_BROWSER may name. Each is started so that it can look up no host's name.
var browsers = map[string]struct {
	programs []string
	start    func(t *testing.T, program, downloads string, faults io.Writer) driver
}{
	"chromium": {[]string{"chromium", "chromium-browser", "google-chrome", "chrome"}, startChromium},
	"firefox":  {[]string{"firefox-esr", "firefox"}, startFirefox},
}

// tab is a page that a test drives.
type tab struct {
	t         *testing.T
	driver    driver
	downloads string
}

// openBrowser starts the browser that SALIENT_TEST_BROWSER names. If that is not set, it starts Chromium, or skips
// the test. An uncaught exception in the page fails the test.
func openBrowser(t *testing.T) tab {
	named := os.Getenv("SALIENT_TEST_BROWSER")
	browser := browsers[cmp.Or(named, "chromium")]
	installed := slices.IndexFunc(browser.programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
	if installed < 0 && named != "" {
		t.Fatalf("SALIENT_TEST_BROWSER is %q; give chromium or firefox, and put it on the PATH", named)
	}
	if installed < 0 {
		t.Skip("there is no chromium or google-chrome on the PATH")
	}

	faults := &lockedBuffer{}
	t.Cleanup(func() {
		if logged := faults.String(); logged != "" {
			t.Errorf("the console shows:\n%s", logged)
		}
	})
	b := tab{t: t, downloads: t.TempDir()}
	b.driver = browser.start(t, browser.programs[installed], b.downloads, faults)
	return b
}

// run runs a subtest on a fresh page of a fresh server, whose port gives it storage of its own.
func (b tab) run(name string, c Config, test func(tab, *running)) {
	b.t.Run(name, func(t *testing.T) {
		b.t = t
		c.Limits.Grace = time.Millisecond // browsers hold spare connections open
		s := start(t, c)
		b.visit(s.url)
		test(b, s)
		check(t, b.driver.navigate("about:blank"))
	})
}

// visit opens the page in a window of a desktop's size.
func (b tab) visit(url string) {
	b.t.Helper()
	b.resize(1280, 1100)
	check(b.t, b.driver.navigate(url))
	b.sees("true", `!$("#corrections").hidden || !$("#sign-in").hidden`)
}

func (b tab) resize(width, height int) {
	b.t.Helper()
	check(b.t, b.driver.resize(width, height))
}

// eval runs a script, in which each %s is an argument as JSON, and returns its value as a string.
func (b tab) eval(script string, args ...any) string {
	b.t.Helper()
	var literals []any
	for _, arg := range args {
		literals = append(literals, format.Marshal(arg))
	}
	const helpers = "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];"
	value, err := b.driver.evaluate("{" + helpers + "String((" + fmt.Sprintf(script, literals...) + "))}")
	check(b.t, err)
	return value
}

// sees waits until the page is at rest and the script gives the value.
func (b tab) sees(want, script string, args ...any) {
	b.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for {
		got := b.eval(`$("[aria-busy=true]") && $("#sign-in").hidden ? "(busy)" : `+script, args...)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			notices := b.eval(`$$(".notice").filter((e) => e.checkVisibility()).map((e) => e.textContent)`)
			b.t.Fatalf("%s %v\n got %q\nwant %q\nnotices: %s", script, args, got, want, notices)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// reads waits until the visible elements that match have these texts.
func (b tab) reads(selector string, want ...string) {
	b.t.Helper()
	const texts = `$$(%s).filter((e) => e.checkVisibility()).map((e) => e.textContent).join("|")`
	b.sees(strings.Join(want, "|"), texts, selector)
}

// click presses the first element that matches with the mouse, once it shows.
func (b tab) click(selector string) {
	b.t.Helper()
	b.sees("true", `$(%s)?.checkVisibility()`, selector)
	b.eval(`$(%s).scrollIntoView({block: "nearest"})`, selector)
	check(b.t, b.driver.clickAt(b.middleOf(selector)))
}

// middleOf returns a point of the window in the element's first line.
func (b tab) middleOf(selector string) (x, y float64) {
	b.t.Helper()
	point := b.eval(`((r) => [r.x + r.width / 2, r.y + r.height / 2].join(" "))($(%s).getClientRects()[0])`, selector)
	_, err := fmt.Sscan(point, &x, &y)
	check(b.t, err)
	return x, y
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
	b.sees("true", `$(%s)?.checkVisibility()`, selector)
	b.eval(`$(%s).focus()`, selector)
	b.press(keys)
}

func (b tab) press(keys string) {
	b.t.Helper()
	check(b.t, b.driver.press(keys))
}

func (b tab) reload() {
	b.t.Helper()
	check(b.t, b.driver.reload())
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
