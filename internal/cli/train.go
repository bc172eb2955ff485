package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

const (
	dataHelp = "the `PATH` of the labels, or of the corpora; may be repeated " +
		"(default: the job's corpus from 'salient data')"
	styleToTeachHelp = "emphasis: the `STYLE` that the labels teach: poster, slide, prose or speech " +
		"(default: by the format)"
)

// trainRun is one run of the train command.
type trainRun struct {
	*app
	job                text.Job
	data               []string
	validation, output string
	holdout            float64
	input              inputFlags
	opts               salient.TrainOptions
	// task holds the job's options, of which training takes the style.
	task    pipeline.Task
	options jobFlags
	// mayRefit says that the user has left it to us which texts to hold out.
	mayRefit bool
}

func (a *app) trainCommand() *cobra.Command {
	t := &trainRun{app: a}
	cmd := &cobra.Command{
		Use:   "train " + jobsUsage + " --data PATH -o MODEL",
		Short: "Train a model on labelled texts",
		Long: `Train a model on labelled texts, score it on some that are held out, and save it.

For emphasis, labels are lines marked like **this**, a SemEval file or JSONL.
Up to 500 short texts are taken as corrections, and come back as you marked them.
For keywords, they are records with "text" and "keywords", or an export that has
the authors' keywords.
For keyphrases, they are a brat folder or JSONL with character offsets, such as
doccano's; the types of phrase and relation are whatever the data has.

Each --data speaks only for the types that it has. It may also be a .toml file
that lists corpora, each with a weight and the heads that it teaches.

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
			t.mayRefit = !cmd.Flags().Changed("holdout")
			return t.run(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&t.data, "data", nil, dataHelp)
	flags.StringVarP(&t.output, "output", "o", "", "the `MODEL` file to write")
	flags.StringVar(&t.validation, "validation", "", "the `PATH` of labels to score on, instead of holding some out")
	flags.Float64Var(&t.holdout, "holdout", 0.1, "the share `P` of the texts to hold out; 0 learns from all")
	t.options = a.registerJobFlags(cmd, &t.task, "style")
	cmd.Flag("style").Usage = styleToTeachHelp
	registerRecipe(cmd, &t.opts)
	t.input.register(cmd)
	return cmd
}

// check finds out now whatever would otherwise fail after the work is done.
func (t *trainRun) check(args []string) (err error) {
	if t.job, err = jobArgument(args, "--data"); err != nil {
		return err
	}
	switch {
	case t.output == "" || t.output == "-":
		return usagef("-o is missing; name the model file to write")
	case !(t.holdout >= 0 && t.holdout < 1):
		return usagef("--holdout is %v; give a share from 0 to below 1", t.holdout)
	}
	if err := cmp.Or(t.options.check(t.job), t.task.Validate()); err != nil {
		return err
	}
	if isFolder(t.output) {
		return usagef("-o names the folder %s, which exists; name a file, or a new folder for an ensemble", t.output)
	}
	t.opts.Checkpoint = filepath.Clean(t.output) + ".checkpoint"
	return t.claimOutput()
}

// claimOutput takes the paths of the model and its checkpoint, unless they hold anything that has been read so far.
func (t *trainRun) claimOutput() error {
	if err := t.filesRead.CheckTree(t.opts.Checkpoint); err != nil {
		return usageError{err}
	}
	return t.claim(t.output, t.opts.Checkpoint)
}

func (t *trainRun) run(ctx context.Context, args []string) error {
	if err := t.check(args); err != nil {
		return err
	}
	given, err := t.load(ctx)
	if err != nil {
		return err
	}
	if err := t.claimOutput(); err != nil {
		return err
	}
	model, corpora, err := t.trainSeparated(ctx, given)
	if err != nil {
		if ctx.Err() != nil && exists(t.opts.Checkpoint) {
			t.say("The same command goes on from " + t.opts.Checkpoint + ".")
		}
		return err
	}
	if err := model.Save(t.output); err != nil {
		return err
	}
	err = t.report(ctx, model, corpora) // an ensemble still reads from the checkpoint
	if err := os.RemoveAll(t.opts.Checkpoint); err != nil {
		t.warn(err.Error())
	}
	if err == nil && t.heldOutCorrections(given, corpora) {
		err = t.refit(ctx, given)
	}
	if err != nil {
		return err
	}
	command := jobs.Of(t.job).Help.Command
	if style := t.task.Emphasis.Style; style != "" {
		command += " --style " + string(style)
	}
	_, err = fmt.Fprintf(t.stdout, "\nUse it with:\n  salient %s --model %q -t \"your text\"\n", command, t.output)
	return err
}

// heldOutCorrections reports whether the model has not seen some of the few texts that it is to give back as marked.
func (t *trainRun) heldOutCorrections(given, split []salient.Corpus) bool {
	if !t.mayRefit || t.job != text.Emphasis || slices.ContainsFunc(given, isForValidation) {
		return false
	}
	all := learntTexts(given)
	if !emphasis.AreCorrections(all) || len(all) == len(learntTexts(split)) {
		return false
	}
	base, err := salient.Inspect(cmp.Or(t.opts.Encoder, salient.Small))
	return err == nil && base.Recipe == "finetune" && cmp.Or(t.opts.Recipe, base.Recipe) == base.Recipe
}

// refit replaces the saved model by one that has learnt all the texts. It is too short a run to need a checkpoint.
func (t *trainRun) refit(ctx context.Context, corpora []salient.Corpus) error {
	t.opts.Checkpoint = ""
	model, err := t.train(ctx, corpora)
	if err != nil {
		return err
	}
	if err := model.Save(t.output); err != nil {
		return err
	}
	_, err = fmt.Fprintf(t.stdout, "\nThen trained again, on all %s.\n", format.Commas(countTexts(corpora)))
	return err
}

func (t *trainRun) train(ctx context.Context, corpora []salient.Corpus) (*salient.Model, error) {
	download := t.modelProgress()
	bar := sync.OnceValue(func() *progress { return t.progress("training", unitShare) }) // after the downloads
	defer func() { bar().Done() }()
	resumes := exists(t.opts.Checkpoint)
	announce := sync.OnceFunc(func() { t.say("Resuming from " + t.opts.Checkpoint + ".") })
	t.opts.Warn = t.warn
	t.opts.Progress = func(p salient.Progress) {
		if p.Download != "" {
			download(p)
			return
		}
		if resumes { // only now is it sure that the checkpoint is this run's
			announce()
		}
		note := ""
		if p.Epoch > 0 {
			note = fmt.Sprintf("epoch %d, loss %.3f", p.Epoch, p.Loss)
		}
		if p.Score > 0 {
			note += fmt.Sprintf(", best held-out score %.3f", p.Score)
		}
		bar().SetNote(note)
		bar().SetShare(p.Done)
	}
	return salient.TrainCorpora(ctx, t.job, corpora, t.opts)
}

// report scores the model on each validation corpus that has the job's own labels.
func (t *trainRun) report(ctx context.Context, model *salient.Model, corpora []salient.Corpus) error {
	fmt.Fprintf(t.stdout, "Trained on %s texts.\n", format.Commas(len(learntTexts(corpora))))
	scored := slices.DeleteFunc(slices.Clone(corpora), func(c salient.Corpus) bool {
		return !c.Validation || len(c.Documents) == 0 || len(c.Heads) > 0
	})
	for _, c := range scored {
		task := pipeline.Task{Job: t.job, Model: model}
		task.Emphasis.Style = c.Style
		source := ""
		if len(scored) > 1 {
			task.Keyphrases.Types = c.Types
			source = " of " + c.Name
		}
		predicted, err := t.predict(ctx, task, c.Documents)
		if err != nil {
			return err
		}
		metric := jobs.Of(t.job).Metric.For(c.Style, c.Documents)
		r, err := metric.Score(c.Documents, predicted, t.opts.Seed)
		if err != nil {
			return err
		}
		t.warnOfCaveat(metric, c.Documents)
		fmt.Fprintf(t.stdout, "On the %s%s that it did not learn from:\n\n", format.Commas(len(c.Documents)), source)
		if err := t.printScores(r); err != nil {
			return err
		}
	}
	return nil
}
