package table

import "github.com/salient/salient/internal/format"

var records = []format.Format{}
