package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/server"
	"github.com/salient/salient/text"
)

// maxBodyMB keeps the server's sums of bytes far from overflow.
const maxBodyMB = 4096

// serveRun is a run of serve.
type serveRun struct {
	*app
	config              server.Config
	addr                string
	models              []string
	bodyMB              int
	logFormat, logLevel string
}

func (a *app) serveCommand() *cobra.Command {
	s := &serveRun{app: a, config: server.Config{Limits: server.DefaultLimits}}
	s.bodyMB = int(s.config.Limits.Body >> 20)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve every job as an HTTP API and a web page",
		Long: `Serve every job as an HTTP API, and a web page to try and correct them in.
The API is described at /openapi.json. If SALIENT_TOKEN is set, requests must
bear it. Ctrl-C or SIGTERM lets running requests finish.

With no --model, it offers small, and also multilingual, whose encoder is
downloaded when a request first asks for it.`,
		Example: `  salient serve
  curl localhost:8080/v1/emphasis --json '{"text": "Never stop learning"}'
  curl localhost:8080/v1/keyphrases -F file=@paper.pdf -F to=csv
  SALIENT_TOKEN=secret salient serve --addr :8080 -m best -m mine=my.safetensors`,
		Args:       noArguments,
		SuggestFor: []string{"server", "web", "api"},
		RunE:       func(cmd *cobra.Command, _ []string) error { return s.serve(cmd.Context()) },
	}
	flags, limits := cmd.Flags(), &s.config.Limits
	flags.SortFlags = false
	flags.StringVar(&s.addr, "addr", "127.0.0.1:8080", "listen at `HOST:PORT`; port 0 takes a free one")
	flags.StringArrayVarP(&s.models, "model", "m", nil,
		"a `MODEL` to offer: "+modelChoices+", or NAME=PATH; repeat it for several, a job's default first")
	flags.StringSliceVar(&s.config.Origins, "cors", nil, "let pages from these `ORIGINS` call the API; * is any")
	flags.StringSliceVar(&s.config.Hosts, "allow-host", nil, "answer to these host `NAMES` as well as to localhost")
	flags.Var(countFlag{&s.bodyMB}, "max-body", "the largest request, in MB")
	flags.Var(countFlag{&limits.Texts}, "max-texts", "the most texts in a request")
	flags.Var(countFlag{&limits.Queue}, "queue", "how many requests of a size may wait; more get 503")
	flags.DurationVar(&limits.Timeout, "timeout", limits.Timeout,
		"the `TIME` a client has to send or receive, plus a second for every 32 KB")
	flags.DurationVar(&limits.Grace, "grace", limits.Grace,
		"the `TIME` that running requests have to finish after SIGTERM")
	flags.StringVar(&s.logFormat, "log-format", "", "the log's `FORMAT`: text or json (default: text on a terminal)")
	flags.StringVar(&s.logLevel, "log-level", "info", "log from this `LEVEL`: debug, info, warn or error")
	completeWith(cmd, "model", completeModels)
	complete(cmd, "log-format", "text", "json")
	complete(cmd, "log-level", "debug", "info", "warn", "error")
	return cmd
}

func (s *serveRun) serve(ctx context.Context) (err error) {
	if err := s.checkFlags(); err != nil {
		return err
	}
	if s.config.Log, err = s.logger(); err != nil {
		return err
	}
	if s.config.Models, err = s.loadModels(ctx); err != nil {
		return err
	}
	if s.config.LazyModels, err = s.lazyModels(); err != nil {
		return err
	}
	s.config.Version = version()
	s.config.Token = strings.TrimSpace(s.getenv("SALIENT_TOKEN"))
	srv, err := server.New(s.config)
	if err != nil {
		return usageError{err}
	}
	listener, err := net.Listen("tcp", s.addr)
	if err != nil {
		return fmt.Errorf("%w; give --addr another address, such as 127.0.0.1:8081", err)
	}
	url := localURL(listener.Addr().(*net.TCPAddr))
	if s.logFormat == "" && terminalWidth(s.stderr) > 0 {
		s.say("Salient is at " + url + " (Ctrl-C stops it)")
	} else {
		s.config.Log.Info("listening", "url", url, "version", s.config.Version)
	}
	err = srv.Serve(ctx, listener)
	if err != nil && ctx.Err() != nil {
		s.config.Log.Error(err.Error()) // after a signal, the caller says only "interrupted"
	}
	return err
}

