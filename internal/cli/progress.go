package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/server/pipe"
)

// The units that a progress bar treats specially.
const (
	unitBytes = "bytes" // shown as kB, MB or GB
	unitShare = ""      // only the percentage and the time left are shown
)

// Quick work shows no progress at all, and a log gets few lines.
const (
	barDelay     = 500 * time.Millisecond
	barInterval  = 100 * time.Millisecond
	lineDelay    = 5 * time.Second
	lineInterval = 30 * time.Second
)

// progress shows how far long work has come, its rate and the time left: as a bar on a terminal, and elsewhere
// as a plain line now and then. It is safe for concurrent use.
type progress struct {
	app         *app
	label, unit string
	width       int // of the terminal; 0 for plain lines
	now         func() time.Time

	mu        sync.Mutex
	note      string
	startDone int64     // what was done when the rate began to be measured
	startTime time.Time // zero until then
	nextShown time.Time
}

// progress starts a bar for work that is counted in a unit, such as "records", "texts" or unitBytes.
func (a *app) progress(label, unit string) *progress {
	p := &progress{app: a, label: plain.Printable(label), unit: unit, now: time.Now}
	p.nextShown = p.now().Add(lineDelay)
	if a.obeysEscapes(a.stderr) {
		p.width = terminalWidth(a.stderr)
		p.nextShown = p.now().Add(barDelay)
	}
	return p
}

// Set says how much is done, of a total that is 0 if unknown. The rate counts from the first call, so work that
// was resumed does not seem faster than it is.
func (p *progress) Set(done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.app.caller != nil {
		p.app.caller.Report(pipe.Progress{Label: p.label, Done: done, Total: total, Unit: p.unit, Note: p.note})
		return
	}
	now := p.now()
	if p.startTime.IsZero() {
		p.startDone, p.startTime = done, now
	}
	if p.app.quiet || now.Before(p.nextShown) {
		return
	}
	line := p.line(done, total, now.Sub(p.startTime))
	if p.width > 0 {
		p.nextShown = now.Add(barInterval)
		p.app.console.show(p.app.stderr, line)
	} else {
		p.nextShown = now.Add(lineInterval)
		p.app.say(line)
	}
}

// SetShare is Set for unitShare, with a share from 0 to 1.
func (p *progress) SetShare(share float64) {
	const steps = 1e6
	p.Set(int64(share*steps), steps)
}

// SetRecords estimates the total from the share of the input that these records took up, which is 0 if unknown.
func (p *progress) SetRecords(done int, shareOfInput float64) {
	var total int64
	if shareOfInput > 0 {
		total = int64(float64(done) / shareOfInput)
	}
	p.Set(int64(done), total)
}

// RestartRate says that the work so far took no real time, so that the rate counts from here.
func (p *progress) RestartRate(done int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.startDone, p.startTime = done, p.now()
}

// SetNote sets a few words, such as the latest loss, to show after the numbers.
func (p *progress) SetNote(note string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.note = plain.Printable(note)
}

// Done takes the bar away.
func (p *progress) Done() { p.app.console.clear() }

// line has a bar only if the total is known and the terminal has room for one.
func (p *progress) line(done, total int64, elapsed time.Duration) string {
	const barWidth = 20
	figures := p.figures(done, total, elapsed)
	if total <= 0 || uniseg.StringWidth(p.label+figures)+barWidth+2 >= p.width {
		return truncate(p.label+": "+figures, p.width)
	}
	filled := int(shareOf(done, total) * barWidth)
	return p.label + " " + strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled) + " " + figures
}

// figures gives those that are known of the percentage, the amount, the rate, the time left and the note.
func (p *progress) figures(done, total int64, elapsed time.Duration) string {
	var figures []string
	if total > 0 {
		figures = append(figures, fmt.Sprintf("%d%%", int(shareOf(done, total)*100)))
	}
	if p.unit != unitShare {
		figures = append(figures, p.formatAmount(done))
	}
	if measured := done - p.startDone; measured > 0 && elapsed > 0 {
		rate := float64(measured) / elapsed.Seconds()
		if p.unit != unitShare {
			figures = append(figures, p.formatRate(rate))
		}
		// A share may stand still while a step loads what it needs, so its first hundredth says nothing about the rate.
		tooEarly := p.unit == unitShare && 100*measured < total-p.startDone
		if total > done && !tooEarly {
			figures = append(figures, formatSeconds(float64(total-done)/rate)+" left")
		}
	}
	if p.note != "" {
		figures = append(figures, p.note)
	}
	return strings.Join(figures, ", ")
}

func shareOf(done, total int64) float64 { return min(max(float64(done)/float64(total), 0), 1) }

func (p *progress) formatAmount(n int64) string {
	switch {
	case p.unit == unitBytes:
		return humanize.Bytes(uint64(n))
	case n == 1:
		return "1 " + strings.TrimSuffix(p.unit, "s")
	}
	return humanize.Comma(n) + " " + p.unit
}

func (p *progress) formatRate(perSecond float64) string {
	switch {
	case p.unit == unitBytes:
		return humanize.Bytes(uint64(perSecond)) + "/s"
	case perSecond < 10:
		return fmt.Sprintf("%.2g/s", perSecond)
	}
	return humanize.Comma(int64(perSecond)) + "/s"
}

// truncate cuts a line so that it does not wrap, since a wrapped line cannot be redrawn. A width of 0 has no limit.
func truncate(line string, width int) string {
	runes := []rune(line)
	for width > 0 && uniseg.StringWidth(string(runes)) >= width {
		runes = runes[:len(runes)-1]
	}
	return string(runes)
}

// formatSeconds gives a time in its two largest units.
func formatSeconds(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	s := int64(seconds + 0.5)
	switch {
	case s < minute:
		return fmt.Sprintf("%ds", s)
	case s < hour:
		return fmt.Sprintf("%dm%02ds", s/minute, s%minute)
	case s < 2*day:
		return fmt.Sprintf("%dh%02dm", s/hour, s%hour/minute)
	}
	return fmt.Sprintf("%dd%02dh", s/day, s%day/hour)
}
