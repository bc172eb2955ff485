package cli

import (
	"context"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/hub/dataset"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/study/laststudy"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

const submissionFile = "submission.txt"

func (a *app) reproduceLASTCommand() *cobra.Command {
	r := &reproduceRun{app: a}
	cmd := &cobra.Command{
		Use:   "last -o DIR",
		Short: "Boosted trees on embeddings, for emphasis (SemEval-2020 Task 10)",
		Long: `Repeat the experiments of the LAST paper: the ablations of Tables 1 and 2, the
7-fold cross-validation, and Figures 1 and 2. The folder also gets a submission
for the task's test texts.

It needs the corpora emphasis, ud-ewt and uner-ewt from 'salient data pull'.`,
	}
	var limit time.Duration
	r.register(cmd, func(ctx context.Context) error {
		if limit < 0 {
			return usagef("--limit is %v; give a time such as 30m, or 0 for none", limit)
		}
		if r.quick && !cmd.Flags().Changed("limit") {
			limit = time.Minute
		}
		return r.last(ctx, limit)
	})
	flags := cmd.Flags()
	flags.StringVar(&r.inputs.Encoder, "encoder", "",
		"the `ENCODER` to use as BERT: a folder or a name on the Hugging Face hub (default: the paper's)")
	registerLAST(cmd, &r.inputs.ELMo, &r.inputs.CoNLLU)
	flags.DurationVar(&limit, "limit", time.Hour,
		"the `TIME` after which the row \"Def. 6,000\" makes do with the trees that it has; 0 for none")
	return cmd
}

func (r *reproduceRun) last(ctx context.Context, limit time.Duration) error {
	dir, err := dataset.Find(r.data, "emphasis")
	if err != nil {
		return err
	}
	splits, err := r.loadSplits(ctx, dir, text.Emphasis, "train.txt", "dev.txt")
	if err != nil {
		return err
	}
	test, err := r.loadTexts(ctx, filepath.Join(dir, "test_data.txt"), text.Emphasis)
	if err != nil {
		return err
	}
	if r.inputs.CoNLLU == "" {
		if _, _, err := dataset.Treebank(r.data); err != nil {
			return err
		}
	}
	plan, err := r.openPlan("last", steps.Settings{
		"the corpus": fingerprints(splits[0], splits[1], test),
		"--encoder":  r.inputs.Encoder,
		"--elmo":     r.inputs.ELMo,
		"--conllu":   r.inputs.CoNLLU,
	})
	if err != nil {
		return err
	}
	defer plan.Close()
	s, err := laststudy.Plan(plan, laststudy.Options{
		Train:  splits[0],
		Dev:    splits[1],
		Test:   test,
		Inputs: r.modelInputs(),
		Others: r.otherSystems(pipeline.Task{Job: text.Emphasis}),
		Quick:  r.quick,
		Limit:  limit,
		Seed:   r.seed,
		Warn:   r.warn,
	})
	if err != nil {
		return err
	}
	if err := r.runPlan(ctx, plan); err != nil {
		return err
	}
	path := filepath.Join(r.output, submissionFile)
	if err := r.writeDocuments(path, "semeval", text.Emphasis, s.Submission()); err != nil {
		return err
	}
	report, err := s.Report()
	if err != nil {
		return err
	}
	return r.saveStudy(plan, report, r.output)
}