func (s *serveRun) checkFlags() error {
	limits := &s.config.Limits
	limits.Body = format.Limit(s.bodyMB) << 20
	_, _, err := net.SplitHostPort(s.addr)
	switch {
	case err != nil:
		return usagef("--addr is %q; give HOST:PORT, such as 127.0.0.1:8080, or :8080 for every interface", s.addr)
	case s.bodyMB > maxBodyMB:
		return usagef("--max-body is %d; it counts MB, up to %d", s.bodyMB, maxBodyMB)
	case limits.Timeout <= 0 || limits.Grace <= 0:
		return usagef("--timeout and --grace take a time above zero, such as 30s")
	}
	return nil
}

func (s *serveRun) logger() (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(s.logLevel)) != nil {
		return nil, usagef("--log-level is %q; use debug, info, warn or error", s.logLevel)
	}
	if s.quiet {
		level = max(level, slog.LevelWarn)
	}
	opts := &slog.HandlerOptions{Level: level}
	switch {
	case s.logFormat == "text", s.logFormat == "" && terminalWidth(s.stderr) > 0:
		return slog.New(slog.NewTextHandler(s.stderr, opts)), nil
	case s.logFormat == "json", s.logFormat == "":
		return slog.New(slog.NewJSONHandler(s.stderr, opts)), nil
	}
	return nil, usagef("--log-format is %q; use text or json", s.logFormat)
}

// loadModels loads those that --model names, and then the built-in one if a job would otherwise have none.
func (s *serveRun) loadModels(ctx context.Context) ([]server.Model, error) {
	var models []server.Model
	var served []text.Job
	load := func(name, source string) error {
		model, err := s.fetchModel(ctx, source)
		if err == nil {
			models = append(models, server.Model{Name: name, Engine: model})
			served = append(served, model.Info().Jobs...)
		}
		return err
	}
	for _, arg := range s.models {
		name, source, named := strings.Cut(arg, "=")
		if !named || exists(arg) {
			name, source = strings.TrimSuffix(filepath.Base(arg), ".safetensors"), arg
		}
		if err := load(name, source); err != nil {
			return nil, err
		}
	}
	unserved := func(job *jobs.Job) bool { return !slices.Contains(served, job.Name) }
	isSmall := func(m server.Model) bool { return m.Name == salient.Small }
	if !slices.ContainsFunc(jobs.All, unserved) || slices.ContainsFunc(models, isSmall) {
		return models, nil
	}
	err := load(salient.Small, salient.Small)
	return models, err
}

// multilingualBytes is about the size of that model's encoder, which a user is told before asking for it.
const multilingualBytes = 480e6

// lazyModels returns multilingual, unless --model has said what is to be served.
func (s *serveRun) lazyModels() ([]server.LazyModel, error) {
	if len(s.models) > 0 {
		return nil, nil
	}
	info, err := salient.Inspect(salient.Multilingual)
	if err != nil {
		return nil, err
	}
	lazy := server.LazyModel{Info: info}
	cached, _ := s.hub().Snapshots() // a cache that cannot be read fails only the requests that need it
	if !isCached(info.Encoders[0], cached) {
		lazy.DownloadBytes = multilingualBytes
	}
	lazy.Load = func(ctx context.Context, progress func(salient.Progress)) (server.Engine, error) {
		if err := salient.Download(ctx, salient.Multilingual, progress); err != nil {
			return nil, err
		}
		return salient.Load(ctx, salient.Multilingual)
	}
	return []server.LazyModel{lazy}, nil
}

// localURL returns the URL at which this machine reaches a listener.
func localURL(addr *net.TCPAddr) string {
	if addr.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", addr.Port)
	}
	return "http://" + addr.String()
}
