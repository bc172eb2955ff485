package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/hub/dataset"
)

// corpusAction is the work of a subcommand of data.
type corpusAction func(context.Context, *dataset.Store, []dataset.Corpus) error

func (a *app) dataCommand() *cobra.Command {
	var dir string
	// run turns the flag and the arguments into what the subcommands work on.
	run := func(do corpusAction) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, names []string) (err error) {
			corpora := make([]dataset.Corpus, len(names))
			for i, name := range names {
				if corpora[i], err = dataset.Named(name); err != nil {
					return usageError{err}
				}
			}
			store, err := dataset.Open(dir)
			if err != nil {
				return err
			}
			return do(cmd.Context(), store, corpora)
		}
	}
	cmd := &cobra.Command{
		Use:   "data",
		Short: "List and download the public corpora",
		Long: `List and download the public corpora for training and scoring.

Other people made and labelled them: credit them, and mind their terms.`,
		Example: `  salient data
  salient data pull emphasis
  salient eval emphasis --model small --gold "$(salient data path emphasis)/dev.txt"`,
		Args: noArguments,
		RunE: run(a.listCorpora),
	}
	cmd.PersistentFlags().StringVar(&dir, "data", "",
		"the `FOLDER` of corpora (default $SALIENT_DATA, else ~/.cache/salient/data)")
	cmd.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "List the corpora, with their credits and terms",
		Args:  noArguments,
		RunE:  run(a.listCorpora),
	}, &cobra.Command{
		Use:       "pull [NAME...]",
		Short:     "Download the corpora named, or all, and print their folders",
		ValidArgs: dataset.Names(),
		RunE:      run(a.pullCorpora),
	}, &cobra.Command{
		Use:       "path [NAME]",
		Short:     "Print the folder of a corpus, or of all",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: dataset.Names(),
		RunE:      run(a.printCorpusPath),
	})
	return cmd
}

func (a *app) listCorpora(_ context.Context, store *dataset.Store, _ []dataset.Corpus) error {
	var b strings.Builder
	for _, c := range dataset.All() {
		state := "ready"
		if len(store.Missing(c)) > 0 {
			state = "to download"
		}
		fmt.Fprintf(&b, "%s (%s)\n  %s\n  By %s, at github.com/%s\n  Terms: %s\n\n",
			c.Name, state, c.About, c.Credit, c.Repo, c.Terms)
	}
	_, err := fmt.Fprintf(a.stdout, "%sCorpora are kept in %s. 'salient data pull NAME' gets one.\n", &b, store.Dir)
	return err
}

// pullCorpora goes on after a failure, since each corpus has its own source.
func (a *app) pullCorpora(ctx context.Context, store *dataset.Store, corpora []dataset.Corpus) error {
	if len(corpora) == 0 {
		corpora = dataset.All()
	}
	var failed []string
	for _, c := range corpora {
		if len(store.Missing(c)) > 0 {
			a.note(fmt.Sprintf("Downloading %s, by %s (terms: %s)", c.Name, c.Credit, c.Terms))
		}
		store.Progress, store.Waiting = a.downloadProgress(), a.sayWaiting
		dir, err := store.Pull(ctx, c)
		a.console.clear()
		if err != nil && (len(corpora) == 1 || ctx.Err() != nil) {
			return err
		}
		if err != nil {
			a.reportBad(err)
			failed = append(failed, c.Name)
			continue
		}
		if _, err := fmt.Fprintln(a.stdout, dir); err != nil {
			return err
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("could not download %s", strings.Join(failed, ", "))
	}
	return nil
}

func (a *app) printCorpusPath(_ context.Context, store *dataset.Store, corpora []dataset.Corpus) (err error) {
	dir := store.Dir
	if len(corpora) > 0 {
		if dir, err = store.Path(corpora[0]); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintln(a.stdout, dir)
	return err
}
