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
	maxAttempts  = 5 // in a row that bring no new bytes
	maxRedirects = 10
	maxPause     = 6 * time.Minute // however long a server asks us to wait; the hub counts requests in windows of five
)

// StatusError is a server's refusal.
type StatusError struct {
	Code   int
	Host   string
	Header http.Header
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.Host, e.Code, http.StatusText(e.Code))
}

// Head asks about a file. It follows redirects, but not beyond an answer that has the header named by stopAt.
// The body of the answer is closed.
func (c *Client) Head(ctx context.Context, address, stopAt string) (resp *http.Response, err error) {
	enough := func(resp *http.Response) bool { return resp.Header.Get(stopAt) != "" }
	err = c.retry(ctx, func(ctx context.Context, _ *watchdog) error {
		if resp, err = c.send(ctx, http.MethodHead, address, 0, enough); err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode >= http.StatusBadRequest {
			return statusError(resp)
		}
		return nil
	})
	return resp, err
}

// send makes one request, for the bytes from offset on. enough, if set, says which redirects not to follow.
func (c *Client) send(ctx context.Context, method, address string, offset int64, enough func(*http.Response) bool) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an http:// or https:// address", address)
	}
	req.Header.Set("User-Agent", "salient")
	req.Header.Set("Accept-Encoding", "identity") // sizes and ranges must count the file's own bytes
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return fmt.Errorf("more than %d redirects", maxRedirects)
		}
		if enough != nil && enough(next.Response) {
			return http.ErrUseLastResponse
		}
		// net/http would pass the token on to a subdomain, to another port, and from https to http.
		if next.URL.Scheme != req.URL.Scheme || next.URL.Host != req.URL.Host {
			next.Header.Del("Authorization")
		}
		return nil
	}}
	resp, err := client.Do(req)
	if err != nil {
		return nil, networkError(req.URL.Host, err)
	}
	return resp, nil
}

// transient marks a failure that another attempt may not meet.
type transient struct {
	error
	advanced bool          // the attempt brought new bytes
	wait     time.Duration // the least pause that the server asked for
}

func (t transient) Unwrap() error { return t.error }

func statusError(resp *http.Response) error {
	err := &StatusError{resp.StatusCode, resp.Request.URL.Host, resp.Header}
	if err.Code != http.StatusRequestTimeout && err.Code != http.StatusTooManyRequests && err.Code < http.StatusInternalServerError {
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
	timeout := cmp.Or(c.Timeout, 30*time.Second)
	for failures := 1; ; failures++ {
		attemptCtx, cancel := context.WithCancelCause(ctx)
		w := watchdog{time.AfterFunc(timeout, func() { cancel(fmt.Errorf("silent for %v", timeout)) }), timeout}
		err := attempt(attemptCtx, &w)
		w.timer.Stop()
		cancel(nil)

		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		failure, ok := errors.AsType[transient](err)
		if !ok {
			return err
		}
		if failure.advanced {
			failures = 1
		}
		if failures == maxAttempts {
			return fmt.Errorf("%w (tried %d times)", failure.error, maxAttempts)
		}
		pause := cmp.Or(c.Pause, time.Second/2) << (failures - 1)
		if failure.wait > pause {
			pause = min(failure.wait, maxPause)
			if c.Waiting != nil {
				c.Waiting(pause)
			}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
