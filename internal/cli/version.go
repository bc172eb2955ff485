package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is the one place that gives Salient's version. python/pyproject.toml and tools/release.sh read this line.
const release = "0.2.0"

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show the program's version",
		Args:  noArguments,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(a.stdout, "salient", version())
			return err
		},
	}
}

// version gives the release, the toolchain, the platform, and the commit if the go command has stamped one.
func version() string {
	line := fmt.Sprintf("%s %s %s/%s", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if info, ok := debug.ReadBuildInfo(); ok {
		line += commitNote(info.Settings)
	}
	return line
}

func commitNote(settings []debug.BuildSetting) string {
	values := map[string]string{}
	for _, setting := range settings {
		values[setting.Key] = setting.Value
	}
	commit := values["vcs.revision"]
	switch {
	case commit == "":
		return ""
	case values["vcs.modified"] == "true":
		return fmt.Sprintf(" (commit %.7s, modified)", commit)
	}
	return fmt.Sprintf(" (commit %.7s)", commit)
}
