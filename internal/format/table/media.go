package table

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/ass"
	"github.com/salient/salient/internal/format/card"
	"github.com/salient/salient/internal/format/markdown"
	"github.com/salient/salient/internal/format/srt"
	"github.com/salient/salient/internal/format/ssml"
	"github.com/salient/salient/internal/format/vtt"
	"github.com/salient/salient/internal/format/webpage"
	"github.com/salient/salient/internal/format/whisper"
)

var media = []format.Format{markdown.Format, webpage.Format, srt.Format, vtt.Format, ass.Format, whisper.Format, ssml.Format, card.SVG, card.PNG}
