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
	"github.com/salient/salient/text"
)

// evalRun is one run of the eval command.
type evalRun struct {
	scoring
	task                pipeline.Task
	options             jobFlags
	pred, model, report string
}

func (a *app) evalCommand() *cobra.Command {
	e := &evalRun{scoring: scoring{app: a}}
	cmd := &cobra.Command{
		Use:   "eval " + jobsUsage + " --gold PATH (--pred PATH | --model M)",
		Short: "Score predictions or a model against labelled texts",
		Long: `Score predictions or a model against labelled texts, as the official scorers do.
Emphasis is scored by the measure of its corpus, beside the rule that picks the
longest words. Keywords are scored by F1 at 5 and 10, and keyphrases by the F1
of ScienceIE. With --labels, only the types that you name count, the model's
phrases do not overlap, and "classify" is the F1 of typed spans.

Labels and predictions may be SemEval files, brat folders or JSONL, and are
matched by id. The flags about the input's format apply to --gold.`,
		Example: `  salient eval emphasis --gold dev.txt --model small
  salient eval emphasis --gold dev.txt --pred submission.txt --to json
  salient eval keywords --gold library.ris --model small
  salient eval keyphrases --gold notes.jsonl --model small --labels disease,drug
  salient eval keyphrases --gold dev/ --pred predictions/
  salient eval keyphrases --gold dev/ --model small --given spans`,
		ValidArgs:  jobs.Names(),
		SuggestFor: []string{"evaluate", "score"},
		RunE:       func(cmd *cobra.Command, args []string) error { return e.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	e.registerGold(cmd)
	flags.StringVar(&e.pred, "pred", "", "the `PATH` of the predictions")
	flags.StringVarP(&e.model, "model", "m", "", "predict with this `MODEL`: "+modelChoices)
	e.options = a.registerJobFlags(cmd, &e.task, "style", "labels", "given")
	flags.StringVar(&e.report, "report", "",
		"a `FOLDER` for a page that shows the largest errors, and for the model's predictions")
	e.register(cmd)
	completeWith(cmd, "model", completeModels)
	return cmd
}

func (e *evalRun) check(args []string) (err error) {
	if e.task.Job, err = jobArgument(args, "--gold"); err != nil {
		return err
	}
	switch {
	case (e.pred == "") == (e.model == ""):
		return usagef("give either --pred, to score predictions, or --model, to score a model such as %s",
			salient.Small)
	case e.gold == "-" && e.pred == "-":
		return usagef("only one of --gold and --pred can be standard input")
	case e.task.Keyphrases.Given != salient.GivenNothing && e.model == "":
		return usagef("--given goes only with %s and --model", text.Keyphrases)
	}
	return cmp.Or(e.options.check(e.task.Job), e.checkFlags(), e.task.Validate())
}

func (e *evalRun) run(ctx context.Context, args []string) error {
	if err := e.check(args); err != nil {
		return err
	}
	gold, err := e.loadGold(ctx, e.task)
	if err != nil {
		return err
	}
	e.warnOfLearntGold()
	if e.report != "" && e.model != "" {
		if err := e.claimReport(e.report, predictionsFile); err != nil {
			return err
		}
	}
	e.task.Emphasis.Style = cmp.Or(e.task.Emphasis.Style, e.style)
	labels := e.task.Keyphrases.Labels
	if labels != nil {
		e.task.Keyphrases.Flat = e.task.Keyphrases.Given == salient.GivenNothing
		if gold, err = e.onlyLabels(gold, labels); err != nil {
			return err
		}
	}
	predicted, err := e.predictions(ctx, gold)
	if err != nil {
		return err
	}
	if labels != nil {
		predicted = study.OnlyTypes(predicted, labels)
	}
	r, err := e.metric.Score(gold, predicted, e.seed)
	if err != nil {
		return err
	}
	if e.report != "" {
		if err := e.saveReport(gold, predicted); err != nil {
			return err
		}
	}
	return e.print(r)
}

// predictions reads those of --pred, or has the model make them.
func (e *evalRun) predictions(ctx context.Context, gold []text.Document) (_ []text.Document, err error) {
	if e.pred != "" {
		return e.loadPredictions(ctx, e.pred, e.task.Job, gold)
	}
	if e.task.Model, err = e.loadModel(ctx, e.model, e.task.Job); err != nil {
		return nil, err
	}
	return e.predict(ctx, e.task, gold)
}

func (e *evalRun) saveReport(gold, predicted []text.Document) error {
	r, err := study.Assess(e.metric, gold, predicted)
	if err != nil {
		return err
	}
	if err := e.claimReport(e.report); err != nil {
		return err
	}
	if e.model != "" {
		path := filepath.Join(e.report, predictionsFile)
		if err := e.writeDocuments(path, "jsonl", e.task.Job, predicted); err != nil {
			return err
		}
	}
	return r.Save(e.report)
}
