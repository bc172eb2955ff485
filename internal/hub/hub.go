// Package hub fetches models from the Hugging Face hub into the cache that Hugging Face's own libraries use, so that
// either finds what the other has downloaded.
//
// Unlike those libraries, it never asks whether a cached model has changed unless told to: a warm cache makes no
// request and needs no write permission.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/hub/download"
	"github.com/salient/salient/internal/sys/env"
)

// Client reads and fills a cache. It is safe for concurrent use, also beside other processes.
type Client struct {
	download.Client // has Token and Progress

	Endpoint string // the hub's address, without a final slash
	Cache    string // the cache's folder
	Offline  bool   // make no request
	Symlinks bool   // link snapshots to blobs where the system allows it
	Refresh  bool   // ask the hub even about cached files, and replace those that are old or damaged

	// Supported, if set, judges an encoder by its small files in dir. Encoder asks it before the large download,
	// and Snapshots lists only what it accepts.
	Supported func(dir string) error
}

// FromEnv returns a client with the settings of the environment; see package env.
func FromEnv() *Client {
	return &Client{
		Client:   download.Client{Token: env.HubToken(), Timeout: env.HubTimeout()},
		Endpoint: env.HubEndpoint(),
		Cache:    env.HubCache(),
		Offline:  env.HubOffline(),
		Symlinks: env.HubSymlinks(),
	}
}

// Fetch returns a folder that holds the files of a model, all from one commit, and downloads those that the cache
// lacks. name is "org/model" or "model", and may end in "@" and a branch, tag or commit.
func (c *Client) Fetch(ctx context.Context, name string, files ...string) (dir string, err error) {
	return c.fetch(ctx, name, files, nil)
}

// fetch stops if approve, which may be nil, refuses a folder that has all but the last of the files, and the
// tokenizer's settings if the model has any.
func (c *Client) fetch(
	ctx context.Context, name string, files []string, approve func(dir string) error,
) (dir string, err error) {
	r, err := c.repo(name)
	if err != nil {
		return "", err
	}
	if len(files) == 0 {
		panic("hub: Fetch needs at least one file")
	}
	for _, file := range files {
		if !isRelative(file) {
			return "", fmt.Errorf("%q is not the name of a file in a model's repository", file)
		}
	}
	missing := files
	if commit, ok := r.cachedCommit(); ok {
		dir = r.snapshot(commit)
		missing = absent(dir, files)
	}
	switch {
	case len(missing) == 0 && !c.Refresh:
		return dir, nil
	case len(missing) == 0 && c.Offline:
		return "", fmt.Errorf("cannot update %s while HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set", name)
	case c.Offline:
		return "", fmt.Errorf("the cache %s lacks %s of %s, and HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set; "+
			"unset it and run 'salient models pull %s'",
			c.Cache, strings.Join(missing, ", "), name, name)
	}

	remotes, revision, err := c.describeAll(ctx, r, name, files)
	if err != nil {
		return "", err
	}
	for i, file := range files {
		if i == len(files)-1 && approve != nil {
			if err := c.storeIfThere(ctx, r, revision, tokenizerSettings); err != nil {
				return "", c.explain(name, tokenizerSettings, err)
			}
			if err := approve(r.snapshot(revision)); err != nil {
				return "", fmt.Errorf("%s: %w", name, err)
			}
		}
		if err := c.store(ctx, r, remotes[i], filepath.Join(r.snapshot(revision), file)); err != nil {
			return "", c.explain(name, file, err)
		}
	}
	// The ref moves last, so that a failed update leaves the old snapshot in use.
	if err := r.setRef(revision); err != nil {
		return "", fmt.Errorf("%w; name the commit instead: %s@%s", err, r.id, revision)
	}
	return r.snapshot(revision), nil
}

