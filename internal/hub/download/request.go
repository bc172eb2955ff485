package download

import (
	"context"
	"fmt"
	"net/http"
)

const maxRedirects = 10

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
func (c *Client) send(
	ctx context.Context, method, address string, offset int64, enough func(*http.Response) bool,
) (*http.Response, error) {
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
