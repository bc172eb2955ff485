package cli

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/hub/dataset"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

func (a *app) reproduceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reproduce",
		Short: "Repeat a paper's experiments, beside its own numbers",
		Long: `Repeat a paper's experiments, and report them beside its numbers.

The report is one HTML page, with the same figures as JSON. A run says how long
it expects to take. If it is stopped or killed, the same command goes on.`,
		Example: `  salient reproduce last --quick -o last-quick/
  salient reproduce eelection --vectors glove.6B.300d.txt -o eelection/`,
	}
	cmd.AddCommand(a.reproduceLASTCommand(), a.reproduceEELECTIONCommand())
	return cmd
}

// reproduceRun is what the runs of all papers have in common.
type reproduceRun struct {
	*app
	data, output string
	quick        bool
	seed         uint64
	with         []string
	inputs       model.Inputs
}

// register gives a paper's command the common flags, and its work.
func (r *reproduceRun) register(cmd *cobra.Command, run func(context.Context) error) {
	cmd.Args = noArguments
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if r.output == "" || r.output == "-" {
			return usagef("-o is missing; name a folder for the report")
		}
		return run(cmd.Context())
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&r.data, "data", "", "the `FOLDER` of corpora (default $SALIENT_DATA, else ~/.cache/salient/data)")
	flags.StringVarP(&r.output, "output", "o", "", "the `FOLDER` for the report, and for the results so far")
	flags.BoolVar(&r.quick, "quick", false,
		"run every experiment on a small scale, to try the set-up (about ten minutes)")
	flags.Uint64Var(&r.seed, "seed", 1, "the seed `N`; the same seed gives the same figures")
	flags.StringSliceVar(&r.with, "with", []string{salient.Small, salient.Best},
		"the `MODELS` to show beside the paper's system")
}

// loadSplits reads some files or folders with labels, in the folder of a corpus.
func (r *reproduceRun) loadSplits(
	ctx context.Context, dir string, job text.Job, names ...string,
) (splits [][]text.Document, err error) {
	for _, name := range names {
		docs, err := r.loadLabelled(ctx, filepath.Join(dir, name), job, &inputFlags{strict: true})
		if err != nil {
			return nil, err
		}
		splits = append(splits, docs)
	}
	return splits, nil
}

// modelInputs returns what the flags name for the paper's system, and where to get the rest.
func (r *reproduceRun) modelInputs() model.Inputs {
	inputs := r.inputs
	inputs.Hub = r.hub()
	inputs.Treebank = func() (ud, uner string, err error) { return dataset.Treebank(r.data) }
	return inputs
}

// otherSystems returns the models that the report shows beside the paper's.
func (r *reproduceRun) otherSystems(task pipeline.Task) (systems []study.System) {
	names := slices.Compact(slices.Sorted(slices.Values(r.with)))
	slices.Reverse(names) // small before best
	for _, name := range names {
		predict := func(ctx context.Context, gold []text.Document) (_ []text.Document, err error) {
			if task.Model, err = r.loadModel(ctx, name, task.Job); err != nil {
				return nil, err
			}
			return r.predict(ctx, task, gold)
		}
		systems = append(systems, study.System{Name: name, Predict: predict})
	}
	return systems
}

// openPlan opens the output folder for a run of the paper with these settings and the common ones.
func (r *reproduceRun) openPlan(paper string, settings steps.Settings) (*steps.Plan, error) {
	settings["command"] = "reproduce " + paper
	settings["--quick"] = r.quick
	settings["--seed"] = r.seed
	if err := r.claimReport(r.output); err != nil {
		return nil, err
	}
	return steps.Open(r.output, settings)
}
