package table

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/jsonl"
	"github.com/salient/salient/internal/format/plain"
)

var records = []format.Format{jsonl.Lines, jsonl.Array, plain.Format}
