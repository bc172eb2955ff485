package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/lang/encoder"
)

func (a *app) modelsCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error { return a.listModels(cmd.Context()) }
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List the models on this machine, and download encoders",
		Long: `List the built-in model, and the pretrained encoders that training can start from.

Encoders come from the Hugging Face hub, and are kept in the cache that its
Python libraries use. HF_HUB_CACHE, HF_HOME, HF_ENDPOINT, HF_TOKEN and
HF_HUB_OFFLINE mean what they mean there.`,
		Example: `  salient models
  salient models pull sentence-transformers/all-MiniLM-L6-v2`,
		Args: cobra.NoArgs,
		RunE: list,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the built-in model and the downloaded encoders", Args: cobra.NoArgs, RunE: list},
		a.pullModelsCommand(),
	)
	return cmd
}

func (a *app) listModels(ctx context.Context) error {
	small, err := salient.Load(ctx, salient.Small)
	if err != nil {
		return err
	}
	client := a.hub()
	snapshots, err := client.Snapshots()
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "MODEL\tJOBS\tRECIPE\tWHERE")
	info := small.Info()
	jobs := string(info.Jobs[0])
	for _, job := range info.Jobs[1:] {
		jobs += ", " + string(job)
	}
	fmt.Fprintf(w, "%s\t%s\t%s\tbuilt in\n\n", info.Name, jobs, info.Recipe)

	if len(snapshots) == 0 {
		fmt.Fprintf(w, "No encoders in %s. Only training needs one; 'salient models pull NAME' gets it.\n", client.Cache)
		return w.Flush()
	}
	fmt.Fprintln(w, "ENCODER\tCOMMIT\tSIZE")
	for _, s := range snapshots {
		fmt.Fprintf(w, "%s\t%.7s\t%.0f MB\n", s.Name, s.Commit, float64(s.Size)/1e6)
	}
	fmt.Fprintf(w, "\nEncoders are kept in %s.\n", client.Cache)
	return w.Flush()
}

func (a *app) pullModelsCommand() *cobra.Command {
	var update bool
	cmd := &cobra.Command{
		Use:   "pull NAME...",
		Short: "Download encoders, and print their folders",
		Long: `Download encoders from the Hugging Face hub, and print the folder of each.

NAME is org/model, or org/model@revision for a branch, tag or commit.
A download that was interrupted goes on where it stopped.`,
		Example: "  salient models pull google-bert/bert-base-cased",
		Args: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				return usagef("name an encoder, such as sentence-transformers/all-MiniLM-L6-v2")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, names []string) error {
			client := a.hub()
			client.Refresh = update
			for _, name := range names {
				if name == salient.Small {
					a.note(name + " is built in, and needs no download")
					continue
				}
				dir, err := client.Encoder(cmd.Context(), name)
				if err != nil {
					return err
				}
				if _, err := fmt.Fprintln(a.stdout, dir); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&update, "update", false, "look for a newer commit, and replace damaged files")
	return cmd
}

// hub returns a client with the user's settings that shows its progress.
func (a *app) hub() *hub.Client {
	client := hub.FromEnv()
	client.Progress, client.Supported = a.downloadProgress(), encoder.Supported
	return client
}

// downloadProgress returns a callback that shows a bar for each file in turn.
func (a *app) downloadProgress() func(file string, done, total int64) {
	var bar *progress
	return func(file string, done, total int64) {
		if bar == nil {
			bar = a.progress(file, unitBytes)
		}
		if bar.Set(done, total); done == total {
			bar.Done()
			bar = nil
		}
	}
}