// describeAll asks about every file, at one commit. That spares a large download when a later file does not exist.
func (c *Client) describeAll(
	ctx context.Context, r repo, name string, files []string,
) (remotes []download.File, revision string, err error) {
	revision = r.revision
	for _, file := range files {
		remote, commit, err := c.describe(ctx, r, revision, file)
		if file == weightsFile && isNotFound(err) {
			if _, _, err := c.describe(ctx, r, revision, shardIndex); err == nil {
				return nil, "", fmt.Errorf("%s: %w", name, errSharded)
			}
		}
		if err != nil {
			return nil, "", c.explain(name, file, err)
		}
		remotes = append(remotes, remote)
		revision = commit
	}
	return remotes, revision, nil
}

func isNotFound(err error) bool {
	status, ok := errors.AsType[*download.StatusError](err)
	return ok && status.Code == http.StatusNotFound
}

// storeIfThere fetches a file that a model need not have.
func (c *Client) storeIfThere(ctx context.Context, r repo, commit, file string) error {
	remote, _, err := c.describe(ctx, r, commit, file)
	switch {
	case isNotFound(err):
		return nil
	case err != nil:
		return err
	}
	return c.store(ctx, r, remote, filepath.Join(r.snapshot(commit), file))
}

// describe asks the hub for a file's checksum and size, and for the commit that revision stands for.
func (c *Client) describe(
	ctx context.Context, r repo, revision, file string,
) (f download.File, commit string, err error) {
	address := func(revision string) string {
		path := url.URL{Path: "/" + file}
		return c.Endpoint + "/" + r.id + "/resolve/" + url.PathEscape(revision) + path.EscapedPath()
	}
	// The hub answers for a large file itself, in X-Linked headers, and redirects to a store whose ETag is no checksum.
	resp, err := c.Head(ctx, address(revision), "X-Linked-Etag")
	if err != nil {
		return f, "", err
	}
	commit = resp.Header.Get("X-Repo-Commit")
	etag := cmp.Or(resp.Header.Get("X-Linked-Etag"), resp.Header.Get("Etag"))
	checksum := download.Checksum(strings.Trim(strings.TrimPrefix(etag, "W/"), `"`))
	f = download.File{Name: file, URL: address(commit), Checksum: checksum}
	if !isCommit(commit) || !f.Checksum.Valid() {
		return f, "", fmt.Errorf("%s gave no commit or no checksum, so it may not be a hub; "+
			"check HF_ENDPOINT and your proxy", resp.Request.URL.Host)
	}
	if isCommit(revision) && commit != revision {
		return f, "", fmt.Errorf("%s answered for commit %s instead of %s", resp.Request.URL.Host, commit, revision)
	}
	if size, err := strconv.ParseInt(resp.Header.Get("X-Linked-Size"), 10, 64); err == nil {
		f.Size = max(size, 0)
	} else if resp.StatusCode == http.StatusOK {
		f.Size = max(resp.ContentLength, 0)
	}
	return f, commit, nil
}

// explain adds the file that could not be had, and the way out.
func (c *Client) explain(name, file string, err error) error {
	advice := fmt.Sprintf("to try again, run 'salient models pull %s'", name)
	_, isPath := errors.AsType[*fs.PathError](err)
	status, isStatus := errors.AsType[*download.StatusError](err)
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case isPath:
		advice = fmt.Sprintf("set HF_HUB_CACHE to a folder that you can write to and that has room, then run "+
			"'salient models pull %s'", name)
	case !isStatus:
	case status.Header.Get("X-Error-Code") == "EntryNotFound":
		advice = "the model has no such file"
	case status.Header.Get("X-Error-Code") == "RevisionNotFound":
		advice = "the model has no such branch, tag or commit"
	case status.Code == http.StatusNotFound:
		advice = "check the model's name and revision, and that it has this file"
	case status.Code == http.StatusUnauthorized || status.Code == http.StatusForbidden:
		// The hub does not tell strangers whether a model exists.
		advice = "check the model's name; if it is private or gated, set HF_TOKEN to a token that may read it"
	}
	return fmt.Errorf("cannot get %s of %s: %w; %s", file, name, err, advice)
}
