package server

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"golang.org/x/net/websocket"
)

// firefox drives that browser through WebDriver BiDi, which it speaks with no other program's help.
type firefox struct {
	socket *websocket.Conn
	tab    string // the id of its browsing context
	faults io.Writer
}

type object = map[string]any

const (
	firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
user_pref("browser.download.alwaysOpenPanel", false);
`
	driverOrigin = "http://localhost"
)

// webDriverKeys has the codes of the keys that type no character.
var webDriverKeys = map[string]string{
	kb.Tab: "\ue004", kb.Enter: "\ue006", kb.End: "\ue010", kb.Home: "\ue011", kb.ArrowLeft: "\ue012",
}

func startFirefox(t *testing.T, program, downloads string, faults io.Writer) driver {
	socket, err := websocket.Dial(launchFirefox(t, program, downloads)+"/session", "", driverOrigin)
	check(t, err)
	f := &firefox{socket: socket, faults: faults}
	t.Cleanup(func() {
		check(t, f.call("browser.close", object{}, nil))
		_ = socket.Close() // the browser may have closed it already
	})

	var created struct{ Context string }
	check(t, f.call("session.new", object{"capabilities": object{}}, nil))
	check(t, f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
	check(t, f.call("browsingContext.create", object{"type": "tab"}, &created))
	f.tab = created.Context
	return f
}

// launchFirefox returns the URL at which the browser takes commands.
func launchFirefox(t *testing.T, program, downloads string) string {
	profile := t.TempDir()
	preferences := fmt.Appendf(nil, firefoxPreferences, downloads)
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), preferences, 0o600))
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", driverOrigin)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})

	lines := bufio.NewScanner(log)
	for lines.Scan() {
		if url, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return url
		}
	}
	t.Fatal("Firefox ended before it took commands")
	return ""
}

// call sends a command and waits for its result, which may be nil. It notes the errors that are logged meanwhile.
func (f *firefox) call(method string, params object, result any) error {
	if err := f.socket.SetDeadline(time.Now().Add(2 * time.Minute)); err != nil {
		return err
	}
	if err := websocket.JSON.Send(f.socket, object{"id": 1, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var reply struct {
			Type, Message string
			Result        json.RawMessage
			Params        struct{ Level, Text string }
		}
		if err := websocket.JSON.Receive(f.socket, &reply); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
		switch {
		case reply.Type == "error":
			return fmt.Errorf("%s: %s", method, reply.Message)
		case reply.Type == "success" && result == nil:
			return nil
		case reply.Type == "success":
			return json.Unmarshal(reply.Result, result)
		case reply.Params.Level == "error":
			fmt.Fprintln(f.faults, reply.Params.Text)
		}
	}
}

func (f *firefox) navigate(url string) error {
	return f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"}, nil)
}

func (f *firefox) reload() error {
	return f.call("browsingContext.reload", object{"context": f.tab, "wait": "complete"}, nil)
}

func (f *firefox) resize(width, height int) error {
	viewport := object{"width": width, "height": height}
	return f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": viewport}, nil)
}

func (f *firefox) evaluate(script string) (string, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	params := object{"expression": script, "target": object{"context": f.tab}, "awaitPromise": false}
	err := f.call("script.evaluate", params, &outcome)
	if outcome.ExceptionDetails != nil {
		err = errors.New(outcome.ExceptionDetails.Text)
	}
	return outcome.Result.Value, err
}

func (f *firefox) clickAt(x, y float64) error {
	return f.perform("pointer", []object{
		{"type": "pointerMove", "x": int(x), "y": int(y)},
		{"type": "pointerDown", "button": 0},
		{"type": "pointerUp", "button": 0},
	})
}

func (f *firefox) press(keys string) error {
	var actions []object
	for key := range strings.SplitSeq(keys, "") {
		key = cmp.Or(webDriverKeys[key], key)
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	return f.perform("key", actions)
}

func (f *firefox) perform(device string, actions []object) error {
	source := object{"type": device, "id": device, "actions": actions}
	return f.call("input.performActions", object{"context": f.tab, "actions": []object{source}}, nil)
}
