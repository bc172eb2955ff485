package cli

import (
	"context"
	"crypto/sha256"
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

// openState opens the saved work of the same run, if there is any.
func (m *marking) openState(cmd *cobra.Command, model salient.Info) (*resume.State, error) {
	input, err := m.hashInput(cmd.Context())
	if err != nil {
		return nil, err
	}
	run := resume.Run{
		Facts:    resume.Facts{"the job": string(m.task.Job), "the input": input},
		Defaults: resume.Facts{},
		Model:    resume.Model{Checksum: model.Checksum},
		Verified: !slices.ContainsFunc(m.files, func(src registry.Source) bool { return src.Path == "" || src.Size == 0 }),
	}
	if isBuiltIn(m.model) {
		run.Model.BuiltIn = m.model
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		switch f.Name {
		case "output", "model", "quiet", "resume", "help":
		case "encoding": // a run may have to gain it, and each record's text is compared anyway
		default:
			run.Facts["--"+f.Name] = hashFlag(f.Value.String())
			run.Defaults["--"+f.Name] = hashFlag(f.DefValue)
		}
	})
	if m.dest.format != nil {
		run.Facts["--to"] = m.dest.format.Name
	}
	state, err := resume.Open(m.out, run)
	if err == nil && state.ModelChanged {
		m.warn(fmt.Sprintf("the model changed: %s has other weights than in the run that was cut off. Its saved results are kept, "+
			"and the new weights do the rest; to have all from the new ones, run again without %s", m.model, resume.Dir(m.out)))
	}
	return state, err
}

func hashFlag(value string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(value))) }

// hashInput hashes the content of the input files, so that a copy or a new timestamp is still the same input.
// A pipe cannot be read twice; its records are checked one by one as they are replayed.
func (m *marking) hashInput(ctx context.Context) (string, error) {
	var total int64
	for _, src := range m.files {
		total += src.Size
	}
	bar := m.progress("checking the input", unitBytes)
	defer bar.Done()

	h := sha256.New()
	var done int64
	for _, src := range m.files {
		for _, path := range src.Files() {
			if src.Size == 0 {
				continue
			}
			f, err := os.Open(path)
			if err != nil {
				continue // it becomes a bad record when its turn comes
			}
			for err == nil && ctx.Err() == nil {
				var n int64
				n, err = io.CopyN(h, f, 16<<20)
				done += n
				bar.Set(done, total)
			}
			f.Close()
			fmt.Fprint(h, done) // where one file ends and the next begins
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)), ctx.Err()
}
