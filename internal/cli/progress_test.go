package cli

import (
	"strings"
	"testing"
	"time"
)

// clocked returns a progress bar, a function that lets time pass for it, and what it has written.
func clocked(width int) (p *progress, wait func(time.Duration), written *strings.Builder) {
	now := time.Unix(0, 0)
	written = &strings.Builder{}
	p = &progress{
		app:       &app{stderr: written},
		label:     "work",
		unit:      "records",
		width:     width,
		now:       func() time.Time { return now },
		nextShown: now.Add(lineDelay),
	}
	return p, func(d time.Duration) { now = now.Add(d) }, written
}

func TestProgressInALogIsAPlainLineNowAndThen(t *testing.T) {
	p, wait, written := clocked(0)
	for done := int64(1000); done <= 2000; done += 20 { // the first thousand were resumed
		p.Set(done, 10_000)
		wait(time.Second)
	}
	const want = "work: 11%, 1,100 records, 20/s, 7m25s left\nwork: 17%, 1,700 records, 20/s, 6m55s left\n"
	if written.String() != want {
		t.Errorf("got\n%s", written)
	}
}

func TestProgressWordsEachUnitAndSpanOfTime(t *testing.T) {
	for _, c := range []struct {
		unit        string
		done, total int64
		want        string
	}{
		{unitBytes, 150e6, 1400e6, "work: 10%, 150 MB, 2.5 MB/s, 8m20s left"},
		{"records", 1, 100, "work: 1%, 1 record, 0.017/s, 1h39m left"},
		{"records", 1, 10_000, "work: 0%, 1 record, 0.017/s, 6d22h left"},
		{"texts", 120_000, 100_000, "work: 100%, 120,000 texts, 2,000/s"}, // the total was an estimate
	} {
		p, _, _ := clocked(0)
		p.unit = c.unit
		if got := p.line(c.done, c.total, time.Minute); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAShareGivesNoTimeLeftUntilItHasMoved(t *testing.T) {
	p, _, _ := clocked(0)
	p.unit, p.startDone = unitShare, 5000
	for done, want := range map[int64]string{5001: "work: 50%", 5500: "work: 55%, 9m00s left"} {
		if got := p.line(done, 10_000, time.Minute); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestProgressOnATerminalMakesWayForMessages(t *testing.T) {
	p, wait, written := clocked(80)
	p.RestartRate(0)
	wait(10 * time.Second)
	p.Set(5, 10)
	p.app.warn("an \x1b escape")
	p.Done()
	const bar = "work ██████████░░░░░░░░░░ 50%, 5 records, 0.5/s, 10s left"
	if want := eraseLine + bar + eraseLine + "salient: warning: an \\x1b escape\n" + bar + eraseLine; written.String() != want {
		t.Errorf("got %q", written)
	}
}

func TestProgressFitsANarrowTerminalAndObeysQuiet(t *testing.T) {
	p, wait, written := clocked(15)
	wait(time.Minute)
	p.app.quiet = true
	p.Set(1, 0)
	p.app.quiet = false
	p.Set(1234, 0)
	if want := eraseLine + "work: 1,234 re"; written.String() != want {
		t.Errorf("got %q", written)
	}
}
