package table

import "github.com/salient/salient/internal/format"

var media = []format.Format{}
