package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/run/output"
)

// claim is how every command asks whether it may write some paths. They are its own until it ends.
func (a *app) claim(paths ...string) error {
	for _, path := range paths {
		if path == "" || path == "-" {
			if err := a.checkStandardOutput(); err != nil {
				return err
			}
			continue
		}
		if err := a.filesRead.Check(path); err != nil {
			return usageError{err}
		}
		if a.locks[path] != nil {
			continue
		}
		lock, err := output.TryLock(path)
		if err != nil {
			return err
		}
		if a.locks == nil {
			a.locks = map[string]*output.Lock{}
		}
		a.locks[path] = lock
	}
	return nil
}

// checkStandardOutput refuses what >> has sent to an input: the run would feed on its own output for ever.
func (a *app) checkStandardOutput() error {
	if f, ok := a.stdout.(*os.File); ok {
		if info, err := f.Stat(); err == nil && a.filesRead.Has(info) {
			return usagef("standard output goes to a file that is also an input; send it to another")
		}
	}
	return nil
}

func (a *app) release(path string) {
	a.locks[path].Release()
	delete(a.locks, path)
}

func (a *app) releaseAll() {
	for path := range a.locks {
		a.release(path)
	}
}

// The flags, of any command, that name what the library reads. Texts, labels and lists are added as they are opened.
var (
	modelFlags = []string{"model", "encoder", "with", "elmo"}
	fileFlags  = []string{"vectors", "conllu", "font", "marks"}
)

// addFlagInputs adds the files behind a command's flags to those that no output may replace.
func (a *app) addFlagInputs(cmd *cobra.Command) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch {
			case slices.Contains(fileFlags, f.Name):
				a.filesRead.Add(os.Stat(value))
			case slices.Contains(modelFlags, f.Name) && !isBuiltIn(value):
				a.addModelInputs(value)
			}
		}
	})
}

// addModelInputs adds a model or a pretrained encoder, and the encoders that it cannot do without.
func (a *app) addModelInputs(name string) {
	info, _ := salient.Inspect(name) // what is no model needs no others
	for _, needed := range append(info.Encoders, name) {
		if exists(needed) {
			a.filesRead.AddPath(needed)
			continue
		}
		cached, _ := a.hub().Snapshots()
		for _, snapshot := range cached {
			if withoutCommit(snapshot.Name) == withoutCommit(needed) {
				a.filesRead.AddPath(snapshot.Dir)
			}
		}
	}
}

func withoutCommit(name string) string {
	id, _, _ := strings.Cut(name, "@")
	return id
}
