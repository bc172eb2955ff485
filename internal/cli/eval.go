package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/brat"
	"github.com/salient/salient/internal/pipeline"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

// evaluating is one run of the eval command.
type evaluating struct {
	*app
	task                  pipeline.Task
	gold, pred, model, to string
	report                string
	goldFlags             inputFlags
	seed                  uint64
}

func (a *app) evalCommand() *cobra.Command {
	e := &evaluating{app: a, goldFlags: inputFlags{strict: true}}
	cmd := &cobra.Command{
		Use:   "eval emphasis|keyphrases --gold PATH (--pred PATH | --model M)",
		Short: "Score predictions or a model against labelled texts",
		Long: `Score predictions or a model against labelled texts, as the official scorers do:
emphasis by Match_m (SemEval-2020 Task 10), keyphrases by F1 (ScienceIE).
Labels and predictions may be SemEval files, brat folders or JSONL, and are
matched by id. The flags about the input's format apply to --gold.`,
		Example: `  salient eval emphasis --gold dev.txt --model small
  salient eval emphasis --gold dev.txt --pred submission.txt --to json
  salient eval keyphrases --gold dev/ --pred predictions/
  salient eval keyphrases --gold dev/ --model small --given spans`,
		ValidArgs:  []string{string(text.Emphasis), string(text.Keyphrases)},
		SuggestFor: []string{"evaluate", "score"},
		RunE:       func(cmd *cobra.Command, args []string) error { return e.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.gold, "gold", "", "the `PATH` of the labelled file or folder")
	flags.StringVar(&e.pred, "pred", "", "the `PATH` of the predictions")
	flags.StringVarP(&e.model, "model", "m", "", "predict with this `MODEL`: small, best or a path")
	flags.StringVar((*string)(&e.task.Keyphrases.Given), "given", "", "`WHAT` the model gets of the gold keyphrases: spans or phrases")
	flags.StringVar(&e.to, "to", "text", "the report's `FORMAT`: text or json")
	flags.StringVar(&e.report, "report", "", "a `FOLDER` for a page that shows the largest errors, and true scores against predicted ones")
	flags.Uint64Var(&e.seed, "seed", 1, "the seed `N` of the bootstrap intervals")
	e.goldFlags.register(cmd)
	complete(cmd, "given", string(salient.GivenSpans), string(salient.GivenPhrases))
	complete(cmd, "to", "text", "json")
	return cmd
}

func (e *evaluating) check(args []string) (err error) {
	if e.task.Job, err = jobArgument(args); err != nil {
		return err
	}
	switch {
	case e.gold == "":
		return usagef("--gold is missing; give the labelled file or folder")
	case (e.pred == "") == (e.model == ""):
		return usagef("give either --pred, to score predictions, or --model, to score a model such as %s", salient.Small)
	case e.gold == "-" && e.pred == "-":
		return usagef("only one of --gold and --pred can be standard input")
	case e.task.Keyphrases.Given != salient.GivenNothing && (e.model == "" || e.task.Job != text.Keyphrases):
		return usagef("--given goes only with %s and --model", text.Keyphrases)
	case e.to != "text" && e.to != "json":
		return usagef("--to is %q; use text or json", e.to)
	}
	return e.task.Keyphrases.Validate()
}

func (e *evaluating) run(ctx context.Context, args []string) error {
	if err := e.check(args); err != nil {
		return err
	}
	gold, err := e.loadLabelled(ctx, e.gold, e.task.Job, &e.goldFlags)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(gold, hasLabels) {
		return fmt.Errorf("%s holds no labels for %s; give a SemEval file, a brat folder with its .ann files, or labelled JSONL", e.gold, e.task.Job)
	}
	var predicted []text.Document
	if e.pred != "" {
		predicted, err = e.loadPredictions(ctx, e.pred, e.task.Job, gold)
	} else if e.task.Model, err = e.loadModel(ctx, e.model, e.task.Job); err == nil {
		predicted, err = e.predict(ctx, e.task, gold)
	}
	if err != nil {
		return err
	}
	r, err := newReport(e.task.Job, gold, predicted, e.seed)
	if err != nil {
		return err
	}
	if e.report != "" {
		if err := e.saveReport(gold, predicted); err != nil {
			return err
		}
	}
	if e.to == "text" {
		return r.write(e.stdout)
	}
	_, err = fmt.Fprintf(e.stdout, "%s\n", format.Marshal(r))
	return err
}

func (e *evaluating) saveReport(gold, predicted []text.Document) error {
	r, err := study.Assess(e.task.Job, gold, predicted)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(e.report, 0o777); err != nil {
		return err
	}
	return r.Save(e.report)
}

func hasLabels(doc text.Document) bool {
	return len(doc.Phrases) > 0 || slices.ContainsFunc(doc.Words, func(w text.Word) bool { return w.Score != 0 })
}

// predict runs the model on the gold texts.
func (a *app) predict(ctx context.Context, task pipeline.Task, gold []text.Document) (predicted []text.Document, err error) {
	questions := func(yield func(format.Record, error) bool) {
		for _, doc := range gold {
			if !yield(format.Record{Document: withoutAnswers(doc, task.Keyphrases.Given)}, nil) {
				return
			}
		}
	}
	bar := a.progress("predicting", "texts")
	defer bar.Done()
	err = pipeline.Run(ctx, task, questions, func(batch []format.Record) error {
		for _, rec := range batch {
			if rec.Err != nil {
				return fmt.Errorf("text %s: %w", rec.ID, rec.Err)
			}
			predicted = append(predicted, rec.Document)
		}
		bar.Set(int64(len(predicted)), int64(len(gold)))
		return nil
	})
	return predicted, err
}

// withoutAnswers returns what a model may see of a gold document: the text, its tokens, and what is given.
func withoutAnswers(gold text.Document, given salient.Given) text.Document {
	doc := text.Document{ID: gold.ID, Text: gold.Text}
	for _, w := range gold.Words {
		doc.Words = append(doc.Words, text.Word{Span: w.Span, Text: w.Text})
	}
	if given == salient.GivenNothing {
		return doc
	}
	for _, p := range gold.Phrases {
		if given == salient.GivenSpans {
			p.Type = ""
		}
		doc.Phrases = append(doc.Phrases, p)
	}
	return doc
}

// loadPredictions reads predictions, and returns one for each gold document, in the same order.
func (a *app) loadPredictions(ctx context.Context, path string, job text.Job, gold []text.Document) (predicted []text.Document, err error) {
	place := make(map[string]int, len(gold))
	for i, doc := range gold {
		if _, taken := place[doc.ID]; taken {
			return nil, fmt.Errorf("the id %q stands twice in the gold labels; predictions are matched by id, so give each text its own", doc.ID)
		}
		place[doc.ID] = i
	}
	var docs []text.Document
	if job == text.Keyphrases && brat.IsSubmission(path) {
		docs, err = brat.LoadLabels(path, gold, format.ReadOptions{Warn: a.warn})
	} else {
		docs, err = a.loadLabelled(ctx, path, job, &inputFlags{strict: true})
	}
	if err != nil {
		return nil, err
	}

	predicted = make([]text.Document, len(gold))
	found := make([]bool, len(gold))
	var unknown []string
	for _, doc := range docs {
		switch i, known := place[doc.ID]; {
		case !known:
			unknown = append(unknown, doc.ID)
		case found[i]:
			return nil, fmt.Errorf("%s: the id %q stands twice; keep one prediction for each text", path, doc.ID)
		default:
			predicted[i], found[i] = doc, true
		}
	}
	if len(unknown) > 0 && len(unknown) == len(docs) {
		return nil, fmt.Errorf("%s: no id matches: the predictions have ids such as %q, and the gold texts such as %q", path, unknown[0], gold[0].ID)
	} else if len(unknown) > 0 {
		a.warn(fmt.Sprintf("%s: predictions without a gold text are left out: %d, such as %q", path, len(unknown), unknown[0]))
	}
	if first := slices.Index(found, false); first >= 0 {
		missing := fmt.Sprintf("%s: texts without a prediction: %d of %d, such as %q", path, len(gold)-len(docs)+len(unknown), len(gold), gold[first].ID)
		if job == text.Emphasis {
			return nil, fmt.Errorf("%s; Match_m needs scores for every text", missing)
		}
		a.warn(missing + "; they count as empty")
	}
	return predicted, nil
}
