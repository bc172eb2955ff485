package cli

import (
	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/format/card"
	"github.com/salient/salient/internal/format/document/ssml"
	"github.com/salient/salient/text"
)

func (a *app) emphasizeCommand() *cobra.Command {
	m := &marking{app: a}
	cmd := m.command(text.Emphasis, &cobra.Command{
		Use:     "emphasize [PATH...]",
		Aliases: []string{"emphasise", string(text.Emphasis)},
		Short:   "Pick the words to stress in posters, captions and spoken prompts",
		Long: `Score every word of a text, and pick the ones to stress: one to three on a
poster, about one in eight in running text. Each line of plain text is one text.
Captions, Markdown and HTML come back in their own format.`,
		Example: `  salient emphasize -t "It is the courage to continue that counts."
  salient emphasize slogans.txt --top 1 --to jsonl
  salient emphasize talk.srt --color gold --never fillers.txt -o stressed.srt
  salient emphasize -t "Your parcel arrives today." --to ssml --dialect polly
  salient emphasize quotes.csv --to png --size story -o cards/`,
		SuggestFor: []string{"stress"},
	})
	flags, opts := cmd.Flags(), &m.task.Emphasis
	flags.Var(countFlag{&opts.Top}, "top", "stress the N best words; in running text, of each sentence")
	flags.Var(shareFlag{p: &opts.Threshold, allowZero: true}, "threshold", "stress every word that scores at least P")
	flags.Var(shareFlag{p: &opts.Rate}, "rate", "stress this share of the words, spread evenly")
	flags.BoolVar(&opts.Running, "running", false, "treat each text as running text, as captions and articles are")
	flags.Var(phrasesFlag{&opts.Always, &a.read}, "always", "stress these words and phrases: a list with commas, or a file of lines")
	flags.Var(phrasesFlag{&opts.Never, &a.read}, "never", "leave these words and phrases alone: a list with commas, or a file of lines")

	flags.StringVar(&m.write.Color, "color", "", "captions: stress with this `COLOR`, a name or #rrggbb, instead of bold")
	flags.StringVar(&m.write.Dialect, "dialect", "", "SSML: the `DIALECT`: "+choices(ssml.Dialects()))
	flags.StringVar(&m.write.Voice, "voice", "", "SSML: the `VOICE`, where the dialect names one")
	flags.StringVar(&m.write.Theme, "theme", "", "cards: the `THEME`: "+choices(card.Themes()))
	flags.StringVar(&m.write.Size, "size", "", "cards: the `SIZE`: "+choices(card.Sizes()))
	flags.StringVar(&m.font, "font", "", "cards: a TrueType or OpenType `FILE` instead of the built-in font")
	complete(cmd, "dialect", ssml.Dialects()...)
	complete(cmd, "theme", card.Themes()...)
	complete(cmd, "size", card.Sizes()...)
	m.registerShared(cmd)
	return cmd
}
