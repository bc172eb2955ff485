package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/server"
	"github.com/salient/salient/internal/server/pipe"
)

func (a *app) pipeCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "pipe",
		Short:  "Answer the Python package's calls on standard input and output",
		Args:   noArguments,
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			methods := server.LocalMethods(salient.BuiltInModels())
			methods["train"] = a.trainForCall
			return pipe.Serve(cmd.Context(), a.openStdin(cmd.Context()), a.stdout, version(), methods)
		},
	}
}

// trainForCall runs the train command itself, so that the parent has all of its flags, checks and checkpoints. The
// parameters are its arguments, and the result is what it prints.
func (a *app) trainForCall(ctx context.Context, call *pipe.Call) (any, error) {
	var args []string
	if err := call.Params(&args); err != nil {
		return nil, err
	}
	var printed strings.Builder
	inner := &app{stdin: strings.NewReader(""), stdout: &printed, stderr: &printed, getenv: a.getenv, caller: call}
	_, err := inner.execute(ctx, append([]string{"train"}, args...))
	if err != nil && printed.Len() > 0 { // such as which records were bad
		err = fmt.Errorf("%w\n%s", err, strings.TrimSpace(printed.String()))
	}
	if isUsageError(err) {
		err = pipe.BadOption(err)
	}
	return printed.String(), err
}
