package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/study"
)

// compareRun is one run of the compare command.
type compareRun struct {
	scoring
	task         pipeline.Task
	options      jobFlags
	permutations int
}

func (a *app) compareCommand() *cobra.Command {
	c := &compareRun{scoring: scoring{app: a}, permutations: study.Permutations}
	cmd := &cobra.Command{
		Use:   "compare " + jobsUsage + " --gold PATH PRED_A PRED_B",
		Short: "Test whether two systems differ by more than chance",
		Long: `Test whether two systems' predictions for the same texts differ by more than
chance, by a paired Monte-Carlo permutation test. A small p says that they do.
The difference is A minus B. Files are read as 'salient eval' reads them.`,
		Example: `  salient compare emphasis --gold dev.txt ours.jsonl theirs.txt
  salient compare keyphrases --gold test/ new/ old/ --to json`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return jobs.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.registerGold(cmd)
	flags.Var(countFlag{&c.permutations}, "permutations", "draw N permutations; p is never below 1/(N+1)")
	c.options = a.registerJobFlags(cmd, &c.task, "labels")
	cmd.Flag("labels").Usage = "keyphrases: score only the types with these `NAMES`"
	c.register(cmd)
	return cmd
}

func (c *compareRun) check(args []string) (err error) {
	if c.task.Job, err = jobArgument(args[:min(1, len(args))], "--gold"); err != nil {
		return err
	}
	switch {
	case len(args) != 3:
		return usagef("after the job, name the two files or folders of predictions")
	case c.gold == "-" && slices.Contains(args, "-"), args[1] == "-" && args[2] == "-":
		return usagef("only one of the three inputs can be standard input")
	}
	return cmp.Or(c.options.check(c.task.Job), c.checkFlags(), c.task.Validate())
}

func (c *compareRun) run(ctx context.Context, args []string) error {
	if err := c.check(args); err != nil {
		return err
	}
	gold, err := c.loadGold(ctx, c.task)
	if err != nil {
		return err
	}
	labels := c.task.Keyphrases.Labels
	if labels != nil {
		if gold, err = c.onlyLabels(gold, labels); err != nil {
			return err
		}
	}
	var systems [2]study.Evaluation
	for i, path := range args[1:] {
		predicted, err := c.loadPredictions(ctx, path, c.task.Job, gold)
		if err != nil {
			return err
		}
		if labels != nil {
			predicted = study.OnlyTypes(predicted, labels)
		}
		if systems[i], err = c.metric.Evaluate(gold, predicted); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	result, err := study.CompareAll(ctx, systems[0], systems[1], c.permutations, c.seed)
	if err != nil {
		return err
	}
	result.Texts = len(gold)
	return c.print(result)
}
