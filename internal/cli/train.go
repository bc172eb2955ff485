package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/hub/dataset"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

const dataHelp = "the `PATH` of the labels, or of the corpora; may be repeated (default: the job's corpus from 'salient data')"

// training is one run of the train command.
type training struct {
	*app
	job                text.Job
	data               []string
	validation, output string
	holdout            float64
	input              inputFlags
	opts               salient.TrainOptions
}

func (a *app) trainCommand() *cobra.Command {
	t := &training{app: a}
	cmd := &cobra.Command{
		Use:   "train " + jobsUsage + " --data PATH -o MODEL",
		Short: "Train a model on labelled texts",
		Long: `Train a model on labelled texts, score it on some that were held out, and save it.

For emphasis, labels are lines marked like **this**, a SemEval file or JSONL.
For keywords, they are records with "text" and "keywords", or an export that has
the authors' keywords.
For keyphrases, they are a brat folder or JSONL with character offsets, such as
doccano's; the types of phrase and relation are whatever the data has.

The run keeps a checkpoint beside the model. If it is stopped or killed, the
same command goes on from there.

` + recipesHelp,
		Example: `  salient train emphasis --data slogans.txt -o slogans.model
  salient train keywords --data library.ris -o library.model
  salient train keyphrases --data annotated/ -o mine.model
  salient train keyphrases --data export.jsonl --encoder best -o careful.model
  salient train keyphrases --data export.jsonl --recipe adapters --encoder FacebookAI/roberta-base -o base.model`,
		ValidArgs: jobs.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if t.validation != "" && cmd.Flags().Changed("holdout") {
				return usagef("give either --validation or --holdout, not both")
			}
			return t.run(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&t.data, "data", nil, dataHelp)
	flags.StringVarP(&t.output, "output", "o", "", "the `MODEL` file to write")
	flags.StringVar(&t.validation, "validation", "", "the `PATH` of labels to score on, instead of holding some out")
	flags.Float64Var(&t.holdout, "holdout", 0.1, "the share `P` of the texts to hold out; 0 learns from all")
	registerRecipe(cmd, &t.opts)
	t.input.register(cmd)
	return cmd
}

// check finds out now whatever would otherwise fail after the work is done.
func (t *training) check(args []string) (err error) {
	if t.job, err = jobArgument(args); err != nil {
		return err
	}
	switch {
	case t.output == "" || t.output == "-":
		return usagef("-o is missing; name the model file to write")
	case !(t.holdout >= 0 && t.holdout < 1):
		return usagef("--holdout is %v; give a share from 0 to below 1", t.holdout)
	}
	if out, err := os.Stat(t.output); err == nil && out.IsDir() {
		return usagef("-o names the folder %s, which exists; name a file, or a new folder for an ensemble", t.output)
	}
	t.opts.Checkpoint = filepath.Clean(t.output) + ".checkpoint"
	return t.claimOutput()
}

// claimOutput takes the paths of the model and its checkpoint, unless they hold anything that has been read so far.
func (t *training) claimOutput() error {
	if err := t.read.CheckTree(t.opts.Checkpoint); err != nil {
		return usageError{err}
	}
	return t.claim(t.output, t.opts.Checkpoint)
}

func (t *training) run(ctx context.Context, args []string) error {
	if err := t.check(args); err != nil {
		return err
	}
	docs, err := t.load(ctx)
	if err != nil {
		return err
	}
	if err := t.claimOutput(); err != nil {
		return err
	}
	model, learnt, err := t.trainApart(ctx, docs)
	if err != nil {
		if _, missing := os.Stat(t.opts.Checkpoint); ctx.Err() != nil && missing == nil {
			t.say("The same command goes on from " + t.opts.Checkpoint + ".")
		}
		return err
	}
	if err := model.Save(t.output); err != nil {
		return err
	}
	err = t.report(ctx, model, learnt) // an ensemble still reads from the checkpoint
	if err := os.RemoveAll(t.opts.Checkpoint); err != nil {
		t.warn(err.Error())
	}
	return err
}

// loadTraining reads what --data names. If that is a folder of corpora with a treebank, it tells opts.
func (a *app) loadTraining(ctx context.Context, job text.Job, paths []string, input *inputFlags, opts *salient.TrainOptions) (docs []text.Document, err error) {
	if len(paths) == 0 {
		paths = []string{""}
	}
	for _, data := range paths {
		if _, _, missing := dataset.Treebank(data); missing == nil {
			opts.Corpora = data
		}
		path, err := dataset.TrainingSplit(job, data)
		if err != nil {
			return nil, err
		}
		more, err := a.loadLabelled(ctx, path, job, input)
		if err != nil {
			return nil, err
		}
		a.warnOfIgnoredPicks(path, more)
		docs = append(docs, more...)
	}
	return docs, nil
}

// load returns the documents of --data, and sets those of --validation.
func (t *training) load(ctx context.Context) (docs []text.Document, err error) {
	if docs, err = t.loadTraining(ctx, t.job, t.data, &t.input, &t.opts); err != nil {
		return nil, err
	}
	if t.validation == "" {
		return docs, nil
	}
	t.opts.Validation, err = t.loadLabelled(ctx, t.validation, t.job, &t.input)
	return docs, err
}

func (t *training) train(ctx context.Context, docs []text.Document) (*salient.Model, error) {
	download, bar := t.modelProgress(), sync.OnceValue(func() *progress { return t.progress("training", unitShare) })
	defer func() { bar().Done() }()
	_, missing := os.Stat(t.opts.Checkpoint)
	announce := sync.OnceFunc(func() { t.say("Resuming from " + t.opts.Checkpoint + ".") })
	t.opts.Warn = t.warn
	t.opts.Progress = func(p salient.Progress) {
		if p.Download != "" {
			download(p)
			return
		}
		if missing == nil { // only now is it sure that the checkpoint is this run's
			announce()
		}
		note := ""
		if p.Epoch > 0 {
			note = fmt.Sprintf("epoch %d, loss %.3f", p.Epoch, p.Loss)
		}
		if p.Score > 0 {
			note += fmt.Sprintf(", best held-out score %.3f", p.Score)
		}
		bar().Note(note)
		bar().Set(int64(p.Done*1e6), 1e6)
	}
	return salient.Train(ctx, t.job, docs, t.opts)
}

func (t *training) report(ctx context.Context, model *salient.Model, learnt int) error {
	fmt.Fprintf(t.stdout, "Trained on %s texts.\n", format.Commas(learnt))
	if gold := t.opts.Validation; len(gold) > 0 {
		predicted, err := t.predict(ctx, pipeline.Task{Job: t.job, Model: model}, gold)
		if err != nil {
			return err
		}
		r, err := jobs.Of(t.job).Metric.Score(gold, predicted, t.opts.Seed)
		if err != nil {
			return err
		}
		t.warnOfCaveat(t.job, gold)
		fmt.Fprintf(t.stdout, "On the %s that it did not learn from:\n\n", format.Commas(len(gold)))
		if err := t.printScores(r); err != nil {
			return err
		}
	}
	command := jobs.Of(t.job).Help.Command
	_, err := fmt.Fprintf(t.stdout, "\nUse it with:\n  salient %s --model %q -t \"your text\"\n", command, t.output)
	return err
}
