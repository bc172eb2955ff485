package cli

import (
	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/format/card"
	"github.com/salient/salient/internal/format/document/ssml"
)

// registerWordFormats adds the flags of the formats that show stressed words.
func (m *marking) registerWordFormats(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&m.write.Color, "color", "", "stress with this `COLOR`: a name, #rrggbb or, in pptx and docx, accent1")
	flags.StringVar(&m.write.Dialect, "dialect", "", "SSML: the `DIALECT`: "+choices(ssml.Dialects()))
	flags.StringVar(&m.write.Voice, "voice", "", "SSML: the `VOICE`, where the dialect names one")
	flags.StringVar(&m.write.Theme, "theme", "", "cards: the `THEME`: "+choices(card.Themes()))
	flags.StringVar(&m.write.Size, "size", "", "cards: the `SIZE`: "+choices(card.Sizes()))
	flags.StringVar(&m.font, "font", "", "cards: a TrueType or OpenType `FILE` instead of the built-in font")
	complete(cmd, "dialect", ssml.Dialects()...)
	complete(cmd, "theme", card.Themes()...)
	complete(cmd, "size", card.Sizes()...)
}
