package cli

import (
	"os"
	"regexp"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestTheManualHasEveryFlag(t *testing.T) {
	a := &app{}
	for cmd, name := range map[*cobra.Command]string{a.emphasizeCommand(): "cli.md", a.keyphrasesCommand(): "cli.md", a.digestCommand(): "digest.md"} {
		page, err := os.ReadFile("../../docs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !regexp.MustCompile("`--" + f.Name + "[ `]").Match(page) {
				t.Errorf("%s --%s is not described", cmd.Name(), f.Name)
			}
		})
	}
}
