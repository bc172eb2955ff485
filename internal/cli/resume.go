package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/resume"
)

// flagsThatMayChange are those in which a run may differ from the one that it resumes. The model is compared by its
// checksum. A run may have to gain --encoding, and each record's text is compared anyway.
var flagsThatMayChange = []string{"output", "model", "quiet", "resume", "help", "encoding"}

// openState opens the saved work of the same run, if there is any.
func (m *markRun) openState(cmd *cobra.Command, model salient.Info) (*resume.State, error) {
	input, err := m.hashInput(cmd.Context())
	if err != nil {
		return nil, err
	}
	isUnhashed := func(src registry.Source) bool { return src.Path == "" || src.Size == 0 }
	run := resume.Run{
		Facts:    resume.Facts{"the job": string(m.task.Job), "the input": input},
		Defaults: resume.Facts{},
		Model:    resume.Model{Checksum: model.Checksum},
		Verified: !slices.ContainsFunc(m.sources, isUnhashed),
	}
	if isBuiltIn(m.model) {
		run.Model.BuiltIn = m.model
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(flagsThatMayChange, f.Name) {
			run.Facts["--"+f.Name] = hashFlag(f.Value.String())
			run.Defaults["--"+f.Name] = hashFlag(f.DefValue)
		}
	})
	if m.dest.format != nil {
		run.Facts["--to"] = m.dest.format.Name
	}
	state, err := resume.Open(m.out, run)
	if err == nil && state.ModelChanged {
		m.warn(fmt.Sprintf("the model changed: %s has other weights than in the run that was cut off. "+
			"Its saved results are kept, and the new weights do the rest; "+
			"to have all from the new ones, run again without %s", m.model, resume.Dir(m.out)))
	}
	return state, err
}

// keepState closes the saved work, if there is any, of a run that has failed with err.
func (m *markRun) keepState(err error) error {
	if m.state == nil {
		return err
	}
	if _, refused := errors.AsType[*resume.ChangedError](err); !refused {
		m.note("salient: the work so far is saved; the same command goes on from there")
	}
	return errors.Join(err, m.state.Close())
}

// removeState removes the saved work, if there is any, of a run that has come to its end.
func (m *markRun) removeState() error {
	if m.state == nil {
		return nil
	}
	return m.state.Finish()
}

func hashFlag(value string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(value))) }

// hashInput hashes the content of the input files, so that a copy or a new timestamp is still the same input.
// A pipe cannot be read twice; its records are checked one by one as they are replayed.
func (m *markRun) hashInput(ctx context.Context) (string, error) {
	var total int64
	for _, src := range m.sources {
		total += src.Size
	}
	bar := m.progress("checking the input", unitBytes)
	defer bar.Done()

	const chunk = 16 << 20
	hash := sha256.New()
	var done int64
	hashFile := func(path string) {
		f, err := os.Open(path)
		if err != nil {
			return // it becomes a bad record when its turn comes
		}
		defer f.Close()
		for ctx.Err() == nil {
			n, err := io.CopyN(hash, f, chunk)
			done += n
			bar.Set(done, total)
			if err != nil {
				break
			}
		}
		fmt.Fprint(hash, done) // where one file ends and the next begins
	}
	for _, src := range m.sources {
		if src.Size == 0 {
			continue
		}
		for _, path := range src.Files() {
			hashFile(path)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), ctx.Err()
}
