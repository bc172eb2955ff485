package emphasis

import "github.com/salient/salient/text"

// Styles lists the styles of emphasis.
var Styles = []text.Style{text.Poster, text.Slide, text.Prose, text.Speech}
