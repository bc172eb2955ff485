package cli

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

const predictionsFile = "predictions.jsonl"

// crossValidateRun is one run of the cross-validate command.
type crossValidateRun struct {
	*app
	task    pipeline.Task
	options jobFlags
	data    []string
	output  string
	folds   int
	input   inputFlags
	opts    salient.TrainOptions
}

func (a *app) crossValidateCommand() *cobra.Command {
	c := &crossValidateRun{app: a, folds: 7}
	cmd := &cobra.Command{
		Use:   "cross-validate " + jobsUsage + " --data PATH -o DIR",
		Short: "Judge a recipe on labelled texts, fold by fold",
		Long: `Judge a recipe by k-fold cross-validation: each text is predicted by a model
that learnt the other folds. Texts that differ only in case and punctuation
share a fold.

The folder gets a report with the scores and the largest errors, and the
predictions, which 'salient compare' takes. If the run is stopped or killed, the
same command goes on.

` + recipesHelp,
		Example: `  salient cross-validate emphasis --data slogans.txt -o folds/
  salient cross-validate keyphrases --data annotated/ --recipe char-cnn --given spans --folds 5 -o cnn/`,
		ValidArgs: jobs.Names(),
		RunE:      func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&c.data, "data", nil, dataHelp)
	flags.StringVarP(&c.output, "output", "o", "", "the `FOLDER` for the report, and for the results so far")
	flags.Var(countFlag{&c.folds}, "folds", "deal the texts into N folds")
	c.options = a.registerJobFlags(cmd, &c.task, "style", "given")
	cmd.Flag("style").Usage = styleToTeachHelp
	registerRecipe(cmd, &c.opts)
	c.input.register(cmd)
	return cmd
}

func (c *crossValidateRun) check(args []string) (err error) {
	if c.task.Job, err = jobArgument(args, "--data"); err != nil {
		return err
	}
	if c.output == "" || c.output == "-" {
		return usagef("-o is missing; name a folder for the report")
	}
	return cmp.Or(c.options.check(c.task.Job), c.task.Validate())
}

// loadGold reads all of --data as one corpus.
func (c *crossValidateRun) loadGold(ctx context.Context) (gold []text.Document, err error) {
	for _, data := range orDefaultData(c.data) {
		if isCorpusList(data) {
			return nil, usagef("%s is a list of corpora, and cross-validate deals one corpus into folds; "+
				"give --data the labels themselves", data)
		}
		source, err := c.loadSource(ctx, c.task.Job, data, &c.input, &c.opts)
		if err != nil {
			return nil, err
		}
		c.task.Emphasis.Style = cmp.Or(c.task.Emphasis.Style, source.Style)
		gold = append(gold, source.Documents...)
	}
	return gold, nil
}

func (c *crossValidateRun) run(ctx context.Context, args []string) error {
	if err := c.check(args); err != nil {
		return err
	}
	gold, err := c.loadGold(ctx)
	if err != nil {
		return err
	}
	if err := c.checkUnlearnt(ctx); err != nil {
		return err
	}
	if err := c.claimReport(c.output, predictionsFile); err != nil {
		return err
	}
	plan, err := steps.Open(c.output, c.settings(gold))
	if err != nil {
		return err
	}
	defer plan.Close()
	caveats, err := c.modelCaveats(plan)
	if err != nil {
		return err
	}
	c.opts.Cache = plan.Path("embeddings")
	metric := jobs.Of(c.task.Job).Metric.For(c.task.Emphasis.Style, gold)
	folds, err := study.CrossValidate(plan, metric, gold, c.folds, c.opts.Seed, c.runFold)
	if err != nil {
		return err
	}
	if err := c.runPlan(ctx, plan); err != nil {
		return err
	}
	path := filepath.Join(c.output, predictionsFile)
	if err := c.writeDocuments(path, "jsonl", c.task.Job, folds.Predictions()); err != nil {
		return err
	}
	scores, err := metric.Score(gold, folds.Predictions(), c.opts.Seed)
	if err != nil {
		return err
	}
	c.warnOfCaveat(metric, gold)
	if err := c.printScores(scores); err != nil {
		return err
	}
	report, err := folds.Report()
	if err != nil {
		return err
	}
	report.Caveats = append(report.Caveats, caveats...)
	return c.saveStudy(plan, report, c.output)
}

// settings returns all that a run must share with the one that it resumes.
func (c *crossValidateRun) settings(gold []text.Document) steps.Settings {
	settings := steps.Settings{
		"command":         "cross-validate " + c.task.Job,
		"--data":          fingerprints(gold),
		"--folds":         c.folds,
		"--given":         c.task.Keyphrases.Given,
		"--recipe":        c.opts.Recipe,
		"--encoder":       c.opts.Encoder,
		"--epochs":        c.opts.Epochs,
		"--learning-rate": c.opts.LearningRate,
		"--seed":          c.opts.Seed,
		"--elmo":          c.opts.ELMo,
		"--conllu":        c.opts.CoNLLU,
		"--vectors":       c.opts.Vectors,
		"--members":       membersFlag{&c.opts.Members}.String(),
	}
	style := c.task.Emphasis.Style
	if style != "" && style != text.Poster { // a stored study that names no style was of posters
		settings["--style"] = style
	}
	return settings
}

// runFold trains a model on some texts, and returns its predictions for the others.
func (c *crossValidateRun) runFold(
	ctx context.Context, step steps.Step, train, test []text.Document,
) ([]text.Document, error) {
	download := c.modelProgress()
	opts := c.opts
	opts.Checkpoint = step.Checkpoint
	opts.Warn = c.warn
	opts.Progress = func(p salient.Progress) {
		if p.Download != "" {
			download(p)
		} else {
			step.Progress(p.Done)
		}
	}
	corpora := []salient.Corpus{{Documents: train, Style: c.task.Emphasis.Style}}
	model, err := salient.TrainCorpora(ctx, c.task.Job, corpora, opts)
	if err != nil {
		return nil, err
	}
	task := c.task
	task.Model = model
	return c.predict(ctx, task, test)
}
