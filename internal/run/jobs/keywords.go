package jobs

import (
	"context"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

var keywords = Job{
	Name:    text.Keywords,
	Marks:   format.Keywords,
	Heads:   []string{keyword.Kind.Name},
	Options: keywordOptions,
	Run: func(ctx context.Context, model Model, docs []text.Document, o Options) ([]text.Document, error) {
		return model.KeywordsAll(ctx, docs, o.Keywords)
	},
	Metric: study.Keywords,
	Help: Help{
		Command:    "keywords",
		SuggestFor: []string{"tags", "topics"},
		Short:      "Say what a document is about, in a short ranked list",
		Long: `Say what a document is about, in a ranked list of ten keywords. To mark every
term where it stands, with its type, use 'salient keyphrases'.

Each file of plain text is one document, and a record's title counts. RIS, BibTeX
and CSL JSON can come back as they were, with the keywords added to the authors'.`,
		Example: `  salient keywords paper.pdf
  salient keywords abstracts.csv --top 5 -o keywords.csv
  salient keywords library.ris --never "case study,review" -o tagged.ris
  salient keywords corpus.jsonl.gz -o results.parquet --resume`,
		Labels: `records such as {"text": "...", "keywords": ["..."]}, or an export that has the authors' keywords`,
	},
}

func keywordOptions(all *Options) []Option {
	o := &all.Keywords
	return []Option{
		{Name: "top", Target: (*Count)(&o.Top), Usage: "give at most N keywords for each document (default 10)"},
		{Name: "never", Target: (*Phrases)(&o.Never), Usage: "give the next best in place of these"},
	}
}
