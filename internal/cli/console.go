package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/salient/salient/internal/format/document/plain"
)

// terminalWidth returns the number of columns of the terminal behind a stream, or 0 if there is none.
func terminalWidth(stream any) int {
	f, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// obeysEscapes reports whether w is a terminal on which a line can be redrawn.
func (a *app) obeysEscapes(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && terminalWidth(f) > 0 && a.getenv("TERM") != "dumb" && enableEscapes(f)
}

// usesColor reports whether w is a terminal that takes colour, and the user wants it.
func (a *app) usesColor(w io.Writer) bool { return a.getenv("NO_COLOR") == "" && a.obeysEscapes(w) }

// say writes a line to standard error. A message may quote the input, so its control characters are spelled out.
func (a *app) say(line string) {
	a.console.above(func() { fmt.Fprintln(a.stderr, plain.Printable(line)) })
}

// reportBad reports a record, a file or a download that has failed, while the others go on.
func (a *app) reportBad(err error) { a.say("salient: " + err.Error()) }

// warn reports something that does not stop the work. It is safe for concurrent use.
func (a *app) warn(message string) {
	if a.caller != nil {
		a.caller.Warn(message)
		return
	}
	a.say("salient: warning: " + message)
}

// note reports how the work is going, unless the user asked for quiet.
func (a *app) note(line string) {
	if !a.quiet {
		a.say(line)
	}
}

// console keeps a status line, such as a progress bar, beneath whatever else goes to the terminal.
type console struct {
	mu     sync.Mutex
	w      io.Writer
	status string
}

const eraseLine = "\r\x1b[K"

func (c *console) show(w io.Writer, status string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.w, c.status = w, status
	fmt.Fprint(w, eraseLine+status)
}

func (c *console) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status != "" {
		fmt.Fprint(c.w, eraseLine)
	}
	c.status = ""
}

// above takes the status line away while write writes whole lines.
func (c *console) above(write func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status != "" {
		fmt.Fprint(c.w, eraseLine)
		defer fmt.Fprint(c.w, c.status)
	}
	write()
}
