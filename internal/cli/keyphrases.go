package cli

import (
	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

func (a *app) keyphrasesCommand() *cobra.Command {
	m := &marking{app: a}
	cmd := m.command(text.Keyphrases, &cobra.Command{
		Use:   "keyphrases [PATH...]",
		Short: "Find, type and link the keyphrases of scientific text",
		Long: `Find the keyphrases of scientific text, type them as Task, Process or Material,
link synonyms and hyponyms, and rank them in a summary that merges plurals and
abbreviations. Each file of plain text is one document.`,
		Example: `  salient keyphrases -t "We deposited zinc oxide by atomic layer deposition (ALD)."
  salient keyphrases paper.pdf -o paper.html
  salient keyphrases abstracts.csv --types material --top 5 -o materials.csv
  salient keyphrases corpus.jsonl.gz -o results.parquet --resume
  salient keyphrases annotated/ --given spans --to brat -o typed/`,
		SuggestFor: []string{"extract", "keywords"},
	})
	flags, opts := cmd.Flags(), &m.task.Keyphrases
	flags.Var(countFlag{&opts.Top}, "top", "cut the summary to its N best terms")
	flags.Var(shareFlag{p: &opts.Threshold, allowZero: true}, "threshold", "keep the phrases that score at least P, before the summary weighs them (default: the model's own)")
	flags.StringSliceVar(&opts.Types, "types", nil, "keep only these `TYPES`, such as task,material")
	flags.Var(phrasesFlag{&opts.Never, &a.read}, "never", "drop these phrases: a list with commas, or a file of lines")
	flags.BoolVar(&opts.Flat, "flat", false, "keep only the best of phrases that overlap")
	registerGiven(cmd, &m.task, "`WHAT` the input has already: spans (type and link them) or phrases (link them)")
	complete(cmd, "types", format.UsualTypes()...)
	m.registerShared(cmd)
	return cmd
}
