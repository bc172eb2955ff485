package cli

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/run/resume"
)

// openState opens the saved work of the same run, if there is any.
func (m *marking) openState(cmd *cobra.Command, model salient.Info) (*resume.State, error) {
	input, err := m.hashInput(cmd.Context())
	if err != nil {
		return nil, err
	}
	facts := resume.Facts{"the job": string(m.task.Job), "the model": model.Checksum, "the input": input}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		switch f.Name {
		case "output", "model", "quiet", "resume", "help":
		default:
			facts["--"+f.Name] = fmt.Sprintf("%x", sha256.Sum256([]byte(f.Value.String())))
		}
	})
	if m.dest.format != nil {
		facts["--to"] = m.dest.format.Name
	}
	return resume.Open(m.out, facts)
}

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
