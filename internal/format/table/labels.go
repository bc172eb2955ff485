package table

import "github.com/salient/salient/internal/format"

var labels = []format.Format{}
