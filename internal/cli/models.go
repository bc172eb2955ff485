package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/model"
)

func (a *app) modelsCommand() *cobra.Command {
	list := func(*cobra.Command, []string) error { return a.listModels() }
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List the models on this machine, and download encoders",
		Long: `List the built-in models, and the pretrained encoders on this machine. Each
built-in model but small needs an encoder, and training can start from any.

Encoders come from the Hugging Face hub, and are kept in the cache that its
Python libraries use. HF_HUB_CACHE, HF_HOME, HF_ENDPOINT, HF_TOKEN and
HF_HUB_OFFLINE mean what they mean there.`,
		Example: `  salient models
  salient models pull best
  salient models pull sentence-transformers/all-MiniLM-L6-v2`,
		Args: noArguments,
		RunE: list,
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "List the built-in models and the downloaded encoders",
		Args:  noArguments,
		RunE:  list,
	}, a.pullModelsCommand())
	return cmd
}

func (a *app) listModels() error {
	client := a.hub()
	snapshots, err := client.Snapshots()
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "MODEL\tJOBS\tNEEDS")
	for _, name := range salient.BuiltInModels() {
		info, err := salient.Inspect(name)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\t%s\t%s\n", name, jobNames(info), describeNeeds(info, snapshots))
	}
	fmt.Fprintln(w)

	if len(snapshots) == 0 {
		fmt.Fprintf(w, "No encoders in %s. 'salient models pull NAME' gets one.\n", client.Cache)
		return w.Flush()
	}
	fmt.Fprintln(w, "ENCODER\tCOMMIT\tSIZE")
	for _, s := range snapshots {
		fmt.Fprintf(w, "%s\t%.7s\t%s\n", s.Name, s.Commit, humanize.Bytes(uint64(s.Size)))
	}
	fmt.Fprintf(w, "\nEncoders are kept in %s.\n", client.Cache)
	return w.Flush()
}

// describeNeeds names the encoders that a model needs, and says whether the cache has them.
func describeNeeds(model salient.Info, cached []hub.Snapshot) string {
	var needs []string
	for _, name := range model.Encoders {
		id, _, _ := strings.Cut(name, "@")
		state := "to download"
		if isCached(name, cached) {
			state = "ready"
		}
		needs = append(needs, fmt.Sprintf("%s (%s)", id, state))
	}
	return cmp.Or(strings.Join(needs, ", "), "nothing")
}

// isCached takes an encoder's name as org/model@commit.
func isCached(name string, cached []hub.Snapshot) bool {
	_, commit, _ := strings.Cut(name, "@")
	return slices.ContainsFunc(cached, func(s hub.Snapshot) bool { return s.Commit == commit })
}

func (a *app) pullModelsCommand() *cobra.Command {
	var update bool
	cmd := &cobra.Command{
		Use:   "pull NAME...",
		Short: "Download encoders, and print their folders",
		Long: `Download encoders from the Hugging Face hub, and print the folder of each.

NAME is org/model, or org/model@revision for a branch, tag or commit. It may
also be a built-in model or a model file, for the encoder that the model needs.
A download that was interrupted goes on where it stopped.`,
		Example: "  salient models pull best\n  salient models pull google-bert/bert-base-cased",
		Args: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				return usagef("name an encoder or a model, such as best or sentence-transformers/all-MiniLM-L6-v2")
			}
			return nil
		},
		ValidArgsFunction: completeModels,
		RunE: func(cmd *cobra.Command, names []string) error {
			client := a.hub()
			client.Refresh = update
			for _, name := range names {
				if err := a.pull(cmd.Context(), client, name); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&update, "update", false, "look for a newer commit, and replace damaged files")
	return cmd
}

func (a *app) pull(ctx context.Context, client *hub.Client, name string) error {
	encoders := []string{name}
	isFile := exists(name) && !isFolder(name)
	if isBuiltIn(name) || isFile || model.IsFolder(name) {
		info, err := salient.Inspect(name)
		if err != nil {
			return err
		}
		encoders = info.Encoders
		if len(encoders) == 0 {
			a.note(name + " holds all that it needs, so there is nothing to download")
		}
	}
	for _, name := range encoders {
		dir, err := client.Encoder(ctx, name)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(a.stdout, dir); err != nil {
			return err
		}
	}
	return nil
}

// hub returns a client with the user's settings that shows its progress.
func (a *app) hub() *hub.Client {
	client := hub.FromEnv()
	client.Supported = encoder.Supported
	client.Progress = a.downloadProgress()
	client.Waiting = a.sayWaiting
	return client
}

func (a *app) sayWaiting(pause time.Duration) {
	a.say(fmt.Sprintf("The server asks for a pause of %v. The download goes on after it.", pause.Round(time.Second)))
}

// downloadProgress returns a callback that shows a bar for each file in turn.
func (a *app) downloadProgress() func(file string, done, total int64) {
	var bar *progress
	return func(file string, done, total int64) {
		if bar == nil {
			bar = a.progress(file, unitBytes)
		}
		bar.Set(done, total)
		if done == total {
			bar.Done()
			bar = nil
		}
	}
}
