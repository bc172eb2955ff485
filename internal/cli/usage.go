package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format/registry"
)

// This file words the errors in how a command was called, each with what the user may have meant.

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func isUsageError(err error) bool {
	_, isUsage := errors.AsType[usageError](err)
	return isUsage || errors.Is(err, salient.ErrOption)
}

// pointToHelp returns the line that follows a usage error.
func pointToHelp(cmd *cobra.Command) string {
	if !cmd.HasParent() || cmd.Name() == "help" {
		return "Begin with a command, as in 'salient keywords paper.pdf'. See 'salient --help'."
	}
	return fmt.Sprintf("See '%s --help'.", cmd.CommandPath())
}

// noArguments is cobra.NoArgs with a message that says what the command does take.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !cmd.HasSubCommands() {
		return usagef("%s takes only flags, and %q is not one", cmd.Name(), args[0])
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return usagef("%s has no command %q; use one of: %s", cmd.Name(), args[0], strings.Join(names, ", "))
}

// helpTopic refuses help on a command that does not exist, where cobra would show the general help and succeed.
func helpTopic(help *cobra.Command, args []string) error {
	_, _, err := help.Root().Find(args)
	return err
}

// checkDashes refuses a long flag with one dash: -top=3 would be read as -t op=3, and -output as -o utput.
func checkDashes(cmd *cobra.Command, args []string) error {
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if i > 0 && (args[i-1] == "-t" || args[i-1] == "--text") {
			continue
		}
		spelling, _, _ := strings.Cut(arg, "=")
		if name, hasDash := strings.CutPrefix(spelling, "-"); hasDash && cmd.Flag(name) != nil {
			return usagef("-%s needs two dashes: --%s", name, name)
		}
	}
	return nil
}

// otherProgramsFlags has, for some of our flags, what other programs call them.
var otherProgramsFlags = map[string][]string{
	"to":   {"format", "output-format", "json", "csv"},
	"addr": {"port", "host"},
}

// explainFlagError adds to an unknown flag the commands that have it, or else this command's flags that are like it.
func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	name := unknown.GetSpecifiedName()
	var owners []string
	for _, other := range cmd.Root().Commands() {
		if other.Flag(name) != nil {
			owners = append(owners, other.Name())
		}
	}
	if len(owners) > 0 {
		return fmt.Errorf("%s has no flag --%s, which goes with: %s", cmd.Name(), name, strings.Join(owners, ", "))
	}
	if similar := similarFlags(cmd, name); len(similar) > 0 {
		return fmt.Errorf("%w; did you mean --%s?", err, strings.Join(similar, " or --"))
	}
	return err
}

// similarFlags shows the flags to cobra as commands, since it makes suggestions only for those.
func similarFlags(cmd *cobra.Command, name string) []string {
	flags := &cobra.Command{SuggestionsMinimumDistance: 2}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		flags.AddCommand(&cobra.Command{Use: f.Name, SuggestFor: otherProgramsFlags[f.Name], Run: cmd.HelpFunc()})
	})
	return flags.SuggestionsFor(name)
}

// checkArePaths returns a usage error if the arguments are no files, but a URL or a sentence, quoted or not.
func checkArePaths(cmd *cobra.Command, args []string) error {
	for _, arg := range args {
		if _, err := os.Lstat(arg); err == nil || arg == "-" {
			return nil
		}
		if strings.HasPrefix(arg, "https://") || strings.HasPrefix(arg, "http://") {
			return usagef("%s is a URL, and Salient reads only files; download it, or send it through a pipe", arg)
		}
		if registry.Known(arg) {
			return nil
		}
	}
	sentence := strings.Join(args, " ")
	if !readsLikeSentence(sentence) {
		return nil
	}
	if utf8.RuneCountInString(sentence) > 60 {
		sentence = string([]rune(sentence)[:57]) + "..."
	}
	return usagef("there is no file %q; to give the text itself, use -t:\n  %s -t %q",
		sentence, cmd.CommandPath(), sentence)
}

func readsLikeSentence(s string) bool {
	words := strings.Fields(s)
	startsWithFolder := len(words) > 0 && strings.ContainsRune(words[0], filepath.Separator)
	return strings.ContainsAny(s, "!?") || strings.ContainsAny(s, " \n") && !startsWithFolder
}
