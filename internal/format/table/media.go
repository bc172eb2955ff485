package table

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/markdown"
	"github.com/salient/salient/internal/format/webpage"
)

var media = []format.Format{markdown.Format, webpage.Format}
