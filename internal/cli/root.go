// Package cli is the salient command. Each subcommand is a file of its own; this one holds what they share: the
// streams, the list of commands, and what an error means for the exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/run/output"
	"github.com/salient/salient/internal/server/pipe"
)

// The exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130 // as a shell reports Ctrl-C
)

// app is the program's link to its surroundings, so that a test can supply others.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	caller         *pipe.Call // if not nil, it gets the warnings and the progress

	quiet   bool
	read    output.Inputs           // the files that the command reads, which no output may replace
	locks   map[string]*output.Lock // of the paths that it has claimed
	console console
}

// Main runs the program with the process's arguments, streams and signals, and returns its exit status.
func Main() int {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe becomes an error, so that the run can clean up
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv}
	return a.run(ctx, os.Args[1:])
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "salient",
		Short: "Mark what matters in a text",
		Long: `Salient marks what matters in a text. It picks the words to stress in posters,
slides, captions and spoken prompts. It gives a document's keywords, a short list
of what it is about. And it marks its keyphrases: every term where it stands,
with its type and links. The default model is built in.`,
		Example: `  salient emphasize -t "It is the courage to continue that counts."
  salient emphasize talk.srt -o stressed.srt
  salient keywords paper.pdf
  salient keyphrases abstracts.csv -o phrases.jsonl`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("salient {{.Version}}\n")
	root.PersistentFlags().BoolVarP(&a.quiet, "quiet", "q", false, "show no progress")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Mark texts", append(a.jobCommands(), a.digestCommand(), a.serveCommand())...)
	group("Make and get models", a.trainCommand(), a.modelsCommand(), a.dataCommand())
	group("Judge models", a.evalCommand(), a.compareCommand(), a.crossValidateCommand(), a.reproduceCommand())
	root.AddCommand(a.versionCommand(), a.pipeCommand())
	root.InitDefaultCompletionCmd()
	return root
}

func (a *app) run(ctx context.Context, args []string) int {
	cmd, err := a.execute(ctx, args)
	switch {
	case err == nil, isClosedPipe(err):
		return exitOK
	case ctx.Err() != nil:
		a.say("salient: interrupted")
		return exitInterrupted
	case isUsageError(err):
		a.say(fmt.Sprintf("salient: %s\nSee '%s --help'.", strings.TrimSpace(err.Error()), cmd.CommandPath()))
		return exitUsage
	}
	a.say("salient: " + err.Error())
	return exitFailed
}

// execute runs the command that the arguments name, and returns it.
func (a *app) execute(ctx context.Context, args []string) (*cobra.Command, error) {
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	started := false
	a.watch(root, &started)
	defer a.releaseAll()
	defer a.console.clear()
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = usageError{err}
	}
	return cmd, err
}

// watch notes when a command's own work starts: whatever fails before that is wrong usage. It also makes a group
// of commands refuse an unknown one, where cobra would show help and succeed.
func (a *app) watch(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			a.noteFlagInputs(cmd)
			return run(cmd, args)
		}
	} else if cmd.HasParent() && cmd.HasSubCommands() {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, sub := range cmd.Commands() {
		a.watch(sub, started)
	}
}

// usageError is an error in how the command was called.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func isUsageError(err error) bool {
	_, isUsage := errors.AsType[usageError](err)
	return isUsage || errors.Is(err, salient.ErrOption)
}

// isClosedPipe reports whether err comes from writing to a pipe whose reader, such as head, has had enough.
// A socket's error is no *os.PathError, so a broken download is still reported.
func isClosedPipe(err error) bool {
	pathErr, ok := errors.AsType[*os.PathError](err)
	return ok && pathErr.Op == "write" && isBrokenPipe(pathErr.Err)
}
