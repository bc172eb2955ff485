package table

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/brat"
	"github.com/salient/salient/internal/format/semeval"
)

var labels = []format.Format{semeval.Format, brat.Format}
