package cli

import (
	"os"
	"regexp"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestTheManualHasEveryFlagOfTheTwoJobs(t *testing.T) {
	page, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	a := &app{}
	for _, cmd := range []*cobra.Command{a.emphasizeCommand(), a.keyphrasesCommand()} {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !regexp.MustCompile("`--" + f.Name + "[ `]").Match(page) {
				t.Errorf("%s --%s is not described", cmd.Name(), f.Name)
			}
		})
	}
}
