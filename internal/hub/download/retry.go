package download

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"
)

const (
	maxAttempts = 5               // in a row that bring no new bytes
	maxPause    = 6 * time.Minute // however long a server asks us to wait; the hub counts requests in windows of five
)

// transient marks a failure that another attempt may not meet.
type transient struct {
	error
	advanced bool          // the attempt brought new bytes
	wait     time.Duration // the least pause that the server asked for
}

func (t transient) Unwrap() error { return t.error }

func statusError(resp *http.Response) error {
	err := &StatusError{resp.StatusCode, resp.Request.URL.Host, resp.Header}
	isBusy := err.Code == http.StatusRequestTimeout || err.Code == http.StatusTooManyRequests
	if !isBusy && err.Code < http.StatusInternalServerError {
		return err
	}
	return transient{error: err, wait: waitAskedFor(resp)}
}

// windowEnd finds the seconds that are left of a used-up quota, as in `RateLimit: "resolvers";r=0;t=120`.
var windowEnd = regexp.MustCompile(`;\s*r=0\s*;\s*t=(\d+)`)

func waitAskedFor(resp *http.Response) time.Duration {
	asked := resp.Header.Get("Retry-After")
	if date, err := http.ParseTime(asked); err == nil {
		return time.Until(date)
	}
	if window := windowEnd.FindStringSubmatch(resp.Header.Get("RateLimit")); asked == "" && window != nil {
		asked = window[1]
	}
	seconds, _ := strconv.ParseInt(asked, 10, 32)
	return time.Duration(seconds) * time.Second
}

func networkError(host string, err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // after a redirect the URL may hold a signature
	}
	err = fmt.Errorf("no answer from %s: %w", host, err)
	dns, isDNS := errors.AsType[*net.DNSError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	if isDNS && dns.IsNotFound || isCertificate {
		return err
	}
	return transient{error: err}
}

// watchdog ends an attempt unless it is reset in time. A deadline for the whole would fail large files on slow lines.
type watchdog struct {
	timer   *time.Timer
	timeout time.Duration
}

func (w *watchdog) reset() { w.timer.Reset(w.timeout) }

// retry repeats attempt while its failures are transient.
func (c *Client) retry(ctx context.Context, attempt func(context.Context, *watchdog) error) error {
	failures := 0
	for {
		err := c.watch(ctx, attempt)
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		failure, ok := errors.AsType[transient](err)
		if !ok {
			return err
		}
		if failure.advanced {
			failures = 0
		}
		failures++
		if failures == maxAttempts {
			return fmt.Errorf("%w (tried %d times)", failure.error, maxAttempts)
		}
		if err := c.backOff(ctx, failures, failure.wait); err != nil {
			return err
		}
	}
}

// watch makes one attempt, under a watchdog.
func (c *Client) watch(ctx context.Context, attempt func(context.Context, *watchdog) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := cmp.Or(c.Timeout, 30*time.Second)
	timer := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("silent for %v", timeout)) })
	defer timer.Stop()
	return attempt(ctx, &watchdog{timer: timer, timeout: timeout})
}

// backOff waits twice as long after each failure, or as long as the server asked if that is longer.
func (c *Client) backOff(ctx context.Context, failures int, asked time.Duration) error {
	pause := cmp.Or(c.Pause, time.Second/2) << (failures - 1)
	if asked > pause {
		pause = min(asked, maxPause)
		if c.Waiting != nil {
			c.Waiting(pause)
		}
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
