package table

import "github.com/salient/salient/internal/format"

var papers = []format.Format{}
