// Package cli is the salient command. Each subcommand has files of its own; this one holds what they share: the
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

	quiet     bool
	filesRead output.Inputs           // which no output may replace
	locks     map[string]*output.Lock // of the paths that it has claimed
	console   console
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

func init() { cobra.EnableCommandSorting = false } // the help lists the three jobs first

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "salient",
		Short: "Mark what matters in a text",
		Long: `Salient marks what matters in a text. It has three jobs: it picks the words to
stress, it says what a document is about in a short list of keywords, and it
marks keyphrases, which are all the terms where they stand, with their types and
links. The default model is built in, and needs no network.`,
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
	root.SetFlagErrorFunc(explainFlagError)
	// The help of flags is wrapped to the terminal's width. In a pipe that is 0, which leaves each flag on one line.
	wrapped := fmt.Sprintf(".FlagUsagesWrapped %d", terminalWidth(a.stdout))
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", wrapped))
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
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = helpTopic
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
		a.say("salient: " + strings.TrimSpace(err.Error()) + "\n" + pointToHelp(cmd))
		return exitUsage
	}
	a.say("salient: " + err.Error())
	return exitFailed
}

// execute runs the command that the arguments name, and returns it.
func (a *app) execute(ctx context.Context, args []string) (*cobra.Command, error) {
	root := a.rootCommand()
	if cmd, _, err := root.Find(args); err == nil {
		if err := checkDashes(cmd, args); err != nil {
			return cmd, err
		}
	}
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	started := false
	beforeEachRun(root, func(cmd *cobra.Command) {
		started = true
		a.addFlagInputs(cmd)
	})
	defer a.releaseAll()
	defer a.console.clear()
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started { // whatever fails before a command's own work is wrong usage
		err = usageError{err}
	}
	return cmd, err
}

// beforeEachRun has every command call start once its flags and arguments are found good. It also makes a group of
// commands refuse an unknown one, where cobra would show help and succeed.
func beforeEachRun(parent *cobra.Command, start func(*cobra.Command)) {
	for _, cmd := range parent.Commands() {
		cmd.PreRun = func(cmd *cobra.Command, _ []string) { start(cmd) }
		if !cmd.Runnable() {
			cmd.Args = noArguments
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
		beforeEachRun(cmd, start)
	}
}

// isClosedPipe reports whether err comes from writing to a pipe whose reader, such as head, has had enough.
// A socket's error is no *os.PathError, so a broken download is still reported.
func isClosedPipe(err error) bool {
	pathErr, ok := errors.AsType[*os.PathError](err)
	return ok && pathErr.Op == "write" && isBrokenPipe(pathErr.Err)
}
