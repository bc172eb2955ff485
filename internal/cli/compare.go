package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

// comparing is one run of the compare command.
type comparing struct {
	scoring
	job          text.Job
	permutations int
}

func (a *app) compareCommand() *cobra.Command {
	c := &comparing{scoring: scoring{app: a}, permutations: study.Permutations}
	cmd := &cobra.Command{
		Use:   "compare emphasis|keyphrases --gold PATH PRED_A PRED_B",
		Short: "Test whether two systems' predictions differ by more than chance",
		Long: `Test whether two systems' predictions for the same texts differ by more than
chance, by a paired Monte-Carlo permutation test. A small p says that they do.
The difference is A minus B. Files are read as 'salient eval' reads them.`,
		Example: `  salient compare emphasis --gold dev.txt ours.jsonl theirs.txt
  salient compare keyphrases --gold test/ new/ old/ --to json`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return []string{string(text.Emphasis), string(text.Keyphrases)}, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(countFlag{&c.permutations}, "permutations", "how many to draw; p is never below 1/(N+1)")
	c.register(cmd)
	return cmd
}

func (c *comparing) check(args []string) (err error) {
	if c.job, err = jobArgument(args[:min(1, len(args))]); err != nil {
		return err
	}
	switch {
	case len(args) != 3:
		return usagef("after the job, name the two files or folders of predictions")
	case c.gold == "-" && slices.Contains(args, "-"), args[1] == "-" && args[2] == "-":
		return usagef("only one of the three inputs can be standard input")
	}
	return c.checkFlags()
}

// comparison is the result of compare: that by the job's main measure, and then by each.
type comparison struct {
	Measure string `json:"measure"`
	study.Comparison
	Measures     map[string]study.Comparison `json:"measures"`
	Permutations int                         `json:"permutations"`
	Texts        int                         `json:"texts"`

	order []string
}

func (c comparison) write(w io.Writer) error {
	rows := [][]string{{"", "A", "B", "A - B", "95% interval", "p"}}
	for _, name := range c.order {
		r := c.Measures[name]
		rows = append(rows, []string{name, decimal(r.A), decimal(r.B), decimal(r.Difference), between(&r.Interval), fmt.Sprintf("%.3g", r.PValue)})
	}
	return writeTable(w, rows)
}

func (c *comparing) run(ctx context.Context, args []string) error {
	if err := c.check(args); err != nil {
		return err
	}
	gold, err := c.loadGold(ctx, c.job)
	if err != nil {
		return err
	}
	var systems [2]study.Evaluation
	for i, path := range args[1:] {
		predicted, err := c.loadPredictions(ctx, path, c.job, gold)
		if err != nil {
			return err
		}
		if systems[i], err = study.Evaluate(c.job, gold, predicted); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	result := comparison{Measures: map[string]study.Comparison{}, Permutations: c.permutations, Texts: len(gold), order: systems[0].Measures()}
	for i, name := range result.order {
		if err := ctx.Err(); err != nil {
			return err
		}
		r := systems[0].Compare(systems[1], i, c.permutations, c.seed)
		result.Measure, result.Comparison, result.Measures[name] = name, r, r
	}
	return c.print(result)
}
