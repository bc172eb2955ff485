package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/server/pipe"
)

// The units that a progress bar treats specially.
const (
	unitBytes = "bytes" // shown in megabytes
	unitShare = ""      // only the percentage and the time left are shown
)

// Quick work shows no progress at all, and a log gets few lines.
const (
	firstBar, nextBar   = 500 * time.Millisecond, 100 * time.Millisecond
	firstLine, nextLine = 5 * time.Second, 30 * time.Second
)

// progress shows how far long work has come, its rate and the time left: as a bar on a terminal, and elsewhere
// as a plain line now and then. It is safe for concurrent use.
type progress struct {
	app         *app
	label, unit string
	width       int // of the terminal; 0 for plain lines
	now         func() time.Time

	mu       sync.Mutex
	detail   string
	based    bool
	base     int64 // what was done when the rate began to be measured
	baseTime time.Time
	due      time.Time
}

// progress starts a bar for work that is counted in a unit, such as "records", "steps" or unitBytes.
func (a *app) progress(label, unit string) *progress {
	p := &progress{app: a, label: plain.Printable(label), unit: unit, now: time.Now, due: time.Now().Add(firstLine)}
	if a.obeysEscapes(a.stderr) {
		p.width, p.due = terminalWidth(a.stderr), time.Now().Add(firstBar)
	}
	return p
}

// Set says how much is done, of a total that is 0 if unknown. The rate counts from the first call, so work that
// was resumed does not seem faster than it is.
func (p *progress) Set(done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.app.caller != nil {
		p.app.caller.Report(pipe.Progress{Label: p.label, Done: done, Total: total, Unit: p.unit, Note: p.detail})
		return
	}
	now := p.now()
	if !p.based {
		p.based, p.base, p.baseTime = true, done, now
	}
	if p.app.quiet || now.Before(p.due) {
		return
	}
	line := p.line(done, total, now.Sub(p.baseTime))
	if p.width > 0 {
		p.due = now.Add(nextBar)
		p.app.console.show(p.app.stderr, line)
	} else {
		p.due = now.Add(nextLine)
		p.app.say(line)
	}
}

// Skip says that the work so far took no real time, so that the rate counts from here.
func (p *progress) Skip(done int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.based, p.base, p.baseTime = true, done, p.now()
}

// Note sets a few words, such as the latest loss, to show after the numbers.
func (p *progress) Note(detail string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.detail = plain.Printable(detail)
}

// Done takes the bar away.
func (p *progress) Done() { p.app.console.clear() }

func (p *progress) line(done, total int64, elapsed time.Duration) string {
	parts := []string{format.Commas(done) + " " + p.unit}
	if p.unit == unitBytes {
		parts[0] = fmt.Sprintf("%.1f MB", float64(done)/1e6)
	} else if done == 1 {
		parts[0] = strings.TrimSuffix(parts[0], "s")
	}
	if rate := float64(done-p.base) / elapsed.Seconds(); elapsed > 0 && rate > 0 {
		parts = append(parts, p.rate(rate))
		// A share may stand still while a step loads what it needs, so its first hundredth says nothing about the pace.
		if total > done && (p.unit != unitShare || 100*(done-p.base) >= total-p.base) {
			parts = append(parts, roughly(float64(total-done)/rate)+" left")
		}
	}
	if p.unit == unitShare {
		parts = parts[min(2, len(parts)):]
	}
	if p.detail != "" {
		parts = append(parts, p.detail)
	}
	if total <= 0 {
		return fit(p.label+": "+strings.Join(parts, ", "), p.width)
	}
	share := min(max(float64(done)/float64(total), 0), 1)
	numbers := strings.Join(slices.Insert(parts, 0, fmt.Sprintf("%d%%", int(share*100))), ", ")
	const length = 20
	if uniseg.StringWidth(p.label+numbers)+length+2 >= p.width {
		return fit(p.label+": "+numbers, p.width)
	}
	filled := int(share * length)
	return p.label + " " + strings.Repeat("█", filled) + strings.Repeat("░", length-filled) + " " + numbers
}

func (p *progress) rate(perSecond float64) string {
	switch {
	case p.unit == unitBytes:
		return fmt.Sprintf("%.1f MB/s", perSecond/1e6)
	case perSecond < 10:
		return fmt.Sprintf("%.2g/s", perSecond)
	}
	return format.Commas(int64(perSecond)) + "/s"
}

// fit cuts a line so that it does not wrap, since a wrapped line cannot be redrawn. A width of 0 has no limit.
func fit(line string, width int) string {
	for runes := []rune(line); width > 0 && len(runes) > 0 && uniseg.StringWidth(line) >= width; {
		runes = runes[:len(runes)-1]
		line = string(runes)
	}
	return line
}

// roughly gives a time in its two largest units.
func roughly(seconds float64) string {
	switch s := int64(seconds + 0.5); {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	case s < 48*3600:
		return fmt.Sprintf("%dh%02dm", s/3600, s/60%60)
	default:
		return fmt.Sprintf("%dd%02dh", s/86400, s/3600%24)
	}
}
