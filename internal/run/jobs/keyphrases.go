package jobs

import (
	"context"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

var keyphrases = Job{
	Name:    text.Keyphrases,
	Marks:   format.Spans,
	Heads:   []string{keyphrase.SpansKind.Name, keyphrase.RelationsKind.Name, keyphrase.NamesKind.Name},
	Options: keyphraseOptions,
	Run: func(ctx context.Context, model Model, docs []text.Document, o Options) ([]text.Document, error) {
		return model.ExtractAll(ctx, docs, o.Keyphrases)
	},
	Metric: study.Keyphrases,
	Help: Help{
		Command:    "keyphrases",
		SuggestFor: []string{"extract"},
		Short:      "Mark every term where it stands, with its type and its links",
		Long: `Find the keyphrases of scientific text, type them as Task, Process or Material,
link synonyms and hyponyms, and rank them in a summary that merges plurals and
abbreviations. With --labels, find the types that you name instead.

This marks every term where it stands. For a short list of what a document is
about, use 'salient keywords'. Each file of plain text is one document.`,
		Example: `  salient keyphrases -t "We deposited zinc oxide by atomic layer deposition (ALD)."
  salient keyphrases paper.pdf -o paper.html
  salient keyphrases trials.ris --labels "disease,drug,cell line" -o terms.csv
  salient keyphrases abstracts.csv --types material --top 5 -o materials.csv
  salient keyphrases corpus.jsonl.gz -o results.parquet --resume
  salient keyphrases annotated/ --given spans --to brat -o typed/`,
		Labels: "a brat folder with its .ann files, or labelled JSONL",
	},
}

func keyphraseOptions(all *Options) []Option {
	o := &all.Keyphrases
	return []Option{
		{
			Name: "labels", Target: (*TypeNames)(&o.Labels),
			Usage: "find the types with these `NAMES`, such as disease,drug",
		},
		{Name: "top", Target: (*Count)(&o.Top), Usage: "cut the summary to its N best terms"},
		{
			Name: "threshold", Target: (*Threshold)(&o.Threshold),
			Usage: "keep the phrases that score at least P, before the summary weighs them (default: the model's own)",
		},
		{
			Name: "types", Target: &o.Types,
			Usage: "keep only these `TYPES`, such as task,material", Values: format.UsualTypes(),
		},
		{Name: "never", Target: (*Phrases)(&o.Never), Usage: "drop these phrases"},
		{Name: "flat", Target: &o.Flat, Usage: "keep only the best of phrases that overlap"},
		{
			Name: "given", Target: (*string)(&o.Given),
			Usage:  "`WHAT` the input has already: spans (type and link them) or phrases (link them)",
			Values: []string{string(salient.GivenSpans), string(salient.GivenPhrases)},
		},
	}
}
