package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption/shortform"
	"github.com/salient/salient/internal/format/card"
	"github.com/salient/salient/internal/format/document/ssml"
)

// registerWordFormats adds the flags of the formats that show stressed words.
func (m *markRun) registerWordFormats(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&m.write.Color, "color", "",
		"stress with this `COLOR`: a name, #rrggbb or, in pptx and docx, accent1")
	flags.StringVar(&m.write.Dialect, "dialect", "", "SSML: the `DIALECT`: "+choices(ssml.Dialects()))
	flags.StringVar(&m.write.Voice, "voice", "", "SSML: the `VOICE`, where the dialect names one")
	flags.StringVar(&m.write.Preset, "preset", "",
		"ASS: short-form captions in this `PRESET`: "+strings.Join(shortform.Presets(), ", "))
	flags.BoolVar(&m.write.Karaoke, "karaoke", false, "short-form captions: light each word as it is spoken")
	flags.StringVar(&m.write.Position, "position", "",
		"short-form captions: the `POSITION`: "+choices(shortform.Positions())+", or a height such as 55%")
	flags.StringVar(&m.write.KaraokeColor, "karaoke-color", "",
		"short-form captions: the `COLOR` of the word being spoken")
	flags.StringVar(&m.write.OutlineColor, "outline-color", "", "short-form captions: the `COLOR` of the outline")
	flags.StringVar(&m.write.TextColor, "text-color", "", "cards and short-form captions: the `COLOR` of plain words")
	flags.StringVar(&m.write.Size, "size", "",
		"cards and short-form captions: the `SIZE`: square, story, wide, or pixels such as 1080x1350")
	flags.StringVar(&m.font, "font", "", "cards and short-form captions: a TrueType or OpenType `FILE` to set them in")
	flags.StringVar(&m.write.Theme, "theme", "", "cards: the `THEME`: "+choices(card.Themes())+" or a file of your own")
	flags.StringVar(&m.write.Background, "background", "",
		"cards: a colour, transparent, or a `PICTURE` to set the text on")
	flags.StringVar(&m.write.EmojiFont, "emoji-font", "", "cards: the font `FILE` to draw emoji from")
	m.write.Assets = &format.Assets{Open: m.readAsset}
	complete(cmd, "dialect", ssml.Dialects()...)
	complete(cmd, "preset", shortform.Presets()...)
	complete(cmd, "position", shortform.Positions()...)
	complete(cmd, "size", card.Sizes()...)
	completeWith(cmd, "theme", cobra.FixedCompletions(card.Themes(), cobra.ShellCompDirectiveDefault))
}

// readAsset reads a theme or a file that one names, which no output may then replace.
func (m *markRun) readAsset(path string) ([]byte, error) {
	m.filesRead.Add(os.Stat(path))
	return readFile(path, format.MaxFile)
}
