package jobs

import (
	"context"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

var emphasis = Job{
	Name:    text.Emphasis,
	Marks:   format.Words,
	Options: emphasisOptions,
	Run: func(ctx context.Context, model Model, docs []text.Document, o Options) ([]text.Document, error) {
		return model.EmphasizeAll(ctx, docs, o.Emphasis)
	},
	Metric: study.Emphasis,
	Help: Help{
		Command:    "emphasize",
		Aliases:    []string{"emphasise", string(text.Emphasis)},
		SuggestFor: []string{"stress"},
		Short:      "Pick the words to stress in posters, slides, prose and speech",
		Long: `Score every word of a text, and pick the ones that stand out. Names, terms and
phrasal verbs are stressed whole, and a negated word takes its negation along.
Each line of plain text is one text. Decks, Word files, captions, Markdown and
HTML come back in their own format.

The style follows from the format: slide for decks, prose for articles, speech
for captions and SSML, and poster for cards and bare short texts.`,
		Example: `  salient emphasize -t "It is the courage to continue that counts."
  salient emphasize slogans.txt --top 1 --to jsonl
  salient emphasize bullets.txt --style slide
  salient emphasize deck.pptx --color accent1 -o stressed.pptx
  salient emphasize talk.srt --color gold --never fillers.txt -o stressed.srt
  salient emphasize talk.json --preset bold --karaoke -o talk.ass
  salient emphasize -t "Your parcel arrives today." --to ssml --dialect polly
  salient emphasize quotes.csv --to png --size story -o cards/`,
		Labels: "lines marked like **this**, a SemEval file or labelled JSONL",
	},
}

func emphasisOptions(all *Options) []Option {
	o := &all.Emphasis
	return []Option{
		{
			Name: "style", Target: (*string)(&o.Style),
			Usage:  "the `STYLE` of the work: poster, slide, prose or speech (default: by the format)",
			Values: []string{string(text.Poster), string(text.Slide), string(text.Prose), string(text.Speech)},
		},
		{Name: "top", Target: (*Count)(&o.Top), Usage: "stress the N best words; in running text, of each sentence"},
		{Name: "threshold", Target: (*Threshold)(&o.Threshold), Usage: "stress every word that scores at least P"},
		{Name: "rate", Target: (*Rate)(&o.Rate), Usage: "stress this share of the words, spread evenly"},
		{Name: "running", Target: &o.Running, Usage: "treat each text as running text, as captions and articles are"},
		{Name: "always", Target: (*Phrases)(&o.Always), Usage: "stress these words and phrases"},
		{Name: "never", Target: (*Phrases)(&o.Never), Usage: "leave these words and phrases alone"},
	}
}
